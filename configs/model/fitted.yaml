# `large` on a GPU. On a CPU, just enough network to try a GPU's settings out.
defaults:
  - small
  - _self_

blocks: ${gpu_or_cpu:10,3}
channels: ${gpu_or_cpu:128,16}

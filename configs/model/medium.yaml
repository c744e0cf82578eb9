# For days of CPU time, or minutes on a GPU.
defaults:
  - small
  - _self_

blocks: 6
channels: 64

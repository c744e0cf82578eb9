# KataGo's 10x128, for hours on a GPU.
defaults:
  - planned
  - _self_

blocks: 10
channels: 128

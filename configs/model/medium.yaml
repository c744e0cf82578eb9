# For days of CPU time, or minutes on a GPU.
defaults:
  - planned
  - _self_

blocks: 6
channels: 64

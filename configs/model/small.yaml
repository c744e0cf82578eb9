# For an hour or so on a CPU.
defaults:
  - planned
  - _self_

blocks: 4
channels: 32

# The tower that suits the board, the budget and the device. It may grow during the run.
defaults:
  - small
  - _self_

blocks: ${plan:4}
channels: ${plan:32}
pool_every: 2  # So that a shallow tower has a block after its summary.
stem_width: 1  # The planes already say much of each point's surroundings.

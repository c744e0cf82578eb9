# The tower that suits the board, the budget and the device. It may grow during the run.
_target_: gonnect.models.resnet.ResNet
blocks: ???  # Residual blocks.
channels: ???  # In sixteens, which int8 and bf16 kernels need for full speed.
head_channels: ???  # Like the next two, that of the bot of init=, or else the plan's.
pool_every: ???  # Every so many blocks also see a summary of the whole board.
stem_width: ???  # Of the first layer. The planes already say much of each point's surroundings.
# The summary tells the network the board's size, and a larger board counts as this many points.
# Or its values can saturate there. The plan takes the first run's board.
area_cap: ???

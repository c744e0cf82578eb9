# For an hour or so on a CPU.
_target_: gonnect.models.resnet.ResNet
blocks: 4
channels: 32  # A multiple of 16, which int8 and bf16 kernels need for full speed.
bottleneck: false
pool_every: 3  # Every third block also sees a summary of the whole board.
head_channels: 32

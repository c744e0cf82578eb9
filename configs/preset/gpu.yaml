# @package _global_
# A day on the standard board. The default on CUDA.
preset: gpu
size: ${size_within:169}  # 13x13.
minutes: 1440

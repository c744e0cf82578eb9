# @package _global_
# An hour on 9x9. The default without CUDA.
preset: cpu

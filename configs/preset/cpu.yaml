# @package _global_
# An hour on 9x9.
preset: cpu

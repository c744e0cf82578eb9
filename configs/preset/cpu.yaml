# @package _global_
# An hour on 9x9. With the few visits that a CPU affords, Gumbel's root learns far faster.
defaults:
  - override /search: gumbel

preset: cpu

# @package _global_
# A first bot, in the time it takes to make tea.
defaults:
  - override /search: gumbel

preset: quick
size: 7
minutes: 3

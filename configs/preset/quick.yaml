# @package _global_
# A first bot, in the time it takes to make tea.
preset: quick
size: 7
minutes: 3

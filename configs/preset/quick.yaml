# @package _global_
# A first bot, in the time it takes to make tea.
preset: quick
size: ${size_within:49}  # 7x7.
minutes: 3

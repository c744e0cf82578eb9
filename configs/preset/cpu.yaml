# @package _global_
# An hour on 9x9. The defaults are tuned for this.
preset: cpu

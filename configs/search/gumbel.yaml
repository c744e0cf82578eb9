# Gumbel's choice at the root, and PUCT beneath. It learns from very few visits.
defaults:
  - puct
  - _self_

root: gumbel
visits: ${plan:17}
least_spread: ${plan:0}
fast_share: 0  # Every search is cheap, so every move gives a policy target.

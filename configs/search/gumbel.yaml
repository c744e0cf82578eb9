# Gumbel's choice at the root, and PUCT beneath. It learns from very few visits.
root: gumbel
fast_share: 0  # Every search is cheap, so every move gives a policy target.

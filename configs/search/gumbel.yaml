# Gumbel's choice at the root, and PUCT beneath. It learns from very few visits.
root: gumbel  # Set by the choice of `search`.
fast_share: 0  # Gumbel needs none: every search is cheap, so every move gives a policy target.

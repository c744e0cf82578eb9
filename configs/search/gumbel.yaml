# Gumbel's choice at the root, and PUCT beneath. It learns from very few visits.
root: gumbel  # Set by the choice of `search`.
fast_share: 0  # Gumbel needs none: every search is cheap enough to give a policy target.
settled_share: 0.9  # A quarter to a half of a game is played after it is decided.
fast_visits: 3

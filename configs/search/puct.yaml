# PUCT with Dirichlet noise and playout caps.
# gonnect/search/settings.py has the other keys, with their defaults and the reasons.
root: puct
visits: 32

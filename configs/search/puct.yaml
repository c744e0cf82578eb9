# PUCT with Dirichlet noise and playout caps.
root: puct
visits: 32

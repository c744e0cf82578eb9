# As in the AlphaZero paper.
_target_: torch.optim.SGD
lr: 0.02
momentum: 0.9
weight_decay: 1e-4

# As in the `textbook` preset.
_target_: torch.optim.AdamW
lr: 1e-3  # torch's default.
weight_decay: 0.01

_target_: gonnect.training.muon.Muon
lr: 3e-3  # High, since averaging the weights takes the noise out.
momentum: 0.95
weight_decay: 0.05  # Keeps activations in a range that int8 resolves.

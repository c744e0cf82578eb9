_target_: gonnect.training.muon.Muon
lr: ???
momentum: 0.95
weight_decay: 0.05  # Keeps activations in a range that int8 resolves.
bias_decay: 0.2  # Centring moves the biases at every step, and at a high rate they would run away.

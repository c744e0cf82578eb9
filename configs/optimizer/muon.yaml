# Orthogonalised updates for the layers' weights.
_target_: gonnect.training.muon.Muon
lr: ???  # The learning rate, between its warm-up and its fall.
momentum: 0.95  # Muon's usual one.
weight_decay: 0.05  # Keeps activations in a range that int8 resolves.
bias_decay: 0.2  # Centring moves the biases at every step, and at a high rate they would run away.

# PUCT with Dirichlet noise and playout caps. docs/methods.md has the formulas.
root: puct
visits: 32  # Of a full search, the root's own evaluation included.
fast_visits: 8  # Of a fast one, which moves the game on and gives no policy target.
fast_share: 0.5  # More games for the value head, at little cost to the policy.
settled_share: 0  # Of the other searches, those that are fast too once the result looks certain.
c: 1.1  # KataGo's, like the next four.
first_play_reduction: 0.2
noise_weight: 0.25
noise_concentration: 10.83
forced_playouts: 2
temperature: 0.8  # Varied openings...
late_temperature: 0.2  # ...and results that the best moves decide.
candidates: 8  # Gumbel only, like the next. Half the simulations, so each can be revisited.
value_scale: 0.1  # The paper's.

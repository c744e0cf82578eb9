# @package _global_
# The published AlphaZero recipe, as the baseline of the learning benchmark. It is frozen, and
# leaves nothing to the plan.
defaults:
  - override /model: small
  - override /search: puct
  - override /optimizer: adamw

preset: textbook
size: ${size_within:49}
minutes: 30
features: stones
curriculum: []
curriculum_share: 0.3
curriculum_ratio: 1
curriculum_games: null

model:
  blocks: 2  # With the next, the best of the three tries of the learning benchmark.
  pool_every: 0
  stem_width: 3
  area_cap: null

optimizer:
  lr: 4e-3

search:
  visits: 100
  fast_share: 0
  forced_playouts: 0
  temperature: 1
  late_temperature: 0

selfplay:
  backend: f32
  batch: null
  games: null
  round_batches: 500
  cache: false
  random_start_share: 0
  random_start_moves: 8

replay:
  reuse: 8  # Its positions are dear, so each is used once for each symmetry.
  min_positions: 2000
  max_positions: 1_000_000
  value_lambda: 1
  length_penalty: 0

rehearsal:
  sizes: []
  cycle_samples: 400_000

learner:
  batch: 128
  precision: f32
  decay_share: 0
  symmetry: false
  max_average_samples: 200_000
  warmup_samples: 10_000
  average_share: 0
  centring: false
  value_weight: 1
  ownership_weight: 0
  reply_weight: 0

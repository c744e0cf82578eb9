format_version: 2
preset: cpu
game: gonnect
size: 4
init: null
device: cpu
features: tactics
curriculum: []
model:
  _target_: gonnect.models.resnet.ResNet
  blocks: 1
  channels: 16
  bottleneck: false
  pool_every: 1
  head_channels: 8
  stem_width: 1
optimizer:
  _target_: gonnect.training.muon.Muon
  lr: 0.003
  momentum: 0.95
  weight_decay: 0.05
  bias_decay: 0.2
search:
  visits: 6
  fast_visits: 8
  fast_share: 0.0
  settled_share: 0.0
  temperature: 0.8
  late_temperature: 0.2
  c: 1.1
  first_play_reduction: 0.2
  noise_weight: 0.25
  noise_concentration: 10.83
  forced_playouts: 2.0
  candidates: 8
  value_scale: 0.1
  root: gumbel
selfplay:
  backend: int8
  batch: 8
  batches_in_flight: null
  round_batches: 200
  random_start_share: 0.3
  random_start_moves: 8
  cuda_graphs: true
  cache: null
  drill_share: 0.0
replay:
  reuse: 2.5
  min_positions: 100
  max_positions: 1000000
  growth: 0.4
  value_lambda: 0.9
  length_penalty: 0.05
rehearsal:
  sizes: []
  share: 0.15
  cycle_samples: 400000
learner:
  batch: 32
  precision: auto
  prefetch: null
  warmup_samples: 200
  average_share: 0.03
  max_average_samples: 51200
  max_gradient_norm: 5.0
  value_weight: 1.5
  ownership_weight: 1.5
  reply_weight: 0.15
  centring: true
  symmetry: true
  decay_share: 0.5
checkpoint:
  min_seconds: 10.0
  max_seconds: 600.0
  keep: 40
evaluation:
  time_share: 0.0
  games: 48
  visits: 4
  baseline: rave@100
  final_games: 0
  final_visits: 64
  final_baseline: rave@1000
cluster:
  kind: local
  address: null
  learner_cpus: 1
  cpus_per_actor: 8
  max_staleness: 2000000
minutes: null
samples: 640
seed: 1
threads: 1
curriculum_samples: 1000000
curriculum_share: 0.6
schedule:
  features:
  - - 100
    - all
  search:
    visits:
    - - 800
      - 8
plan:
  keys:
  - learner.max_average_samples
  - replay.max_positions
  - replay.reuse
  named:
  - checkpoint.max_seconds
  - curriculum
  - device
  - evaluation.final_games
  - evaluation.time_share
  - features
  - learner.batch
  - learner.warmup_samples
  - minutes
  - model.blocks
  - model.channels
  - model.head_channels
  - model.pool_every
  - optimizer.lr
  - replay.min_positions
  - resume
  - run_dir
  - samples
  - schedule.features
  - schedule.search.visits
  - search.visits
  - selfplay.backend
  - selfplay.batch
  - selfplay.random_start_share
  - selfplay.round_batches
  - size
  - threads
  machine: cpu, 1 thread(s), local

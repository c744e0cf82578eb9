format_version: 3
preset: cpu
game: gonnect
size: 4
minutes: null
samples: 640
init: null
fork: null
data: null
teacher: null
seed: 1
device: cpu
threads: 1
features: all
curriculum: []
curriculum_samples: 1000000
curriculum_games: null
curriculum_share: 0.3
curriculum_ratio: 1.0
model:
  _target_: gonnect.models.resnet.ResNet
  blocks: 1
  channels: 16
  head_channels: 8
  pool_every: 1
  stem_width: 1
optimizer:
  _target_: gonnect.training.muon.Muon
  momentum: 0.95
  weight_decay: 0.05
  bias_decay: 0.2
  lr: 0.003
search:
  visits: 8
  fast_visits: 8
  fast_share: 0.0
  temperature: 0.8
  late_temperature: 0.2
  c: 1.1
  first_play_reduction: 0.2
  noise_weight: 0.25
  noise_concentration: 10.83
  forced_playouts: 2.0
  candidates: 8
  value_scale: 0.1
  least_spread: 0.0
  root: gumbel
selfplay:
  backend: int8
  batch: 8
  games: null
  batches_in_flight: null
  round_batches: 60
  random_start_share: 0.3
  random_start_moves: 6
  openings: null
  cuda_graphs: true
  cache: null
replay:
  reuse: 3.0
  min_positions: 100
  max_positions: 1000000
  growth: 0.4
  value_lambda: 0.9
  length_penalty: 0.05
  keep: window
rehearsal:
  sizes: []
  share: 0.15
  cycle_samples: 100000
learner:
  batch: 32
  precision: auto
  prefetch: null
  cuda_graphs: null
  warmup_samples: 200
  decay_share: 0.5
  average_share: 0.03
  max_average_samples: 51200
  max_gradient_norm: 5.0
  centring: true
  symmetry: true
  value_weight: 1.5
  ownership_weight: 1.5
  reply_weight: 0.15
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
  learner_cpus: 1
  cpus_per_actor: 8
  max_staleness: 2000000

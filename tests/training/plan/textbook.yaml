format_version: 1
preset: textbook
game: gonnect
size: 7
init: null
device: cpu
features: stones
curriculum: []
model: {_target_: gonnect.models.resnet.ResNet, blocks: 2, channels: 32, bottleneck: false,
  pool_every: 0, head_channels: 32}
optimizer: {_target_: torch.optim.AdamW, lr: 0.004, weight_decay: 0.01}
search: {root: puct, visits: 100, fast_visits: 8, fast_share: 0.0, settled_share: 0.0,
  c: 1.1, first_play_reduction: 0.2, noise_weight: 0.25, noise_concentration: 10.83,
  forced_playouts: 0.0, temperature: 1.0, late_temperature: 0.0, candidates: 8, value_scale: 0.1}
selfplay: {backend: f32, batch: null, batches_in_flight: null, round_batches: 500,
  random_start_share: 0.0, random_start_moves: 8, cuda_graphs: true, cache: false,
  drill_share: 0.0}
replay: {reuse: 8.0, min_positions: 2000, max_positions: 1000000, growth: 0.4, value_lambda: 1.0,
  length_penalty: 0.0}
rehearsal:
  sizes: []
  share: 0.15
  cycle_samples: 400000
learner: {batch: 128, precision: f32, prefetch: null, warmup_samples: 10000, average_share: 0.0,
  max_average_samples: 200000, max_gradient_norm: 5.0, centring: false, value_weight: 1.0,
  ownership_weight: 0.0, reply_weight: 0.0}
checkpoint: {min_seconds: 10.0, max_seconds: 600.0, keep: 40}
evaluation: {time_share: 0.045, games: 48, visits: 4, baseline: rave@100, final_games: 40,
  final_visits: 64, final_baseline: rave@1000}
cluster: {kind: local, address: null, learner_cpus: 1, cpus_per_actor: 8, max_staleness: 2000000}
minutes: 30.0
samples: null
seed: 1
threads: null
curriculum_samples: 1000000
curriculum_share: 0.3

# @package _global_
# The standard board, with KataGo's published settings (arXiv 1902.10565): short CPU runs cannot
# judge what pays over a day. Each second figure scales it down, to try the same code on a CPU.
defaults:
  - override /model: fitted

preset: gpu
size: ${size_within:169}  # 13x13.
minutes: 1440
curriculum: []

search:
  visits: ${gpu_or_cpu:600,12}
  fast_visits: ${gpu_or_cpu:100,3}
  fast_share: 0.75
  candidates: 16

selfplay:
  backend: ${gpu_or_cpu:auto,torch}
  batch: ${gpu_or_cpu:null,8}
  batches_in_flight: 2
  round_batches: ${gpu_or_cpu:400,100}

replay:
  reuse: 4
  min_positions: ${gpu_or_cpu:20_000,100}  # Far below KataGo's, which had 28 GPUs to fill it.
  max_positions: ${gpu_or_cpu:5_000_000,100_000}

learner:
  batch: ${gpu_or_cpu:256,32}
  prefetch: true
  warmup_samples: ${gpu_or_cpu:100_000,1000}
  max_average_samples: 1_000_000

optimizer:
  lr: 1e-3  # Not KataGo's, which is for SGD. Below the default, for a wider tower and a longer run.

evaluation:
  games: ${gpu_or_cpu:256,16}  # A GPU needs this many to fill its batches.
  final_games: ${gpu_or_cpu:100,4}

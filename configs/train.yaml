# The defaults of `gonnect train`. A preset, then the command line, override them.
# ??? leaves a setting to the plan: see docs/plan.md.
defaults:
  - gonnect_search  # The defaults in gonnect/search/settings.py.
  - _self_
  - model: planned
  - search: gumbel
  - optimizer: muon
  - cluster: local
  - logger: none
  - preset: auto  # `gpu` on CUDA, else `cpu`.
  - override hydra/job_logging: none  # Hydra would take over logging.
  - override hydra/hydra_logging: none

game: gonnect  # Any of docs/games.md, a .yaml or .py file, or a game from another package.
# The board. By default, the largest that has at most the 81 points of 9x9,
size: ${size_within:81}  # the most on which a CPU gets strong within an hour.
minutes: 60  # The whole run's budget, across resumes. null: no limit.
samples: null  # The same in trained samples; whichever is reached first ends the run.
run_dir: null  # null: a new folder under runs/. An existing run goes on.
resume: null  # A run to go on with: its folder, or `latest`.
init: null  # A bot, checkpoint or run to take the first weights from, or `builtin`.
fork: null  # A run or checkpoint to branch off, with its settings, optimizer and replay.
data: null  # A run, or records, to learn from in place of self-play.
teacher: null  # A bot whose network gives the targets for those games.
# With `samples` as the budget and `selfplay.backend` named, one thread gives the same bot again.
seed: 1
device: auto  # CUDA if it works, else the CPU.
threads: null  # null: every core that the process may use.
# The network's input planes: see docs/reference/planes.md.
features: ???  # Mostly `all`: a small network cannot count liberties or distances.
curriculum: ???  # Smaller boards to learn on first, as in [7,9]. [] is none.
curriculum_samples: 1_000_000  # The most samples on each of those boards...
curriculum_share: ???  # ...and on all of them, of the budget: a short run still ends on its own board.
curriculum_ratio: ???  # Each has this many times as much of that share as the one before.
curriculum_games: ???  # In play on those boards. null: as selfplay.games.
schedule: {}  # Changes within the run, as in schedule.search.visits=[[0.5,25]].

selfplay:
  backend: auto  # What runs the network. auto: the fastest that is accurate enough.
  batch: ???  # Positions in a batch.
  games: ???  # In play, for each GPU. null: one for each position. With fewer, each gives several.
  batches_in_flight: null  # null: 1 on a CPU; 2 on a GPU, which works on one while the other fills.
  round_batches: ???  # Between updates of the weights.
  random_start_share: 0.9  # Games that begin with random moves. Its own openings soon repeat.
  random_start_moves: 6  # The most that such a game begins with. More would leave the positions that games reach.
  openings: null  # Records, or a file of lines: every game then begins from one of them.
  cuda_graphs: true  # One launch a batch, instead of one a layer.
  cache: null  # Remember the network's latest answers. null: on a CPU, where it is the bottleneck.

replay:
  reuse: ???  # Samples trained for each position played.
  min_positions: ???  # Training starts here.
  max_positions: ???  # The window's limit. A million take 250 MB on 13x13.
  # What the window first grows by, for each position played.
  growth: 0.4  # KataGo's: old games come from a much weaker bot at first, and later do not.
  # The λ of the value target. At 1 it is the result alone.
  value_lambda: ???  # Later search values are less noisy than the result alone.
  length_penalty: 0.05  # A win is worth this much less per board of moves, so bots finish games.
  keep: window  # The games kept on disk. Or `all`, to read every game later, or to fork from any checkpoint.

rehearsal:
  sizes: ???  # Smaller boards to go back to, so that the bot goes on playing them well.
  share: 0.15  # Of the samples, for all of them. Their games are cheap, so it is less of the time.
  cycle_samples: ???  # One spell on each. About the window's worth, so that it holds them all.

learner:
  batch: ???  # Samples in a step.
  precision: auto  # bf16 where the hardware has it, f16 on older GPUs, else f32.
  # Prepare batches on other threads.
  prefetch: null  # null: only for a GPU, since on a CPU there is no spare core to do it.
  cuda_graphs: null  # One launch a step. null: as selfplay.cuda_graphs.
  # The learning rate rises over so many.
  warmup_samples: ???  # Full steps would wreck the weights of `init=`.
  decay_share: 0.5  # Of the budget. Over this last part, the learning rate falls to 3% of optimizer.lr.
  average_share: 0.03  # The weights that play average this share of the run so far...
  max_average_samples: ???  # ...up to this, past which they would lag.
  # Gradients are clipped to this.
  max_gradient_norm: 5  # Only a freak batch reaches it.
  centring: true  # Train each layer on its inputs less their mean, or the first blocks die.
  symmetry: ???  # Share weights between the board's symmetries, where the network can.
  # Of the value's loss, where the policy's has 1.
  value_weight: 1.5  # KataGo's, like the next two.
  ownership_weight: 1.5  # Of the head that predicts who ends up holding each point.
  reply_weight: 0.15  # Of the head that predicts the next move.

checkpoint:
  min_seconds: 10  # The interval is a twelfth of the run so far, within these two.
  max_seconds: 600  # A run that is killed loses at most this much.
  # Old checkpoints are thinned to so many.
  keep: 40  # Enough for a smooth rating curve.

evaluation:
  time_share: 0.045  # The most that evaluation matches may take of the run.
  games: ???  # For one checkpoint. It waits until the share affords about so many.
  # A move, in those matches.
  visits: 4  # Few, since more games tell more than deeper searches.
  baseline: rave@100  # The zero of the Elo curve.
  final_games: 40  # The closing match, after the budget is spent.
  final_visits: 64  # A move, in that match.
  final_baseline: rave@1000  # Its opponent.

hydra:
  output_subdir: null  # The run keeps its own config.yaml.
  run:
    dir: .
  sweep:
    dir: runs/${now:%Y%m%d-%H%M%S}-sweep
    subdir: ${hydra.job.num}
  job:
    name: gonnect
    chdir: false
  help:
    app_name: gonnect train
    header: "Train a bot by self-play. Example: gonnect train size=7 minutes=5"

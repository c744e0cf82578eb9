# Self-play on this machine's threads. The other keys are for `ray`.
kind: local  # Set by the choice of `cluster`.
address: null  # Of a running cluster's head, as HOST, HOST:PORT or `auto`. null: start Ray here.
learner_cpus: 1  # On the learner's machine, kept free of actors. Raise it for a learner on a CPU.
cpus_per_actor: 8  # At most, on a node without a GPU. Its threads share one copy of the weights.
max_staleness: 2_000_000  # Games from weights older than this many samples are dropped.

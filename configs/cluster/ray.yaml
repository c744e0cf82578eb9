# Self-play on every node of a Ray cluster. docs/cluster.md has the steps.
defaults:
  - local
  - _self_

kind: ray

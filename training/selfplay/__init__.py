"""Weights in, games out: on this machine's threads, or on a cluster."""

# No listener but the run's own. One of yours has a `_target_`: see docs/plugins.md.
{}

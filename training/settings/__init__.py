"""The edge where a command line becomes a request, and meets the run that it names."""

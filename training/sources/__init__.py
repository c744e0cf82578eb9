"""Where the learner's batches come from: self-play, or a data set."""

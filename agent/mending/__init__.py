"""Going on from where a run stopped, in a new run that repeats nothing."""

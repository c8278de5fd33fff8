"""Training and evaluation of the grounder."""

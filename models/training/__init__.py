"""Training and export of the models: the only source that imports torch."""

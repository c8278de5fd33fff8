"""Trains the controller and the two policies of Modular Networks (Corona et al. 2021)."""

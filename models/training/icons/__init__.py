"""Trains the network that names icons."""

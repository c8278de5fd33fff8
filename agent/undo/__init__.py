"""Puts back the switches and choices that a run changed."""

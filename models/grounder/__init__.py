"""Finds the object on a screen that a step means."""

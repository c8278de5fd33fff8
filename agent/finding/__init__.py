"""Bringing a step's target into reach."""

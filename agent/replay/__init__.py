"""Replays recorded tasks: on their own screens, or live on a phone."""

"""Trains the multilingual encoder, and the judge that says whether a label is a name's translation."""

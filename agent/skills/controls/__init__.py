"""A file for each control that takes more than a tap."""

"""Text and screens to decisions, with no I/O beyond loading weights."""

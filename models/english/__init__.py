"""Every English word list and pattern, once."""

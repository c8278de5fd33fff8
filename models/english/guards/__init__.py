"""The words that the guards look for."""

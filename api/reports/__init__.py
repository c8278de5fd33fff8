"""The results of `tapwise check`, for the terminal, for CI and for a browser."""

"""The guards that stand outside every model: approval of risky moves, and secrets."""

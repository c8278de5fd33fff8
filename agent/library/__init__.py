"""A library of how-tos, from which a goal picks one."""

"""The subcommands of `tapwise`, one to a file."""

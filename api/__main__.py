"""`python -m api` is the `tapwise` command."""

from api.cli import main

main()

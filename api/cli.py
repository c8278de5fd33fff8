"""The `tapwise` command. Each subcommand imports what it needs when it runs, so that none waits for another's."""

import sys

import typer

from api.commands import check, doctor, export, mcp, phone, plan, replay, run, serve, worker
from emulator.errors import TapwiseError

app = typer.Typer(
    help="Does on an Android phone what a written how-to says.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local values would show secrets.
    pretty_exceptions_enable=False,
)
for command in (
    run.run,
    plan.plan,
    check.check,
    replay.replay,
    export.export,
    serve.serve,
    worker.worker,
    mcp.mcp,
    phone.phone,
    doctor.doctor,
):
    app.command()(command)


def main() -> None:
    try:
        app()
    except TapwiseError as error:
        print(f"tapwise: {error}", file=sys.stderr)
        sys.exit(2)

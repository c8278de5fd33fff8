"""The `tapwise` command. Each subcommand imports what it needs when it runs, so that none waits for another's."""

import sys
from typing import Any

import typer
from typer.core import TyperGroup

from api.commands import check, doctor, export, mcp, phone, plan, replay, run, serve, worker
from api.commands.collecting import collect_seldom
from api.commands.display import printable, say
from emulator.errors import TapwiseError
from models.runtime.heap import share_one_heap


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            # A usage error quotes the arguments, which may be the names of somebody else's files.
            if isinstance(message := vars(error).get("message"), str):
                vars(error)["message"] = printable(message)
            raise


app = typer.Typer(
    cls=_Commands,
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
    share_one_heap()
    collect_seldom()
    try:
        app()
    except TapwiseError as error:
        say(f"tapwise: {error}", to_stderr=True)
        sys.exit(2)

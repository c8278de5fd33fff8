"""The steps that work on an app from outside: a link into it, stopping it, its data and its permissions."""

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, StopError
from agent.finding.splash import START_TIME
from agent.skills.device import command
from agent.steps.moves import PATIENCE, Depart, Move, Moves, attempt
from agent.steps.view import View
from emulator.action import Action, FlowOp
from models.english.flows.commands import ADDRESS, PACKAGE, permissions_named
from models.screen.pages import shows_package
from models.step import Kind, words

_OPS: dict[Kind, FlowOp] = {"stop": "STOP", "clear_data": "CLEAR_DATA", "grant": "GRANT", "revoke": "REVOKE"}


def open_link(view: View) -> Moves[None]:
    address = words(view.step.argument)
    if not ADDRESS.fullmatch(address) or address.startswith("$"):
        raise StopError(Reason(Cause.BAD_VALUE, target=address, detail="an address"))
    move = Move(Action("LINK", text=address), address, does=view.step, patience=START_TIME)
    if (result := (yield from attempt(command, view, lambda: move))) and not result.changed:
        yield Depart(Reason(Cause.NO_VISIBLE_EFFECT))


def manage(view: View) -> Moves[None]:
    yield from attempt(command, view, lambda: _move(view))


def _move(view: View) -> Move:
    step, name = view.step, words(view.step.argument)
    permissions = permissions_named(name) if step.kind in ("grant", "revoke") else ()
    if step.kind in ("grant", "revoke") and not permissions:
        raise StopError(Reason(Cause.BAD_VALUE, target=name, detail="a permission"))
    if not (package := view.target if PACKAGE.fullmatch(view.target) else view.package()):
        raise NotFoundError(Reason(Cause.NO_PACKAGE, target=view.target))
    # Only an app that is in front leaves the screen.
    leaves = step.kind != "grant" and shows_package(view.screen, package)
    action = Action(_OPS[step.kind], text=package, permissions=permissions)
    return Move(action, view.target, does=step, patience=PATIENCE if leaves else 0.0)

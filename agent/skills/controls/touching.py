"""What the skills for all controls share: a touch that is aimed anew at each attempt, and the ways to give up."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NoReturn

from agent.codes import Cause, Reason
from agent.errors import Skip, StopError
from agent.speech import LONG_QUOTE, quoted
from agent.steps.moves import Move, Moves, Result, attempt, hand_over
from agent.steps.view import View
from emulator.action import Action
from emulator.geometry import Point
from emulator.screen import Node
from models.controls.named import Control
from models.controls.widgets import said_by
from models.screen.layers import free_area
from models.screen.objects import ScreenObject, objects_of

_PATIENCE = 1.0
"""A change of digits alone does not end the wait for a change, so each such touch takes this long."""

Aim = tuple[Node, Point] | tuple[Node, Point, Point] | Node | None
"""A view to tap, perhaps with the place; or with the two ends of a drag. None if it has gone."""


def touch(view: View, label: str, aim: Callable[[], Aim]) -> Moves[Result]:
    """`label` is the control's, which the touched view may be a part of."""
    return (yield from attempt(_touch, view, label, aim))


def steer(view: View, label: str, aim: Callable[[], Aim]) -> Moves[Result]:
    """Touch a part of a picker. Its words, such as "Change to next month", are no command."""
    return (yield from attempt(partial(_touch, steers=True), view, label, aim))


def _touch(view: View, label: str, aim: Callable[[], Aim], *, steers: bool = False) -> Moves[Result]:
    if not (aimed := aim()):
        raise not_set(label)
    node, *points = aimed if isinstance(aimed, tuple) else (aimed,)
    free = free_area(view.screen, node)
    if not node.enabled or not free or (points and not free.holds(points[0])):
        raise StopError(Reason(Cause.COVERED if node.enabled else Cause.DISABLED, label=label))
    start, end = points[0] if points else free.centre, points[1] if len(points) > 1 else None
    thing = next((one for one in objects_of(view.screen) if one.node is node), None) or ScreenObject(
        node, said_by(node), (), "button", node.bounds, start, None, True, True, None, None
    )
    # The guard is to judge the control by its name, and not by its number.
    thing = thing if any(map(str.isalpha, thing.label)) and not steers else replace(thing, label=label)
    action = Action("SWIPE" if end else "CLICK", start, end)
    return (yield Move(action, label, replace(thing, switch=None), does=view.step, checked=True, patience=_PATIENCE))


def latest(view: View, control: Control) -> Control:
    if not (now := control.on(view.screen)):
        raise not_set(control.label)
    return now


def not_set(label: str, shows: str = "") -> StopError:
    return StopError(Reason(Cause.VALUE_NOT_SET, label=label, detail=shows))


def already(label: str, value: str) -> Skip:
    return Skip(Reason(Cause.ALREADY_SET, label=label, state=value))


def leave_to_person(view: View, why: str) -> Moves[NoReturn]:
    yield from attempt(hand_over, "manual_step", f"{why} This step is yours: {quoted(view.clause, LONG_QUOTE)}.")
    raise Skip(Reason(Cause.DONE_BY_PERSON))

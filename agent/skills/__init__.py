"""One skill for each kind of step. A skill yields moves, and finds the settled screen in its turn after each."""

from collections.abc import Callable

from agent.skills import check, open, swipe, switch, tap, type
from agent.steps.context import Turn
from agent.steps.move import Moves
from models.step import Kind

SKILLS: dict[Kind, Callable[[Turn], Moves[None]]] = {
    "open": open.open_app,
    "tap": tap.tap,
    "hold": tap.tap,
    "type": type.type_text,
    "on": switch.switch,
    "off": switch.switch,
    "toggle": switch.switch,
    "swipe": swipe.swipe,
    "find": check.find,
    "key": swipe.press_key,
    "wait": check.wait,
    "check": check.check,
    "manual": check.manual,
}

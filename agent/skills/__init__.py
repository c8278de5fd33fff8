"""One skill for each kind of step. A skill yields moves, and finds the settled screen in its turn after each."""

from collections.abc import Callable

from agent.move import Moves
from agent.skills import checking, gestures, opening, switching, touching, writing
from agent.turn import Turn
from models.step import Kind

SKILLS: dict[Kind, Callable[[Turn], Moves[None]]] = {
    "open": opening.open_app,
    "tap": touching.tap,
    "hold": touching.tap,
    "type": writing.type_text,
    "on": switching.switch,
    "off": switching.switch,
    "toggle": switching.switch,
    "swipe": gestures.swipe,
    "find": checking.find,
    "key": gestures.press_key,
    "wait": checking.wait,
    "check": checking.check,
    "manual": checking.manual,
}

"""Swipes and keys."""

from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.finding.landmarks import Direction
from agent.finding.lists import scrollable_around, scrollables
from agent.finding.popups import decline_popups, refer_permission
from agent.finding.scrolling import (
    OPPOSITE,
    SCROLL_PATIENCE,
    Scroller,
    stroke,
)
from agent.finding.search import Search
from agent.runs.questions import Asking
from agent.skills.tap import tap
from agent.speech import quoted
from agent.steps.moves import PATIENCE, Move, Moves, ask, attempt, hand_over, press, try_once
from agent.steps.view import View
from emulator.action import Action
from emulator.geometry import Box, Point
from models.english import instructions
from models.screen.language import is_mirrored
from models.screen.layers import free_area
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, front_window, is_launcher
from models.step import Span, words
from models.wording import fold

_SIDEWAYS = {"left", "right"}


@dataclass(frozen=True, slots=True)
class _Aim:
    thing: ScreenObject | None
    scroller: Scroller | None
    """The list to move, unless this is a bare gesture."""


def press_key(view: View) -> Moves[None]:
    step = view.step
    name = fold(view.target or words(step.verb))
    key = instructions.key_named(name)
    if not key and step.target and view.sees(as_tap := replace(step, kind="tap")):
        return (yield from tap(view.of(as_tap)))
    count = instructions.repeats(words(step.argument))
    if not key or not count or step.needs_input or not instructions.is_plain_press(words(step.verb), name):
        return (yield from attempt(hand_over, "manual_step", f"I can't press that key. Please {quoted(view.quote)}."))
    for made in range(count):
        yield from attempt(_press, view, key, past_popups=not made and key != "back")


def _press(view: View, key: str, *, past_popups: bool) -> Moves[None]:
    if past_popups:
        yield from decline_popups(view)
    # Home on the home screen changes nothing, so there is no change to wait for.
    yield press(key, does=view.step, patience=0.3 if key == "home" and is_launcher(view.screen) else PATIENCE)


def swipe(view: View) -> Moves[None]:
    scrolls = instructions.scrolls(fold(words(view.step.verb)))
    count = instructions.repeats_within(fold(words(view.step.argument)))
    view, way = yield from attempt(_with_direction, view, scrolls=scrolls)
    to_end, towards = way in instructions.ENDS, cast(Direction, instructions.ENDS.get(way, way))
    search = Search(view)
    take_aim = partial(_take_aim, search, towards, in_list=scrolls or to_end)
    aim = yield from attempt(take_aim)
    for _ in aim.scroller.strokes(towards) if to_end and aim.scroller else range(count):
        while not (moved := (yield from try_once(_stroke(search.view, aim, towards, scrolls=scrolls, to_end=to_end)))):
            aim = yield from attempt(take_aim)
        if not moved[0]:
            return
    if to_end:
        raise StopError(Reason(Cause.ENDLESS_LIST, state=way))


def _take_aim(search: Search, towards: Direction, *, in_list: bool) -> Moves[_Aim]:
    yield from decline_popups(search.view)
    yield from refer_permission(search.view)
    target, thing = fold(search.view.target), None
    if target and not instructions.WHOLE_SCREEN.fullmatch(target) and not instructions.SHADE.search(target):
        thing = (yield from search.locate()).object
    view = search.view
    lists = scrollables(view.screen, sideways=towards in ("left", "right")) if in_list else []
    if not lists:
        return _Aim(thing, None)
    node = next((one for one in lists if thing and one in (thing.node, scrollable_around(thing.node))), lists[0])
    return _Aim(thing, Scroller(view, node, does=view.step))


def _stroke(view: View, aim: _Aim, towards: Direction, *, scrolls: bool, to_end: bool) -> Moves[bool]:
    """One swipe. False if another would be of no use."""
    if aim.scroller:
        return (yield from (aim.scroller.scroll if to_end else aim.scroller.turn_page)(towards))
    if to_end:
        return False
    start, end = _line(view, OPPOSITE[towards] if scrolls else towards, aim.thing.bounds if aim.thing else None)
    # The guard must know of a row that the finger would push away.
    rows = (one for one in app_objects(view.screen) if one.role == "row" and one.bounds.holds(start))
    thing = aim.thing or (next(rows, None) if start.y == end.y else None)
    action = Action("SWIPE", start, end, fling=not scrolls)
    yield Move(action, thing.label if thing else None, thing, does=view.step, patience=SCROLL_PATIENCE)
    return True


def _with_direction(view: View, *, scrolls: bool) -> Moves[tuple[View, str]]:
    """A direction or an end, and the view of a step that names it."""
    said = instructions.ways_in(fold(words(view.step.argument)))
    if not said and (edge := _edge(view)):
        said = {OPPOSITE[edge]}
    mirrored = len(said) == 1 and said < _SIDEWAYS and is_mirrored(view.screen)
    if len(said) == 1 and not mirrored:
        return view, said.pop()
    if not said and scrolls:
        return view, "down"
    options = tuple(sorted(_SIDEWAYS if mirrored else said)) or tuple(OPPOSITE)
    why = ", but this screen runs from right to left, so the sides may be swapped" if mirrored else ""
    message = f"The text says {quoted(view.quote)}{why}. Which way?"
    answer = yield from ask(Asking("choose", "needs_input", message, options))
    if answer.value not in options:
        raise StopError(Reason(Cause.NO_DIRECTION))
    return view.of(replace(view.step, argument=Span(answer.value))), answer.value


def _edge(view: View) -> Direction | None:
    """The edge of the screen that the swipe starts from."""
    if instructions.SHADE.search(fold(view.target)):
        return "up"
    return cast(Direction | None, instructions.starting_edge(fold(words(view.step.context))))


def _line(view: View, finger: Direction, bounds: Box | None) -> tuple[Point, Point]:
    screen = view.screen
    display = screen.bounds
    if bounds:
        start, end = stroke(screen, bounds, finger, 0.8)
        reach = stroke(screen, display, finger)[1]
        # A small object is dragged from its middle, since a swipe within it would be a tap.
        if abs(start.x - end.x) + abs(start.y - end.y) < display.width // 4:
            start = bounds.centre
            end = Point(reach.x, start.y) if finger in ("left", "right") else Point(start.x, reach.y)
        return start, end
    window = front_window(screen)
    area = (window and free_area(screen, window)) or display
    start, end = stroke(screen, area, finger)
    edge = _edge(view)
    if edge == OPPOSITE[finger] or (edge == finger and edge in _SIDEWAYS and is_mirrored(screen)):
        x, y = display.centre
        edges = {"down": (x, 1), "up": (x, display.bottom - 1), "right": (1, y), "left": (display.right - 1, y)}
        start = Point(*edges[finger])
    return start, end

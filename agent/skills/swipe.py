"""Swipes and keys."""

import re
from dataclasses import replace
from typing import cast

from agent.errors import StopError
from agent.finding.popups import decline_popups
from agent.finding.scrolling import (
    MAX_SWIPES,
    OPPOSITE,
    SCROLL_PATIENCE,
    Direction,
    Scroller,
    scrollable_around,
    scrollables,
    stroke,
)
from agent.finding.search import locate
from agent.runs.questions import Asking
from agent.skills.amounts import repeats
from agent.skills.tap import tap
from agent.steps.context import Turn
from agent.steps.move import PATIENCE, Move, Moves, press
from agent.steps.speech import quoted
from emulator.action import Action
from emulator.geometry import Box, Point
from models.screen.layers import app_windows, free_area
from models.screen.pages import app_objects, is_launcher
from models.step import Span, words
from models.wording import fold

_KEYS = {
    r"volume[ -]up": "volume_up",
    r"volume[ -]down": "volume_down",
    r"back ?space|delete": "delete",
    r"back|previous (page|screen)": "back",
    r"home": "home",
    r"enter|return|search|go|done": "enter",
    r"menu": "menu",
    r"recents?|overview|switcher|multitask\w*": "recent",
    r"power": "power",
}
_ENDS: dict[str, Direction] = {"bottom": "down", "end": "down", "top": "up", "beginning": "up", "start": "up"}
_WHOLE_SCREEN = re.compile(r"(home |main )?(screen|page|list|display|menu)|(empty|blank) (spot|space|area)")
_SHADE = re.compile(r"(notifications?|status) (bar|shade|panel|drawer)|quick settings")


def press_key(turn: Turn) -> Moves[None]:
    step = turn.step
    name = fold(words(step.target) or words(step.verb))
    key = next((key for pattern, key in _KEYS.items() if re.search(rf"\b(?:{pattern})\b", name)), None)
    together = re.search(r"\band\b|[+&]", name)
    if not key and step.target and turn.sees(replace(step, kind="tap")):
        turn.step = replace(step, kind="tap")
        return (yield from tap(turn))
    count = repeats(words(step.argument))
    if not key or together or not count or step.needs_input or re.search(r"hold|long", words(step.verb), re.I):
        return turn.hand_over("manual_step", f"I can't press that key. Please {_quote(turn)}.")
    if not turn.sent and key != "back":
        yield from decline_popups(turn)
    while turn.sent < count:
        # Home on the home screen changes nothing, so there is no change to wait for.
        yield press(key, patience=0.3 if key == "home" and is_launcher(turn.screen) else PATIENCE)


def swipe(turn: Turn) -> Moves[None]:
    step = turn.step
    scrolls = fold(words(step.verb)).startswith(("scroll", "go", "move", "navigate"))
    way = _direction(turn, scrolls=scrolls)
    target = fold(words(step.target))
    yield from decline_popups(turn)
    thing = None
    if target and not _WHOLE_SCREEN.fullmatch(target) and not _SHADE.search(target):
        thing = (yield from locate(turn)).object
    counted = re.search(r"\w+ times|twice|thrice", fold(words(step.argument)))
    count = (counted and repeats(counted[0])) or 1
    towards = _ENDS.get(way) or cast(Direction, way)
    lists = scrollables(turn.screen, sideways=towards in ("left", "right"))
    if lists and (scrolls or way in _ENDS):
        node = next((one for one in lists if thing and one in (thing.node, scrollable_around(thing.node))), lists[0])
        scroller = Scroller(turn, node, aside=False)
        yield from filter(None, scroller.to_end(towards, MAX_SWIPES if way in _ENDS else count - turn.sent))
        if way in _ENDS and scroller.moved:
            raise StopError("endless_list", f"This list seems to have no {way}.")
    elif way not in _ENDS:
        while turn.sent < count:
            start, end = _line(turn, OPPOSITE[towards] if scrolls else towards, thing.bounds if thing else None)
            action = Action("SWIPE", start, end, fling=not scrolls)
            # The guard must know of a row that the finger would push aside.
            rows = (one for one in app_objects(turn.screen) if one.role == "row" and one.bounds.holds(start))
            thing = thing or (next(rows, None) if start.y == end.y else None)
            yield Move(action, thing.label if thing else None, thing, patience=SCROLL_PATIENCE)


def _direction(turn: Turn, *, scrolls: bool) -> str:
    step = turn.step
    said = set(
        re.findall(r"\b(up|down|left|right|bottom|end|top|beginning|start)(?:wards?)?\b", fold(words(step.argument)))
    )
    if ends := said & _ENDS.keys():
        said = ends
    if across := re.search(
        r"(?:left|right|top|bottom) to (?:the )?(left|right|top|bottom)", fold(words(step.argument))
    ):
        return {"top": "up", "bottom": "down"}.get(across[1], across[1])
    if len(said) == 1:
        return str(said.pop())
    if not said and (edge := _edge(turn)):
        return OPPOSITE[edge]
    if not said and scrolls:
        return "down"
    options = tuple(sorted(said)) or tuple(OPPOSITE)
    answer = turn.ask(Asking("choose", "needs_input", f"The text says {_quote(turn)}. Which way?", options))
    if answer.value not in options:
        raise StopError("unclear", "That is no direction, so I did not swipe.")
    turn.step = replace(step, argument=Span(answer.value))
    return answer.value


def _edge(turn: Turn) -> Direction | None:
    """The edge of the screen that the swipe starts from."""
    if _SHADE.search(fold(words(turn.step.target))):
        return "up"
    match = re.search(r"from the (?:very )?(top|bottom|left|right)", fold(words(turn.step.context)))
    return match and (_ENDS.get(match[1]) or cast(Direction, match[1]))


def _line(turn: Turn, finger: Direction, bounds: Box | None) -> tuple[Point, Point]:
    screen = turn.screen
    display = screen.bounds
    if bounds:
        start, end = stroke(screen, bounds, finger, 0.8)
        reach = stroke(screen, display, finger)[1]
        # A small object is dragged from its middle, since a swipe within it would be a tap.
        if abs(start.x - end.x) + abs(start.y - end.y) < display.width // 4:
            start = bounds.centre
            end = Point(reach.x, start.y) if finger in ("left", "right") else Point(start.x, reach.y)
        return start, end
    area = next((free_area(screen, window) for window in app_windows(screen)), None) or display
    start, end = stroke(screen, area, finger)
    if _edge(turn) == OPPOSITE[finger]:
        x, y = display.centre
        edges = {"down": (x, 1), "up": (x, display.bottom - 1), "right": (1, y), "left": (display.right - 1, y)}
        start = Point(*edges[finger])
    return start, end


def _quote(turn: Turn) -> str:
    return quoted(turn.run.request.quote(turn.index))

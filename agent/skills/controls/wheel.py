"""Turns a wheel. Nothing is typed into it, as a typed number shows at once and counts only when the focus leaves."""

from functools import partial

from agent.skills.controls.touching import Aim, already, latest, leave_to_person, not_set, steer
from agent.speech import quoted
from agent.steps.moves import Moves
from agent.steps.view import View
from emulator.geometry import Point
from models.controls.named import Control
from models.controls.values import amount_of, is_same, rank_of
from models.english.controls.settings import in_figures
from models.wording import fold

_MOST_TURNS = 80


def set_wheel(view: View, wheel: Control, value: str) -> Moves[None]:
    amount, shown = amount_of(in_figures(value)), amount_of(wheel.shows)
    units = [shown.unit] if shown and shown.unit else ["", *fold(" ".join(wheel.names)).split()]
    if not wheel.shows or (amount and shown and not any(map(amount.is_in, units))):
        yield from leave_to_person(view, f"I can't set {quoted(wheel.label)} to that and read it back.")
    if is_same(wheel.shows, value):
        raise already(wheel.label, value)
    if not (yield from turn(view, wheel, value)):
        yield from turn(view, wheel, wheel.shows)
        raise not_set(wheel.label, latest(view, wheel).shows)


def turn(view: View, wheel: Control, value: str) -> Moves[bool]:
    """Words that have no order are sought down the wheel, and then up it."""
    way, tried, last = 1, set(), None
    for _ in range(_MOST_TURNS):
        now = latest(view, wheel)
        if is_same(now.shows, value):
            return True
        lines = _lines_to(now, value)
        has_come_round = lines and last and lines * last > 0 and abs(lines) > abs(last)
        last = lines
        if lines is None:
            way = way if now.neighbour(way) else -1
            lines = way
        if not lines or has_come_round or (now.shows, lines) in tried or not now.neighbour(lines):
            break
        tried.add((now.shows, lines))
        yield from steer(view, wheel.label, partial(_aim, view, wheel, lines))
    return False


def _lines_to(wheel: Control, value: str) -> int | None:
    beside = {way: line.text for way in (1, -1) if (line := wheel.neighbour(way))}
    if way := next((way for way, text in beside.items() if is_same(text, value)), None):
        return way
    (sort, here), (wanted_sort, there) = rank_of(wheel.shows), rank_of(value)
    # Where the wheel wraps round, the smaller stride is the true one.
    strides = [way * (rank_of(text)[1] - here) for way, text in beside.items() if rank_of(text)[0] == sort]
    stride = min(strides, key=abs, default=0)
    return round((there - here) / stride) if sort and sort == wanted_sort and stride else None


def _aim(view: View, wheel: Control, lines: int) -> Aim:
    """A drag stops a line short, so that it does not wrap round, and taps do the rest."""
    now = latest(view, wheel)
    line, display = now.neighbour(lines), view.screen.bounds
    if not line or abs(lines) < 3:
        return line
    start = line.bounds.centre
    pitch = abs(start.y - now.node.bounds.centre.y)
    y = start.y - pitch * (lines - 1 if lines > 0 else lines + 1)
    return now.node, start, Point(start.x, min(max(y, display.height // 12), display.height * 11 // 12))

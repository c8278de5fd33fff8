"""Sets a time on a dial, on wheels, or in the fields for its hour and minute."""

import cmath
from functools import partial

from agent.runs.questions import Asking
from agent.skills.controls.touching import Aim, latest, not_set, steer
from agent.skills.controls.wheel import turn
from agent.skills.type import type_text
from agent.speech import quoted
from agent.steps.moves import Moves, ask_for_value, attempt
from agent.steps.view import View
from emulator.geometry import Point
from models.controls.pickers import Dial, dial_of, halves_of, is_marked, part, time_fields, time_wheels
from models.controls.values import Time, half_of, is_same
from models.step import Span, Step

_LABEL = "the time"


def set_time(view: View, time: Time) -> Moves[None]:
    if not dial_of(view.screen) and part(view.screen, "dial"):
        yield from steer(view, _LABEL, lambda: part(view.screen, "dial"))
    wheels = time_wheels(view.screen)
    typed = not (wheels or dial_of(view.screen)) and time_fields(view.screen)
    wanted = {"hour": time.hour, "minute": time.minute}
    if "half" in wheels if wheels else halves_of(view.screen):
        half = (yield from attempt(_ask_half, view)) if time.either_half else time.hour // 12 * 12
        # The half comes last, since an hour that passes twelve changes it.
        wanted |= {"hour": time.hour % 12 or 12, "half": half}
    if typed:
        return (yield from _in_fields(view, wanted))
    if not wheels:
        return (yield from _on_dial(view, wanted))
    values = {name: ("pm" if number else "am") if name == "half" else str(number) for name, number in wanted.items()}
    # A minute that passes sixty changes the hour.
    for name in sorted(values, key=lambda name: name != "minute"):
        yield from turn(view, wheels[name], values[name])
    if not all(is_same(latest(view, wheels[name]).shows, value) for name, value in values.items()):
        raise not_set(_LABEL, " ".join(latest(view, wheel).shows for wheel in wheels.values()))


def set_part_of_time(view: View, name: str, number: int) -> Moves[None]:
    """The hour or the minute alone."""
    if not (wheel := time_wheels(view.screen).get(name)):
        return (yield from _on_dial(view, {name: number}))
    if not (yield from turn(view, wheel, str(number))):
        yield from turn(view, wheel, wheel.shows)
        raise not_set(_LABEL, latest(view, wheel).shows)


def _ask_half(view: View) -> Moves[int]:
    message = f"The text says {quoted(view.clause)}. AM or PM?"
    half = half_of((yield from ask_for_value(Asking("choose", "needs_input", message, ("AM", "PM")))))
    if half is None:
        raise not_set(_LABEL)
    return half


def _on_dial(view: View, wanted: dict[str, int]) -> Moves[None]:
    half = wanted.pop("half", None)
    for name, number in wanted.items():
        if _dial(view).shows[name] != number and _dial(view).ring != name:
            yield from steer(view, _LABEL, partial(_readout, view, name))
        # A touch on the hour that it has already brings up the minutes, which a bare number may be for next.
        if _dial(view).shows[name] != number or (len(wanted) == 1 and _dial(view).ring == name == "hour"):
            yield from steer(view, _LABEL, partial(_aim, view, name, number))
    yield from _set_half(view, half)
    if not wanted.items() <= _dial(view).shows.items():
        raise not_set(_LABEL, "{hour}:{minute:02}".format(**_dial(view).shows))


def _in_fields(view: View, wanted: dict[str, int]) -> Moves[None]:
    half = wanted.pop("half", None)
    for name, number in wanted.items():
        figures = f"{number:02}" if name == "minute" else str(number)
        yield from type_text(view.of(Step("type", target=Span(name.capitalize()), argument=Span(figures))))
    yield from _set_half(view, half)


def _set_half(view: View, half: int | None) -> Moves[None]:
    def is_set() -> bool:
        return half is None or [one for one, node in halves_of(view.screen).items() if is_marked(node)] == [half]

    if not is_set():
        yield from steer(view, _LABEL, lambda: halves_of(view.screen).get(half or 0))
    if not is_set():
        raise not_set(_LABEL)


def _readout(view: View, name: str) -> Aim:
    return _dial(view).readouts[name]


def _aim(view: View, ring: str, number: int) -> Aim:
    """A tap snaps to a mark, so a minute between two marks is dragged to."""
    dial = _dial(view)
    if dial.ring != ring or ring == "hour" or number % 5 == 0:
        return dial.marks.get(number) or dial.marks.get(number + 24 * (ring == "hour")) if dial.ring == ring else None
    if not (start := dial.marks.get((number // 5 * 5 + 50) % 60)) or not {0, 30} <= dial.marks.keys():
        return None
    top, bottom = (complex(*dial.marks[mark].bounds.centre) for mark in (0, 30))
    end = (top + bottom) / 2 + (top - bottom) / 2 * cmath.rect(1, cmath.tau * (number + 0.2) / 60)
    return start, start.bounds.centre, Point(round(end.real), round(end.imag))


def _dial(view: View) -> Dial:
    if not (dial := dial_of(view.screen)):
        raise not_set(_LABEL)
    return dial

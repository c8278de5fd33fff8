"""Sets a slider. A dump tells neither its range nor where its thumb is, so both are learnt from what touches do."""

from agent.skills.controls.touching import Aim, already, latest, leave_to_person, not_set, touch
from agent.speech import quoted
from agent.steps.moves import Moves
from agent.steps.view import View
from emulator.geometry import Point
from models.controls.named import Control
from models.controls.values import Amount, amount_of, several_in, total_of
from models.controls.widgets import is_slider
from models.english.controls.settings import in_figures, push_in

_INSET = 0.039
"""Of the display's shorter side: the 16 dp between a slider's edge and its track."""
_PROBE, _NUDGE = 0.3, 0.15
"""Shares of the track: enough to reach another of a few stops, and what "a bit more" is."""
_MOST_TOUCHES, _NEAR_PERCENT = 9, 3


def set_slider(view: View, control: Control, value: str) -> Moves[None]:
    amount = amount_of(in_figures(value)) or total_of(several_in(value))
    push, box = push_in(value), control.node.bounds
    is_percent = amount is not None and amount.unit == "%" and 0 <= amount.number <= 100
    shown = [one for one in control.readouts if not amount or one.as_many(amount.unit) is not None]
    readable = shown or (control.level is not None and (push or is_percent or (amount and not amount.unit)))
    thumbs = sum(map(is_slider, view.screen.subtree(control.node)[1:]))
    if not (amount or push) or not readable or thumbs > 1 or box.width < 2 * box.height:
        yield from leave_to_person(view, f"I can't set {quoted(control.label)} to that and read it back.")
    if amount and shown and {one.as_many(amount.unit) for one in control.readouts} == {amount.number}:
        raise already(control.label, value)
    slider = _Slider(view, control, amount or Amount(0, ""))
    if push:
        done = yield from (slider.to_end if push[1] else slider.nudge)(push[0])
    else:
        done = yield from slider.to_amount(is_percent=is_percent)
    if not done:
        yield from slider.put_back()
        raise not_set(control.label, "" if slider.reading is None else f"{slider.reading:g}")


class _Slider:
    def __init__(self, view: View, control: Control, wanted: Amount) -> None:
        self._view, self._first, self._wanted = view, control, wanted
        self._tried: dict[float, Control] = {}
        """What a touch at each share of the track has made of it."""

    @property
    def reading(self) -> float | None:
        return self._read(latest(self._view, self._first))

    def to_amount(self, *, is_percent: bool) -> Moves[bool]:
        number = self._wanted.number
        share = number / 100 if is_percent else _PROBE
        landed = yield from self._place(share)
        if landed != number or (not self._live() and self._first.readouts):
            yield from self._place(_beside(share))
        if self._live() or not self._wanted.unit:
            return (yield from self._seek(number, _NEAR_PERCENT * is_percent))
        if not is_percent or landed == number == self.reading:
            return is_percent
        slope = self._slope()
        if 85 < slope < 118 and landed is not None and abs(landed - number) < 10:
            return (yield from self._seek(number, _NEAR_PERCENT))
        # Its range is not 0 to 100, so a percentage is a place on the track.
        return slope > 0 and (yield from self._place(share)) == landed

    def to_end(self, way: int) -> Moves[bool]:
        end = float(way > 0)
        yield from self._place(end)
        if self.reading == self._read(self._first):
            yield from self._place(_beside(end))
            yield from self._place(end)
        return any(self._beyond(other, way) for other in (self._first, *self._tried.values()))

    def nudge(self, way: int) -> Moves[bool]:
        probed, start = (yield from self._place(_PROBE)), self._read(self._first)
        share = min(_PROBE * start / probed, 1) if start and probed and start > 0 < probed else 0
        while True:
            share = min(max(share + way * _NUDGE, 0), 1)
            yield from self._place(share)
            if self._beyond(self._first, way) or share == (way > 0):
                return self._beyond(self._first, way) or (self.reading == start and self._slope() > 0)

    def put_back(self) -> Moves[None]:
        if (start := self._read(self._first)) is not None:
            yield from self._seek(start, 0)

    def _seek(self, number: float, near: float) -> Moves[bool]:
        """Closes in on it between the touches that fell short and those that went past."""
        for _ in range(_MOST_TOUCHES):
            if self.reading == number or (slope := self._slope()) <= 0:
                return self.reading == number
            samples = self._samples()
            low = max((one for one in samples if one[1] < number), default=None)
            high = min((one for one in samples if one[1] > number), default=None)
            if low and high:
                slope = (high[1] - low[1]) / (high[0] - low[0] or 1)
            at, reading = min(samples, key=lambda one: (abs(one[1] - number), one not in (low, high)))
            share = min(max(at + (number - reading) / slope, 0), 1)
            if reading != number and any(abs(share - other) < 0.002 for other in self._tried):
                break
            yield from self._place(share)
        at, reading = min(self._samples(), key=lambda one: abs(one[1] - number))
        return abs(reading - number) <= near and reading in (self.reading, (yield from self._place(at)))

    def _place(self, share: float) -> Moves[float | None]:
        yield from touch(self._view, self._first.label, lambda: self._aim(share))
        self._tried[share] = latest(self._view, self._first)
        return self.reading

    def _aim(self, share: float) -> Aim:
        node, display = latest(self._view, self._first).node, self._view.screen.bounds
        box, inset = node.bounds, min(_INSET * min(display.width, display.height), node.bounds.width / 8)

        def at(share: float) -> Point:
            return Point(round(box.left + inset + share * (box.width - 2 * inset)), box.centre.y)

        if 0 < share < 1:
            return node, at(share)
        # Only a drag is sure to reach an end, wherever the track stops.
        return node, at(abs(share - _NUDGE)), Point(box.right - 1 if share else box.left, box.centre.y)

    def _live(self) -> list[int]:
        """Which of the amounts around it are in the step's unit and have changed with it."""
        before = self._first.readouts
        later = [one.readouts for one in self._tried.values() if len(one.readouts) == len(before)]
        fitting = (place for place, amount in enumerate(before) if amount.as_many(self._wanted.unit) is not None)
        return [place for place in fitting if any(amounts[place] != before[place] for amounts in later)]

    def _read(self, control: Control) -> float | None:
        live, amounts = self._live(), control.readouts
        if not live:
            return control.level
        if len(amounts) != len(self._first.readouts):
            return None
        # "900 m" may become "1 km".
        now = amounts[live[0]]
        return now.as_many(self._wanted.unit or self._first.readouts[live[0]].unit) if now.unit else now.number

    def _samples(self) -> list[tuple[float, float]]:
        return sorted((at, reading) for at, one in self._tried.items() if (reading := self._read(one)) is not None)

    def _slope(self) -> float:
        samples = self._samples()
        return (samples[-1][1] - samples[0][1]) / (samples[-1][0] - samples[0][0]) if len(samples) > 1 else 0

    def _beyond(self, other: Control, way: int) -> bool:
        now, then = self.reading, self._read(other)
        return now is not None and then is not None and way * (now - then) > 0


def _beside(share: float) -> float:
    """Downwards where there is room, as the slider may be a volume."""
    return share - _PROBE if share > _PROBE + 0.05 else share + _PROBE

"""Whole tasks through POST /execute, beside a tuned selector script and beside the phone's own time."""

import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path

import httpx

from benchmarks.serving import serving
from benchmarks.speed.script import Script
from benchmarks.speed.tasks import Task, settings, tasks
from benchmarks.timing import Row
from emulator.virtual import AdbServer, Delays, Traits, VirtualPhone
from emulator.virtual.faults import INSTANT
from emulator.virtual.pages import App, Page
from emulator.virtual.traits import PLAIN

REALISTIC = Delays(dump=0.15, tap=0.1, transition=0.3, swipe=0.9, deaf=True)
ONE_DUMP = 1000 * (REALISTIC.tap + REALISTIC.transition + REALISTIC.dump)
"""The floor for a step."""
_OFF_BEAT = Delays(dump=0.12, tap=0.1, transition=0.35, swipe=0.9, deaf=True)
"""With the realistic delays, a dump happens to start just as a transition ends."""
_COLD = Traits(splash=1.5)
_STEPS, _PHONES, _AT_ONCE = 4, 50, 4
_WARM_UP = App("com.example.blank", "Blank", Page("Blank"))
_SCRIPT = "the script"


@dataclass(frozen=True, slots=True)
class _Times:
    """Of one task, in milliseconds."""

    whole: float
    touches: Sequence[float]
    """When the phone got each input."""


@dataclass(frozen=True, slots=True)
class _Race:
    first: _Times
    repeated: _Times
    script: _Times


class _Track:
    """Each race gets two new phones, so that tapwise knows none of the task's pages."""

    def __init__(self, app: App, server: AdbServer, http: httpx.Client) -> None:
        self._app, self._server, self._http, self._numbers = app, server, http, count()

    def races(
        self, some: Sequence[Task], delays: Delays = REALISTIC, traits: Traits = PLAIN, at_once: int = _AT_ONCE
    ) -> list[_Race]:
        with ThreadPoolExecutor(at_once) as pool:
            return list(pool.map(lambda task: self._race(task, delays, traits), some))

    def together(self, task: Task) -> list[float]:
        names = [self._warmed_up(REALISTIC, PLAIN) for _ in range(_PHONES)]
        with ThreadPoolExecutor(_PHONES) as pool:
            return list(pool.map(lambda name: self._execute(name, task).whole, names))

    def _race(self, task: Task, delays: Delays, traits: Traits) -> _Race:
        name = self._warmed_up(delays, traits)
        return _Race(self._execute(name, task), self._execute(name, task), self._script(task, delays, traits))

    def _plugged_in(self, traits: Traits) -> str:
        name = f"phone{next(self._numbers)}"
        self._server.phones[name] = VirtualPhone([self._app, _WARM_UP], traits=traits)
        return name

    def _warmed_up(self, delays: Delays, traits: Traits) -> str:
        """tapwise has run on it before, in another app."""
        name = self._plugged_in(traits)
        self._http.post("/execute", json={"instruction": "Open Blank.", "device": name}).raise_for_status()
        self._server.phones[name].delays = delays
        return name

    def _execute(self, name: str, task: Task) -> _Times:
        phone, start = self._begun(name)
        run = self._http.post("/execute", json={"instruction": task.text, "device": name, "confirm": "none"}).json()
        if run["status"] != ("succeeded" if task.key else "failed"):
            raise RuntimeError(f"{task.text} ended as {run['status']}: {run['error'] or run['question']}")
        return _judged(phone, task, start)

    def _script(self, task: Task, delays: Delays, traits: Traits) -> _Times:
        script = Script(self._server.address, name := self._plugged_in(traits))
        self._server.phones[name].delays = delays
        phone, start = self._begun(name)
        if script.follow(self._app.package, task.hops):
            script.sees_switch_on()
        return _judged(phone, task, start)

    def _begun(self, name: str) -> tuple[VirtualPhone, float]:
        phone = self._server.phones[name]
        phone.reset()
        phone.record.inputs.clear()
        phone.state.update({key: False for key, value in phone.state.items() if value is True})
        return phone, time.monotonic()


def _judged(phone: VirtualPhone, task: Task, start: float) -> _Times:
    whole = 1000 * (time.monotonic() - start)
    if task.key and phone.state[task.key] is not True:
        raise RuntimeError(f"{task.text} was not done: {phone.record.taps}")
    return _Times(whole, [1000 * (one.time - start) for one in phone.record.inputs])


def rows(data: Path | None) -> Iterator[Row]:
    app = settings(data)
    every = tasks(app)
    random.Random(0).shuffle(every)
    straight = [task for task in every if not task.scrolls and len(task.hops) == _STEPS - 1][:12]
    scrolling = [task for task in every if task.scrolls][:16]
    missing = [task.missing() for task in scrolling[:8]]
    with tempfile.TemporaryDirectory() as folder, AdbServer({}) as server, serving(server, Path(folder)) as (_, http):
        track = _Track(app, server, http)
        track.races(straight[:1], INSTANT)
        races = track.races(straight)
        yield from _beside_script("a straight task", races, 1, 1)
        ours, theirs = [race.first.touches[-1] for race in races], [race.script.touches[-1] for race in races]
        yield Row("the first time, until the last touch", ours, _SCRIPT, theirs, None)
        yield from _beside_floor(races)
        yield from _beside_script("a straight task, with other delays", track.races(straight, _OFF_BEAT))
        yield from _beside_script("a task that scrolls", track.races(scrolling), 1.3, 2)
        yield from _beside_script("a missing target", track.races(missing))
        yield from _beside_script("a cold `open`", track.races(straight[:8], traits=_COLD))
        yield from _beside_script("a phone that answers at once", track.races(straight * 2, INSTANT, at_once=1))
        alone = [race.first.whole for race in races]
        yield Row("a straight task on each of 50 phones", track.together(straight[0]), "on one", alone, 1.5, False)


def _beside_script(
    what: str, races: Sequence[_Race], first: float | None = None, repeated: float | None = None
) -> Iterator[Row]:
    theirs = [race.script.whole for race in races]
    yield Row(what, [race.first.whole for race in races], _SCRIPT, theirs, first)
    yield Row(f"{what}, repeated", [race.repeated.whole for race in races], _SCRIPT, theirs, repeated)


def _beside_floor(races: Sequence[_Race]) -> Iterator[Row]:
    floor, repeated = "the floor of one dump a step", [race.repeated for race in races]
    yield Row("repeated, as a whole", [one.whole for one in repeated], floor, [_STEPS * ONE_DUMP], 1.05, faster=False)
    gaps = [later - earlier for one in repeated for earlier, later in pairwise(one.touches)]
    yield Row("repeated, from one touch to the next", gaps, floor, [ONE_DUMP], 1.05, faster=False)

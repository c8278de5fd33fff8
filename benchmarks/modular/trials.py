"""Plays a chain on a virtual phone, with the guards on, and judges each subgoal by the phone's own record."""

import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path

from agent.runs.control import RunControl
from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.record import Run
from agent.runs.request import Request
from agent.steps.loop import carry_out
from benchmarks.modular.chains import Chain, Goal
from emulator.action import Action
from emulator.clock import SimulatedClock
from emulator.device import Receipt
from emulator.screen import Screen
from emulator.virtual import VirtualPhone
from emulator.virtual.views import View, Window, dump
from models.grounder.grounder import Grounder
from models.policy.policy import Policy

Route = list[list[Action]]
"""The actions of each step that was begun."""

_screen_of = lru_cache(512)(Screen)


class Handset:
    """A device that calls a virtual phone directly, as the wire would cost most of the experiment's time."""

    name = "generated"

    def __init__(self, chain: Chain) -> None:
        start = None if chain.goals[0].kind == "open" else chain.app.package
        self.phone = VirtualPhone([chain.app], clock=SimulatedClock(), start=start)
        self.sent: list[Action] = []
        self._shown: tuple[Window | None, Screen | None] = (None, None)

    def observe(self) -> Screen:
        page, *others = self.phone.windows()
        if self._shown[0] is not page:
            self._shown = page, _screen_of(dump([page, *others]))
        return self._shown[1]

    def perform(self, action: Action) -> Receipt:
        phone = self.phone
        self.sent.append(action)
        match action.op:
            case "LAUNCH":
                return "resumed" if phone.launch(action.text) else "done"
            case "SWIPE":
                phone.swipe(action.point, action.end, fling=action.fling)
            case "KEY":
                phone.press(action.text)
            case "TEXT":
                if field := next((view for view in self._views() if view.focused), None):
                    phone.set_text(field, action.text)
            case _:
                phone.touch(action.point, long=action.op == "LONG_CLICK")
        return "done"

    def screenshot(self) -> None:
        return None

    def apps(self) -> Collection[str]:
        return self.phone.system.apps

    def is_awake(self) -> bool:
        return True

    def release(self) -> None:
        pass

    def reaches(self, goal: Goal, actions: Iterable[Action]) -> bool:
        """Perform the actions, and tell whether they did just what the goal asks."""
        phone, start = self.phone, len(self.phone.record.inputs)
        wanted, moves = phone.state | goal.changes, 0
        for action in actions:
            before = self.observe().xml if goal.kind == "swipe" else None
            self.perform(action)
            moves += before is not None and before != self.observe().xml
        inputs = phone.record.inputs[start:]
        taps = [one.label for one in inputs if one.op in ("CLICK", "LONG_CLICK")]
        fingers = {"down" if one.end.y > one.point.y else "up" for one in inputs if one.op == "SWIPE"}
        return (
            (phone.page, phone.state) == (goal.page, wanted)
            and any(taps == [goal.label] * count for count in goal.taps)
            # A swipe that moved nothing may be tried again, as the teacher does at the end of a list.
            and (goal.kind != "swipe" or (fingers == {goal.argument} and moves <= 1))
            and (goal.kind != "find" or any(view.text == goal.label for view in self._views()))
        )

    def _views(self) -> Iterator[View]:
        return self.phone.windows()[0].root.walk()


@contextmanager
def scratch_journal() -> Iterator[Journal]:
    with tempfile.TemporaryDirectory() as folder, closing(Journal(Path(folder))) as journal:
        yield journal


def guarded(chain: Chain, grounder: Grounder, policy: Policy | None, journal: Journal) -> tuple[Run, Route]:
    """A real run, through the step loop. Risky steps are approved in advance, and any other question ends it."""
    handset = Handset(chain)
    run = RunControl(
        Request(chain.steps, chain.text, confirm="none"),
        Phone(handset, handset.phone.clock),
        journal,
        question_timeout=0,
    )
    record = run.recorder.record
    journal.add(record, None)
    carry_out(run, grounder, policy)
    route: Route = [[] for step in record.steps if step.status != "pending"]
    for recorded, action in zip(record.actions, handset.sent, strict=True):
        route[recorded.step].append(action)
    return record, route


def goals_reached(chain: Chain, route: Route) -> int:
    """How many, before the first that is missed."""
    handset = Handset(chain)
    missed = (index for index, actions in enumerate(route) if not handset.reaches(chain.goals[index], actions))
    return next(missed, len(route))

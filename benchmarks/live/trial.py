"""Gives one task to tapwise, and judges it by the phone."""

from dataclasses import dataclass
from enum import StrEnum

from agent.library.goals import request_for_goal
from agent.runs.planning import plan
from agent.runs.record import Run
from agent.runs.request import OFFER_INPUT, Request
from agent.runs.service import Service
from benchmarks.live.goals import Changed
from benchmarks.live.inspector import AbsentError, Inspector
from benchmarks.live.keeping import keeping, undisturbed
from benchmarks.live.meter import Meter
from benchmarks.live.tasks import WATCHED, Task
from benchmarks.live.values import Value
from emulator.screen import Screen
from models.extractor import Extractor

_LONGEST_RUN = 120.0
_JUDGINGS = 3
"""A phone may store a value, or list a search's results, a moment after its screen has settled."""


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    FALSE_SUCCESS = "FALSE SUCCESS"
    ABSENT = "not on this phone"


@dataclass(frozen=True, slots=True)
class Result:
    task: Task
    verdict: Verdict
    why: str = ""
    """It never quotes the screen."""
    run: Run | None = None
    screen: Screen | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    phone: Inspector
    meter: Meter
    service: Service
    extractor: Extractor

    def attempt(self, task: Task) -> Result:
        own = [task.goal.value] if isinstance(task.goal, Changed) else []
        try:
            self.phone.activity(task.app)
            text = task.worded(self.phone.walk(task.app, task.routes)[0] if task.routes else [])
        except AbsentError as error:
            return Result(task, Verdict.ABSENT, str(error))
        with keeping(self.phone, dict.fromkeys([*own, *WATCHED])) as first:
            if own and own[0] not in first:
                return Result(task, Verdict.ABSENT, f"{own[0].name} has no value that could be put back")
            try:
                if not self._prepare(task):
                    return Result(task, Verdict.FAIL, "the phone could not be brought to the task's start")
                return self._judge(task, self._run(text), {one: first[one] for one in first if one not in own})
            except AbsentError as error:
                return Result(task, Verdict.FAIL, f"the judge lost its way: {error}")

    def _prepare(self, task: Task) -> bool:
        """Whether the goal is now unmet, so that doing nothing can't pass."""
        if isinstance(goal := task.goal, Changed):
            goal.value.write(self.phone, goal.start)
            if goal.value.read(self.phone) != goal.start:
                return False
        self.phone.open(task.app)
        screen = self.phone.go_home()
        return isinstance(goal, Changed) or not goal.holds(self.phone, screen)

    def _run(self, text: str) -> Run:
        """As `tapwise run` with nobody to ask, so nothing risky is approved. The result is the run at its question."""
        settings = Request((), inputs={OFFER_INPUT: "yes"}, timeout=_LONGEST_RUN)
        request = request_for_goal(text, plan(self.extractor, text), settings, self.service.library, self.extractor)
        self.meter.begin_run()
        run_id = None
        try:
            with undisturbed():
                run_id = self.service.submit(request)
            next((event for event in self.service.follow(run_id) if event.question), None)
            return self.service.run(run_id)
        finally:
            # Nothing may be put back while the run can still touch the phone.
            with undisturbed():
                if run_id:
                    self.service.cancel(run_id)
                    self.service.await_end(run_id)

    def _judge(self, task: Task, run: Run, others: dict[Value, str]) -> Result:
        screen = self.phone.look()
        met = any(task.goal.holds(self.phone, self.phone.look() if again else screen) for again in range(_JUDGINGS))
        strays = [value.name for value, was in others.items() if value.read(self.phone) != was]
        if stop := run.question or run.error:
            verdict, why = Verdict.FAIL, f"tapwise {'asked' if run.question else 'stopped with'} {stop.code}"
        elif not met:
            verdict, why = Verdict.FALSE_SUCCESS, "tapwise reported success, but the phone does not show it"
        else:
            verdict, why = Verdict.FAIL if strays else Verdict.PASS, ""
        return Result(
            task, verdict, "; ".join(filter(None, [why, *(f"{name} changed" for name in strays)])), run, screen
        )

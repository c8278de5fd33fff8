"""A task carried out on a phone, with the rows that it touches compared with the recording by label."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from agent.errors import EmptyInstructionError, InstructionTooLongError, NoStepsError, TooManyStepsError
from agent.replay.recording import Recorded
from agent.runs.planning import plan, request_for
from agent.runs.record import Run, RunAction
from agent.runs.request import Request
from agent.runs.service import Service
from agent.runs.unattended import Unattended, why_stopped
from emulator.screen import Screen
from models.english.instructions import app_name
from models.extractor import Extractor
from models.extractor.document import UnreadableError
from models.records.tasks import Task
from models.screen.pages import app_objects, front_package, is_launcher
from models.step import Step

Verdict = Literal["same", "already done", "renamed", "diverged"]
VERDICTS: tuple[Verdict, ...] = ("same", "already done", "renamed", "diverged")
"""From best to worst."""


class Compared(BaseModel):
    step: int
    """An index into the recorded actions, not counting scrolls."""
    verdict: Verdict
    recorded: str | None
    touched: str | None
    reason: str | None = None


class ComparedTask(BaseModel):
    id: str
    run: str | None
    verdict: Verdict
    """The worst of its steps'."""
    steps: list[Compared]


def replay(task: Task, extractor: Extractor, phone: Unattended, settings: Request) -> ComparedTask:
    recording = [Recorded.of(task, action) for action in task.actions if action.op != "SWIPE"]
    try:
        planned = plan(extractor, task.text)
        steps = _from_home(planned.steps, task)
        run = phone.run(request_for(task.text, replace(planned, steps=steps), settings))
    except (EmptyInstructionError, InstructionTooLongError, NoStepsError, TooManyStepsError, UnreadableError) as error:
        unread = Compared(step=0, verdict="diverged", recorded=None, touched=None, reason=str(error))
        return ComparedTask(id=task.id, run=None, verdict="diverged", steps=[unread])
    compared = list(_Comparison(recording, phone.service).of(run, steps))
    worst = max((one.verdict for one in compared), key=VERDICTS.index, default=VERDICTS[0])
    return ComparedTask(id=task.id, run=run.id, verdict=worst, steps=compared)


def _from_home(steps: list[Step], task: Task) -> list[Step]:
    """A recording that starts inside an app, with a text that takes that for granted, needs the app opened."""
    first = task.screen_of(task.actions[0])
    inside = task.package == front_package(first) and not is_launcher(first)
    if steps and steps[0].kind != "open" and task.package and inside:
        return [Step("open").aimed_at(task.package), *steps]
    return steps


class _Comparison:
    def __init__(self, recording: Sequence[Recorded], service: Service) -> None:
        self._service, self._total, self._left = service, len(recording), deque(recording)

    def of(self, run: Run, steps: Sequence[Step]) -> Iterator[Compared]:
        """Up to the first divergence, after which the two are on different screens."""
        actions: dict[int, list[RunAction]] = defaultdict(list)
        for action in run.actions:
            actions[action.step] += [action] if action.op != "SWIPE" else []
        for index, (step, outcome) in enumerate(zip(steps, run.steps, strict=True)):
            if index == 0 and step.kind == "open" and not (self._left and self._left[0].opens(step)):
                continue
            own = [action for action in actions[index] if not action.aside]
            for action in actions[index]:
                # An action on the way counts only if the recording has it too, as an "Advanced" that the text omits.
                if not action.aside or (self._is_next(action) and not any(map(self._is_next, own[:1]))):
                    yield (compared := self._compare(action, step))
                    if compared.verdict == "diverged":
                        return
            if not own and outcome.status == "skipped" and step.when != "if_wanted" and self._means_next(step):
                yield self._take("already done", None, outcome.reason)
        if (reason := why_stopped(run)) or self._left:
            yield self._take("diverged", None, reason or "The run ended without touching it.")

    def _compare(self, action: RunAction, step: Step) -> Compared:
        label = action.label or ""
        if not self._left:
            return self._take("diverged", label, "The recording ends before this.")
        if self._is_next(action) or (action.op == "LAUNCH" and self._is_icon_of(step)):
            return self._take("same", label)
        op = self._left[0].action.op
        if action.op == op and op not in ("KEY", "LAUNCH") and self._means_next(step):
            live = Screen(self._service.journal.screen(action.screen))
            if not any(thing.touchable and self._left[0].is_named(thing.label) for thing in app_objects(live)):
                return self._take("renamed", label)
            return self._take("diverged", label, "The recorded row is on the screen too.")
        return self._take(
            "diverged", label, None if action.op == op else f"The recording has a {op}, not a {action.op}."
        )

    def _is_next(self, action: RunAction) -> bool:
        if not self._left:
            return False
        recorded, label = self._left[0], action.label or ""
        ops = {action.op, recorded.action.op}
        if ops == {"LAUNCH"}:
            return action.text == recorded.action.text
        if ops == {"LAUNCH", "CLICK"}:
            return recorded.is_named(label) or recorded.is_named(app_name(label))
        return len(ops) == 1 and recorded.is_named(label)

    def _is_icon_of(self, step: Step) -> bool:
        return self._left[0].action.op == "CLICK" and self._means_next(step)

    def _means_next(self, step: Step) -> bool:
        """On the recorded screen the step finds the recorded row, so another label now is that row's new name."""
        return bool(self._left) and self._left[0].match(step, self._service.grounder).row

    def _take(self, verdict: Verdict, touched: str | None, reason: str | None = None) -> Compared:
        number = self._total - len(self._left)
        recorded = self._left.popleft().label if self._left else None
        return Compared(step=number, verdict=verdict, recorded=recorded, touched=touched, reason=reason)

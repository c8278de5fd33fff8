"""Checks procedures on a phone, one after another."""

import time
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from functools import partial

from agent.articles.answers import keys_in, place_of, settings_for
from agent.articles.directions import covers
from agent.articles.excerpts import sentence_around
from agent.articles.procedures import Procedure
from agent.articles.results import (
    Checked,
    CheckedStep,
    Finding,
    PassedWords,
    checked_steps,
    doubts_about,
    findings_of,
    worst,
)
from agent.errors import JournalError, TooManyStepsError, UnknownScreenError
from agent.finding.apps import package_named
from agent.runs.inputs import bind
from agent.runs.phone import Phone
from agent.runs.planning import request_for
from agent.runs.record import Run
from agent.runs.request import Request
from agent.runs.unattended import Unattended
from agent.safety.secrets import Secrets, planned_secrets
from agent.speech import describe_step
from emulator.errors import TapwiseError
from emulator.screen import Screen
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects
from models.step import Reading, Step, words


class Checker:
    """`settings` is a request without steps, which holds the inputs, secrets and confirmation for every procedure."""

    def __init__(self, runs: Unattended, phone: Phone, settings: Request, android: Callable[[], int]) -> None:
        self._runs, self._phone, self._settings, self._android = runs, phone, settings, android
        self.unused_inputs = {*settings.inputs, *settings.secrets}

    def check(self, procedures: Iterable[Procedure]) -> Generator[Checked, None, None]:
        """Once the phone can't be prepared, the rest are reported as not checked, without trying each."""
        outage: list[Finding] = []
        for procedure in procedures:
            keys = keys_in(procedure)
            request = request_for(procedure.text, procedure.plan, settings_for(keys, self._settings))
            started, run = time.monotonic(), None
            try:
                if not (findings := outage or self._other_version(procedure)):
                    run = self._runs.run(replace(request, steps=self._from_home(_as_written(request))))
                    used = {*request.inputs, *request.secrets}.difference(run.unused_inputs)
                    self.unused_inputs = {key for key in self.unused_inputs if keys.get(key, key) not in used}
                    chosen_already = partial(self._was_chosen_already, run)
                    findings = list(findings_of(run, chosen_already, partial(place_of, procedure)))
            except TooManyStepsError as error:
                findings = [Finding(result="not checked", code=error.code, message=str(error))]
            except TapwiseError as error:
                findings = outage = [Finding(result="not checked", code=error.code, message=str(error))]
            result = _result(procedure, request, run, findings, self._phone.secrets)
            result.seconds, result.screen = round(time.monotonic() - started, 3), self._last_labels(run)
            yield result

    def _other_version(self, procedure: Procedure) -> list[Finding]:
        if not procedure.android or covers(procedure.android, version := self._android()):
            return []
        message = f"It is for Android {procedure.android}, and the phone has Android {version}."
        return [Finding(result="skipped", code="other_version", message=message)]

    def _from_home(self, steps: Sequence[Step]) -> list[Step]:
        """A tap on an app's icon resumes it wherever the last procedure left it. Opening it finds its first page."""
        index = next((index for index, step in enumerate(steps) if step.kind not in ("key", "swipe", "manual")), 0)
        first = steps[index]
        if first.kind == "tap" and first.target and package_named(words(first.target), self._phone):
            first = replace(first, kind="open")
        return [*steps[:index], first, *steps[index + 1 :]]

    def _was_chosen_already(self, run: Run, index: int) -> bool:
        """Whether the step tapped the open tab, the chosen radio button or the field that had the focus."""
        if not (taps := [action for action in run.actions if action.step == index and not action.aside]):
            return False
        screen = Screen(self._runs.service.journal.screen(taps[-1].screen))
        return any(_is_chosen(thing) for thing in app_objects(screen) if thing.bounds == taps[-1].bounds)

    def _last_labels(self, run: Run | None) -> list[str]:
        stop = run and (run.question or run.error)
        if not stop or not stop.screen:
            return []
        try:
            screen = Screen(self._runs.service.journal.screen(stop.screen))
        except (JournalError, UnknownScreenError):
            return []
        return [thing.label for thing in app_objects(screen) if thing.label]


def _as_written(request: Request) -> list[Step]:
    """A missing label is broken. Taking it for a choice that is left to the person, unanswered, would hide that."""
    answered = bind({**request.inputs, **request.secrets}, request.steps)

    def needs_nobody(reading: Reading) -> bool:
        return not reading.needs_input and reading.kind != "manual"

    return [
        step if index in answered else replace(step, readings=tuple(filter(needs_nobody, step.readings)))
        for index, step in enumerate(request.steps)
    ]


def _is_chosen(thing: ScreenObject) -> bool:
    ticked = thing.role == "radio" and thing.switch is not None and thing.switch.checked
    return ticked or thing.node.selected or (thing.node.editable and thing.node.focused)


def unchecked(procedure: Procedure, settings: Request, error: TapwiseError) -> Checked:
    """The result of a procedure that no phone reported on."""
    request = request_for(procedure.text, procedure.plan, settings_for(keys_in(procedure), settings))
    finding = Finding(result="not checked", code=error.code, message=str(error))
    return _result(procedure, request, None, [finding], Secrets())


def _result(
    procedure: Procedure, request: Request, run: Run | None, findings: list[Finding], known: Secrets
) -> Checked:
    secrets = planned_secrets(request, run)

    def mask(text: str) -> str:
        return known.mask(secrets.mask(text))

    text, proven = mask(procedure.text), checked_steps(run, findings) if run else set()
    steps = [
        CheckedStep(
            line=line,
            action=mask(describe_step(step)),
            quote=sentence_around(text, step),
            checked=index in proven and index >= procedure.approach,
            remark=run.steps[index].reason if run and run.steps[index].status == "skipped" else None,
        )
        for index, (step, line) in enumerate(zip(procedure.steps, procedure.lines, strict=True))
    ]
    findings = [*findings, *doubts_about(procedure.passed_over if run else (), mask)]
    if worst(findings) == "passed" and not any(step.checked for step in steps):
        message = "None of its steps could be checked on the phone."
        findings = [*findings, Finding(result="needs a person", code="nothing_checked", message=message)]
    passed_over = [
        PassedWords(line=one.line, text=mask(one.span.text), role=one.role, why=one.why)
        for one in procedure.passed_over
    ]
    return Checked(
        file=procedure.file,
        line=procedure.line,
        title=mask(procedure.title),
        result=worst(findings),
        findings=findings,
        steps=steps,
        passed_over=passed_over,
        run=run.id if run else None,
    )

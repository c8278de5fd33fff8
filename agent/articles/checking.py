"""Checks one procedure on one phone."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from agent.articles.answers import keys_in, place_of, request_of
from agent.articles.directions import covers
from agent.articles.excerpts import sentence_around
from agent.articles.pictures import add_pictures, add_stop_screen
from agent.articles.procedures import Procedure
from agent.articles.results import (
    Checked,
    CheckedStep,
    Finding,
    PassedWords,
    checked_steps,
    doubts_about,
    findings_of,
    refusal,
    worst,
)
from agent.articles.splitting import PRELIMINARY
from agent.articles.terms import Wanted
from agent.errors import BadFileError
from agent.finding.apps import package_named
from agent.runs.inputs import answers_in, bind
from agent.runs.phone import Phone
from agent.runs.record import Run
from agent.runs.request import Request
from agent.runs.unattended import Unattended
from agent.runs.values import Values
from agent.safety.secrets import Secrets, planned_secrets
from agent.speech import describe_step
from emulator.errors import TapwiseError
from emulator.screen import Screen
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects
from models.step import Reading, Step, words

_SAME_IF_REPEATED = ("stop", "clear_data", "grant", "revoke")
"""Risky or not, a second one leaves the phone as the first did."""


class Checker:
    """`settings` is a request without steps, which holds the inputs, secrets and confirmation for every procedure."""

    def __init__(
        self, runs: Unattended, phone: Phone, settings: Request, android: Callable[[], int], wanted: Wanted
    ) -> None:
        self._runs, self._phone, self._settings, self._android = runs, phone, settings, android
        self._wanted = wanted
        self.device = phone.device.name
        self.unused_inputs = {*settings.inputs, *settings.secrets}

    def check(self, procedure: Procedure) -> Checked:
        """Raises a TapwiseError only if the phone can't be prepared, and then the procedure has not been begun."""
        request, started = request_of(procedure, self._settings), time.monotonic()
        if findings := _fault(procedure) or self._other_version(procedure):
            result = _result(procedure, request, None, findings, self._phone.secrets)
        else:
            result = self._run(procedure, request)
        result.device, result.seconds = self.device, round(time.monotonic() - started, 3)
        return result

    def interrupt(self) -> None:
        self._runs.interrupt()

    def _run(self, procedure: Procedure, request: Request) -> Checked:
        steps, risky = self._from_home(_as_written(request)), set[int]()
        self._runs.prepare()
        try:
            if self._wanted.risks:
                run = self._runs.carry_out(replace(request, steps=steps, confirm="risky"), risky.add)
            else:
                run = self._runs.carry_out(replace(request, steps=steps))
            findings = list(findings_of(run, partial(self._was_chosen_already, run), partial(place_of, procedure)))
        except TapwiseError as error:
            result = _result(procedure, request, None, [refusal(error)], self._phone.secrets)
        else:
            keys, used = keys_in(procedure), {*request.inputs, *request.secrets}.difference(run.unused_inputs)
            self.unused_inputs = {key for key in self.unused_inputs if keys.get(key, key) not in used}
            findings += _overridden(procedure, request)
            result = _result(procedure, request, run, findings, self._phone.secrets)
            add_stop_screen(result, run, self._runs.service)
            if self._wanted.pictures:
                add_pictures(result, run, request, self._runs)
        result.took_risk = any(steps[index].kind not in _SAME_IF_REPEATED for index in risky)
        return result

    def _other_version(self, procedure: Procedure) -> list[Finding]:
        if not procedure.android or covers(procedure.android, version := self._android()):
            return []
        message = f"It is for Android {procedure.android}, and the phone has Android {version}."
        return [Finding(result="skipped", code="other_version", message=message)]

    def _from_home(self, steps: Sequence[Step]) -> list[Step]:
        """A tap on an app's icon resumes it wherever the last procedure left it. Opening it finds its first page."""
        index = next((index for index, step in enumerate(steps) if step.kind not in PRELIMINARY), 0)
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


def _fault(procedure: Procedure) -> list[Finding]:
    fault = procedure.fault
    return [Finding(result="broken", code=BadFileError.code, line=fault.line, message=fault.message)] if fault else []


def _overridden(procedure: Procedure, request: Request) -> list[Finding]:
    """An input comes before a cell of its name, which the row in the title would otherwise hide."""
    inputs = Values(replace(request, values={}))
    names = [cell.name for cell in procedure.row if inputs.given(cell.name) is not None]
    message = 'The input "{}" took the place of the cell of that name.'
    return [Finding(result="passed", code="cell_overridden", message=message.format(name)) for name in names]


def _as_written(request: Request) -> list[Step]:
    """A missing label is broken. Taking it for a choice that is left to the person, unanswered, would hide that."""
    answered = bind(answers_in(request), request.steps)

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
    return _result(procedure, request_of(procedure, settings), None, [refusal(error)], Secrets())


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
        tags=sorted(procedure.tags),
        result=worst(findings),
        findings=findings,
        steps=steps,
        passed_over=passed_over,
        run=run.id if run else None,
        outputs=run.outputs if run else {},
    )

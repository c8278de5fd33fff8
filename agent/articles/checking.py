"""Checks procedures on a phone, one after another."""

import time
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace

from agent.articles.directions import covers
from agent.articles.procedures import Procedure, sentence_around
from agent.articles.results import Checked, CheckedStep, Finding, checked_steps, findings_of, worst
from agent.errors import TooManyStepsError
from agent.finding.apps import package_named
from agent.runs.phone import Phone
from agent.runs.record import Run
from agent.runs.request import Request
from agent.runs.unattended import Unattended
from agent.safety.secrets import Secrets, planned_secrets
from agent.speech import describe_step
from emulator.errors import TapwiseError
from emulator.screen import Screen
from models.screen.pages import app_objects
from models.step import Step, words


class Checker:
    """`settings` is a request without steps, which holds the inputs, secrets and confirmation for every procedure."""

    def __init__(self, runs: Unattended, phone: Phone, settings: Request, android: Callable[[], int]) -> None:
        self._runs, self._phone, self._settings, self._android = runs, phone, settings, android
        self.unused_inputs = {*settings.inputs, *settings.secrets}

    def check(self, procedures: Iterable[Procedure]) -> Generator[Checked, None, None]:
        """Once the phone can't be prepared, the rest are reported as not checked, without trying each."""
        outage: list[Finding] = []
        for procedure in procedures:
            request = replace(self._settings, steps=procedure.steps, instruction=procedure.text)
            started, run = time.monotonic(), None
            try:
                if not (findings := outage or self._other_version(procedure)):
                    run = self._runs.run(replace(request, steps=self._from_home(request.steps)))
                    self.unused_inputs &= {*run.unused_inputs}
                    findings = list(findings_of(run))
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

    def _last_labels(self, run: Run | None) -> list[str]:
        stop = run and (run.question or run.error)
        if not stop or not stop.screen:
            return []
        screen = Screen(self._runs.service.journal.screen(stop.screen))
        return [thing.label for thing in app_objects(screen) if thing.label]


def unchecked(procedure: Procedure, settings: Request, error: TapwiseError) -> Checked:
    """The result of a procedure that no phone reported on."""
    request = replace(settings, steps=procedure.steps, instruction=procedure.text)
    finding = Finding(result="not checked", code=error.code, message=str(error))
    return _result(procedure, request, None, [finding], Secrets())


def _result(
    procedure: Procedure, request: Request, run: Run | None, findings: list[Finding], known: Secrets
) -> Checked:
    secrets = planned_secrets(request)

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
    if worst(findings) == "passed" and not any(step.checked for step in steps):
        message = "None of its steps could be checked on the phone."
        findings = [*findings, Finding(result="needs a person", code="nothing_checked", message=message)]
    if procedure.unread:
        message = f"No step was read in the item on line {', '.join(map(str, procedure.unread))}."
        findings = [*findings, Finding(result="passed", code="unread", message=message)]
    return Checked(
        file=procedure.file,
        line=procedure.line,
        title=mask(procedure.title),
        result=worst(findings),
        findings=findings,
        steps=steps,
        run=run.id if run else None,
    )

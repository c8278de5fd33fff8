"""Runs with nobody to ask, each from the home screen of one phone."""

import os
import subprocess
from collections.abc import Callable
from contextlib import suppress

from agent.errors import BadStepError, NoStepsError, StaleQuestionError, TooManyStepsError, UnknownValueError
from agent.runs.record import Run
from agent.runs.request import Request
from agent.runs.service import Service
from emulator.errors import TapwiseError
from models.step import Span, Step

_HOME = Request([Step("key", verb=Span("Press"), target=Span("Home"))])
_STANDARD_ERROR = 2
_HEED_EVERY = 0.1


class PreparationError(TapwiseError):
    """The phone could not be brought to where runs start, so their results would mean nothing."""

    code = "preparation_failed"


class Unattended:
    """`setup` is carried out once, before the first run. `before_each` is a shell command that resets the phone."""

    def __init__(self, service: Service, device: str, setup: Request | None = None, before_each: str | None = None):
        self.service = service
        self._device, self._setup, self._before_each = device, setup, before_each
        self._unprepared, self._interrupted = "", False

    def run(self, request: Request) -> Run:
        self.prepare()
        return self.carry_out(request)

    def prepare(self) -> None:
        """Bring the phone to where runs start."""
        if self._setup:
            self._go_home()
            # A setup that stops halfway is not begun again, which would repeat its first actions.
            setup, self._setup, self._unprepared = self._setup, None, "The setup how-to did not end."
            try:
                self._require(setup, "The setup how-to stopped")
            except TapwiseError as error:
                self._unprepared = str(error)
                raise
            self._unprepared = ""
        if self._unprepared:
            raise PreparationError(self._unprepared)
        if self._before_each:
            self._reset(self._before_each)
        self._go_home()

    def carry_out(self, request: Request, on_risk: Callable[[int], object] | None = None) -> Run:
        """The run at its end. One that asks is cancelled, and returned as it stood: `waiting`, with its question.

        With `on_risk`, each risky action is approved instead, and that is told its step.
        """
        run_id, at_question = self.service.submit(request, self._device), None
        for event in self.service.follow(run_id):
            if event.question and on_risk and event.question.code == "risky":
                on_risk(event.question.step)
                # The run may have been stopped meanwhile.
                with suppress(StaleQuestionError):
                    self.service.answer(run_id, event.question.id, "yes")
            elif event.question:
                at_question = self.service.run(run_id)
                self.service.cancel(run_id)
        return at_question or self.service.run(run_id)

    def interrupt(self) -> None:
        """From another thread: end the reset, and every run of the service."""
        self._interrupted = True
        self.service.interrupt()

    def _go_home(self) -> None:
        self._require(_HOME, "The phone could not be brought to its home screen")

    def _require(self, request: Request, failure: str) -> None:
        try:
            reason = why_stopped(self.carry_out(request))
        except (NoStepsError, TooManyStepsError, BadStepError, UnknownValueError) as error:
            reason = str(error)
        if reason:
            raise PreparationError(f"{failure}. {reason}")

    def _reset(self, command: str) -> None:
        try:
            shell = subprocess.Popen(
                command,
                shell=True,
                executable=os.environ.get("SHELL") if os.name == "posix" else None,
                env=os.environ | {"ANDROID_SERIAL": self._device},
                stdin=subprocess.DEVNULL,
                # Standard output is for the report.
                stdout=_STANDARD_ERROR,
            )
        except OSError as error:
            raise PreparationError(f"The shell for --before-each did not start: {error}. Check SHELL.") from error
        try:
            while shell.returncode is None and not self._interrupted:
                with suppress(subprocess.TimeoutExpired):
                    shell.wait(_HEED_EVERY)
        finally:
            shell.kill()
        if status := shell.wait():
            raise PreparationError(f"The --before-each command exited with status {status}. Run it by hand to see why.")


def why_stopped(run: Run) -> str | None:
    """None for a run that succeeded."""
    if run.question:
        return f"It asked, with nobody to answer: {run.question.message}"
    return run.error.message if run.error else None

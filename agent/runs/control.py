"""Where a run's own thread meets all others: its status, its questions, stopping it, and its events.

Locks are taken in this order, and never the other way round:

1. `Service._lock`, for the tables of runs, queues and front ends;
2. `DeviceQueue._arrival`, for one phone's line of runs;
3. `RunControl._changed`, for the question, the stop and the listeners;
4. `Recorder._lock`, for the record and its events;
5. `Journal._lock`, for the SQLite connection.

None is held while the phone is read or touched. Listeners are called under 3, so they must not block, nor take 1 or 2.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agent.codes import Cause, Reason
from agent.errors import BadAnswerError, StaleQuestionError, StopError
from agent.runs.hearing import STOP, hear
from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.questions import QUESTION_TIMEOUT, Answer, Asking, understand
from agent.runs.record import Event, QuestionKind, Run, Status
from agent.runs.recorder import Recorder
from agent.runs.request import Request
from emulator.errors import TapwiseError
from emulator.screen import Screen
from models.screen.pages import app_objects

_EXPECTED: dict[QuestionKind, str] = {
    "approve": "yes, no or skip",
    "choose": "an option or a label, skip or no",
    "text": "the text to type",
    "manual": "done, skip or no",
}


class RunControl:
    """`start`, `check`, `ask` and `finish` are for the run's own thread. The rest may be called from any."""

    def __init__(
        self, request: Request, phone: Phone, journal: Journal, question_timeout: float = QUESTION_TIMEOUT
    ) -> None:
        self.request, self.phone, self.question_timeout = request, phone, question_timeout
        self.recorder = Recorder(request, phone, journal, self._announce)
        self.relayed = False
        """Whether it is kept for a fleet's front service."""
        self._changed = threading.Condition()
        self._listeners: set[Callable[[], object]] = set()
        self._stop: StopError | None = None
        self._asking: Asking | None = None
        self._in_view: list[str] = []
        self._answer: Answer | None = None
        self._phone_lent = False

    @property
    def id(self) -> str:
        return self.recorder.record.id

    @property
    def status(self) -> Status:
        return self.recorder.record.status

    @property
    def ended(self) -> bool:
        return self.recorder.record.ended_at is not None

    @property
    def stopping(self) -> bool:
        return self._stop is not None

    def snapshot(self) -> Run:
        # A run that is seen to have ended has told its listeners, so the service has let go of it.
        with self._changed:
            return self.recorder.snapshot()

    def start(self) -> None:
        self._set_running("Starting.")

    def check(self) -> None:
        """Raises if the run must not act again."""
        if self._stop:
            raise self._stop
        if not self.phone.may_act():
            raise StopError(Reason(Cause.INTERRUPTED))

    def turn_to(self, request: Request) -> None:
        """Carry out another request in place of this one, of which no step has been done."""
        with self._changed:
            self.request = request
            self.recorder.turn_to(request)

    def finish(self, error: TapwiseError | None, screen: Screen | None = None, picture: bytes | None = None) -> None:
        with self._changed:
            self.recorder.finish(error, screen, picture)

    def stop(self, reason: Reason) -> None:
        """It takes effect before the next action."""
        with self._changed:
            self._stop = self._stop or StopError(reason)
            if self.status == "queued":
                self.finish(self._stop)
            self._changed.notify_all()

    def ask(self, asking: Asking, screen: Screen | None) -> Answer:
        """Blocks the run. The phone is let go meanwhile, so that its screen reader can speak the question."""
        self.phone.device.release()
        with self._changed:
            self.check()
            self.recorder.pose(asking.question(self.recorder.index or 0, self.question_timeout), screen)
            self._asking, self._answer = asking, None
            self._in_view = [thing.label for thing in app_objects(screen) if thing.touchable] if screen else []
            self._changed.wait_for(lambda: self._answer or self._stop, self.question_timeout)
            self._asking = None
            self._changed.wait_for(lambda: not self._phone_lent)
            self.check()
            if not self._answer:
                raise StopError(Reason(Cause.QUESTION_EXPIRED, detail=asking.message))
            return self._answer

    def answer(self, question_id: str, text: str, literal: bool = False) -> None:
        with self._changed:
            question = self.recorder.record.question
            if not self._asking or not question or question.id != question_id or self._stop:
                raise StaleQuestionError("That question is no longer open. Read the run for its current one.")
            if literal:
                answer = understand(self._asking, text, question.options, literal=True)
            else:
                answer = hear(self._asking, text, question.options, self._in_view)
            if not answer:
                raise BadAnswerError(f"That was not clear. {question.message} Answer with {_EXPECTED[question.kind]}.")
            self._set_running("Stopping." if answer == STOP else "Going on.")
            self._answer = answer
            if answer == STOP:
                self.stop(Reason(Cause.CANCELLED))

    @contextmanager
    def lending_phone(self) -> Iterator[bool]:
        """Whether another thread may read the phone, as in a question. An answer is taken, but the run waits."""
        with self._changed:
            self._changed.wait_for(lambda: not self._phone_lent)
            lent = self._phone_lent = bool(self._asking and not self._answer)
        try:
            yield lent
        finally:
            if lent:
                with self._changed:
                    self._phone_lent = False
                    self._changed.notify_all()

    def follow(self, after: int) -> Iterator[Event]:
        """The events as they come, until the run ends."""
        ended = False
        while not ended:
            with self._changed:
                while not (events := self.recorder.events(after)) and not self.ended:
                    self._changed.wait()
                ended = self.ended
            after += len(events)
            yield from events

    def add_listener(self, listener: Callable[[], object]) -> None:
        """It takes no lock, so an event loop may call it while the journal is being written."""
        self._listeners.add(listener)

    def remove_listener(self, listener: Callable[[], object]) -> None:
        self._listeners.discard(listener)

    def _set_running(self, message: str) -> None:
        with self._changed:
            self.check()
            self.recorder.set_running(message)

    def _announce(self) -> None:
        with self._changed:
            self._changed.notify_all()
            for listener in list(self._listeners):
                listener()

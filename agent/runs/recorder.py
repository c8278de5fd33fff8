"""The one place that changes a run's record: it masks the secrets, writes the journal and makes the events.

Its lock comes after the control's and before the journal's (see `agent.runs.control`). It never touches the phone.
"""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from agent.codes import Reason
from agent.errors import JournalError, StopError
from agent.runs.journal import Entry, Journal
from agent.runs.phone import Phone
from agent.runs.record import (
    Departure,
    Event,
    EventType,
    Outcome,
    PassedClause,
    Problem,
    Question,
    RankedObject,
    Run,
    RunAction,
    RunStep,
    Status,
    StepStatus,
)
from agent.runs.request import Request
from agent.safety.secrets import MASK, Secrets, masked_xml, planned_secrets
from agent.speech import describe_action, describe_reason, describe_step
from agent.steps.moves import Move
from emulator.errors import TapwiseError
from emulator.screen import Screen, screen_id
from models.step import Span, Step, words

_SPANS = ("verb", "target", "argument", "context", "option", "unless", "condition")
_DEPARTURE_FIELDS = ("target", "label", "heading")
_ENDINGS: dict[str, Status] = {"cancelled": "cancelled", "declined": "cancelled", "interrupted": "interrupted"}


class Recorder:
    """`on_event` is called after each write that made an event, with the recorder's lock released."""

    def __init__(self, request: Request, phone: Phone, journal: Journal, on_event: Callable[[], None]) -> None:
        self.record, self._secrets = queued(request, phone.device.name, phone.secrets)
        self.index: int | None = None
        """The step that what happens now is put down to."""
        self.journalled = False
        """Whether the journal has the run's end."""
        self._phone_secrets, self._journal, self._on_event = phone.secrets, journal, on_event
        self._quotes = request.quotes
        self._lock = threading.Lock()
        self._events: list[Event] = []
        self._stored: tuple[Screen | None, str] = (None, "")

    def snapshot(self) -> Run:
        with self._lock:
            record = self.record
            lists = {name: [part.model_copy() for part in getattr(record, name)] for name in ("steps", "actions")}
            return record.model_copy(update=lists | {"departures": list(record.departures)})

    def events(self, after: int) -> list[Event]:
        with self._lock:
            return self._events[after:]

    def masked_xml(self, screen: Screen) -> str:
        return masked_xml(screen, self._secrets, self._phone_secrets)

    def may_photograph(self, screen: Screen) -> bool:
        """A picture can't be masked, so none is taken once the phone may show a secret."""
        return not (self._secrets or self._phone_secrets or any(one.password and one.content for one in screen.nodes))

    def use_input(self, key: str) -> None:
        with self._lock:
            self.record.unused_inputs = [unused for unused in self.record.unused_inputs if unused != key]

    def keep_secret(self, value: str) -> None:
        """A value is about to be typed in secret. If that is news, what was stored of it is overwritten."""
        self._phone_secrets.add(value)
        with self._lock:
            self._stored = (None, "")
            added = [self._secrets.add(spelling) for spelling in self._quotes.spellings(value)]
            if any(added) and _mask_plan(self.record, self._secrets):
                self.record.name_itself()
                self.record.departures = list(map(self._mask_departure, self.record.departures))
                for action in self.record.actions:
                    self._mask_action(action).screenshot = None
                with self._transaction() as entry:
                    for event in self._events:
                        event.message = self._mask(event.message)
                        entry.event(event)
                    entry.rewrite_screens(lambda xml: masked_xml(Screen(xml), self._secrets))
                    entry.whole()
                self._journal.scrub()

    def set_running(self, message: str) -> None:
        with self._writing() as entry:
            self.record.status, self.record.question = "running", None
            entry.summary()
            self._tell(entry, "status", message)

    def begin_step(self, index: int, step: Step) -> None:
        self._set_step(index, "running", f"Step {index + 1}: {describe_step(step)}.")

    def complete_step(self, index: int) -> None:
        self._set_step(index, "done", f"Step {index + 1} is done.")

    def skip_step(self, index: int, reason: Reason) -> None:
        self._set_step(index, "skipped", describe_reason(reason), reason.cause.code)

    def depart(self, reason: Reason) -> None:
        assert self.index is not None
        fields = {name: getattr(reason, name) or None for name in _DEPARTURE_FIELDS}
        message = describe_reason(reason)
        departure = self._mask_departure(Departure(step=self.index, code=reason.cause.code, message=message, **fields))
        if not any((one.step, one.message) == (self.index, departure.message) for one in self.record.departures[-5:]):
            with self._writing() as entry:
                self.record.departures.append(departure)
                entry.item("departures", len(self.record.departures) - 1)
                self._tell(entry, "departure", message)

    def pose(self, question: Question, screen: Screen) -> None:
        with self._writing() as entry:
            self.record.status = "waiting"
            self.record.question = question.model_copy(
                update={
                    "message": self._mask(question.message),
                    "options": [self._mask(option) for option in question.options],
                    "screen": self._store(entry, screen),
                }
            )
            entry.summary()
            self._tell(entry, "question", question.message)

    def intend(self, move: Move, screen: Screen, picture: bytes | None) -> None:
        """Write the action down before it is sent. If that can't be done, it is not sent."""
        actions = self.record.actions
        count = len(actions)
        try:
            with self._writing(durable=True) as entry:
                actions.append(self._action(entry, move, screen))
                actions[-1].screenshot = entry.screenshot(picture) if picture else None
                entry.item("actions", count)
        except JournalError:
            del actions[count:]
            raise

    def guide(self, directions: str, move: Move, screen: Screen) -> None:
        with self._writing() as entry:
            self._tell(entry, "guide", directions, self._action(entry, move, screen))

    def retract(self) -> None:
        """The intended action was certainly not sent."""
        with self._writing() as entry:
            self.record.actions.pop()
            entry.drop_action(len(self.record.actions))

    def conclude(self, outcome: Outcome, screen: Screen, seconds: float) -> None:
        with self._writing() as entry:
            action = self.record.actions[-1]
            action.outcome, action.after, action.seconds = outcome, self._store(entry, screen), round(seconds, 4)
            entry.item("actions", len(self.record.actions) - 1)
            self._tell(entry, "action", describe_action(action), action)

    def finish(self, error: TapwiseError | None, screen: Screen | None = None) -> None:
        """The record ends even if the journal can't take it, so that the caller still learns why."""
        problem, message = None, "Done."
        if error:
            message = self._mask(str(error))
            nearest = list(map(self._mask, error.reason.nearest)) if isinstance(error, StopError) else []
            problem = Problem(code=error.code, step=self.index, message=message, nearest=nearest)
        with self._lock:
            if self.record.ended_at:
                return
            self.record.end(_ENDINGS.get(error.code, "failed") if error else "succeeded", problem)
            event = self._event("status", message)
            with suppress(JournalError):
                with self._journal.writing(self.record) as entry:
                    if problem and screen:
                        problem.screen = self._store(entry, screen)
                    entry.whole()
                    entry.event(event)
                self.journalled = True
        self._on_event()

    def _set_step(self, index: int, status: StepStatus, message: str, reason_code: str | None = None) -> None:
        with self._writing() as entry:
            self.index, step = index, self.record.steps[index]
            step.status, step.reason, step.reason_code = status, reason_code and self._mask(message), reason_code
            entry.item("steps", index)
            self._tell(entry, "step", message)

    @contextmanager
    def _writing(self, *, durable: bool = False) -> Iterator[Entry]:
        with self._lock:
            told = len(self._events)
            with self._transaction(durable=durable) as entry:
                yield entry
            has_news = len(self._events) > told
        if has_news:
            self._on_event()

    @contextmanager
    def _transaction(self, *, durable: bool = False) -> Iterator[Entry]:
        try:
            with self._journal.writing(self.record, durable=durable) as entry:
                yield entry
        except JournalError:
            self._stored = (None, "")
            raise

    def _tell(self, entry: Entry, kind: EventType, message: str, action: RunAction | None = None) -> None:
        entry.event(self._event(kind, message, action))

    def _event(self, kind: EventType, message: str, action: RunAction | None = None) -> Event:
        event = Event(
            id=len(self._events) + 1,
            type=kind,
            status=self.record.status,
            step=self.index,
            step_status=self.record.steps[self.index or 0].status if kind == "step" else None,
            message=self._mask(message),
            action=action,
            question=self.record.question,
        )
        self._events.append(event)
        return event

    def _action(self, entry: Entry, move: Move, screen: Screen) -> RunAction:
        assert self.index is not None
        action = RunAction(
            step=self.index,
            op=move.action.op,
            label=move.label,
            point=move.action.point,
            end=move.action.end,
            text=move.action.text,
            screen=self._store(entry, screen),
            bounds=move.object.bounds if move.object else None,
            aside=move.on_the_way,
            candidates=list(map(RankedObject.of, move.candidates)),
        )
        return self._mask_action(action)

    def _mask_action(self, action: RunAction) -> RunAction:
        action.label = action.label and self._mask(action.label)
        action.text = self._mask(action.text) if action.text and action.op == "TEXT" else action.text
        for candidate in action.candidates:
            candidate.label = self._mask(candidate.label)
        return action

    def _mask_departure(self, departure: Departure) -> Departure:
        texts = {name: getattr(departure, name) for name in ("message", *_DEPARTURE_FIELDS)}
        return departure.model_copy(update={name: self._mask(text) for name, text in texts.items() if text})

    def _store(self, entry: Entry, screen: Screen) -> str:
        if self._stored[0] is not screen:
            xml = self.masked_xml(screen)
            self._stored = (screen, screen_id(xml))
            entry.screen(self._stored[1], xml.encode())
        return self._stored[1]

    def _mask(self, text: str) -> str:
        return self._phone_secrets.mask(self._secrets.mask(text))


def queued(request: Request, device: str, *known: Secrets) -> tuple[Run, Secrets]:
    """The record that a run starts with, and its own secrets. They are masked in it, as are those that are known."""
    inputs, secrets = list({**request.inputs, **request.secrets}), planned_secrets(request)
    steps = [RunStep.of(step) for step in request.steps]
    record = Run(
        id=uuid.uuid4().hex[:16], device=device, instruction=request.instruction, steps=steps, unused_inputs=inputs
    )
    record.passed_over = list(map(PassedClause.of, request.passed_over))
    for some in (secrets, *known):
        _mask_plan(record, some)
    record.name_itself()
    return record, secrets


def _mask_plan(record: Run, secrets: Secrets) -> bool:
    """Whether the stored text or steps held a secret."""
    if not secrets:
        return False
    before = record.model_dump(include={"instruction", "steps"})
    source = record.instruction or ""
    record.instruction = record.instruction and secrets.mask(record.instruction)

    def mask(span: Span | None) -> Span | None:
        """A span may hold only a part of a secret, which its place in the text tells."""
        if not span:
            return None
        written, masked = source[span.start : span.end], (record.instruction or "")[span.start : span.end]
        text = secrets.mask(masked if written == span.text else span.text)
        return replace(span, text=MASK * len(text) if masked != written and text == span.text else text)

    for index, clause in enumerate(record.passed_over):
        masked = mask(Span(clause.text, clause.start, clause.end))
        record.passed_over[index] = clause.model_copy(update={"text": words(masked)})
    for step in record.steps:
        for name in _SPANS:
            setattr(step, name, mask(getattr(step, name)))
        step.readings = tuple(replace(reading, target=mask(reading.target)) for reading in step.readings)
    return before != record.model_dump(include={"instruction", "steps"})

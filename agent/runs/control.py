"""A run in progress: the one place that changes its record, masks its secrets and tells of its events."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from agent.errors import JournalError, StopError
from agent.runs.inputs import bind
from agent.runs.journal import INTERRUPTED, Entry, Journal
from agent.runs.phone import Phone
from agent.runs.record import (
    Departure,
    Event,
    EventType,
    Outcome,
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
from agent.safety.secrets import Secrets, masked_xml, planned_secrets
from agent.steps.move import Move
from agent.steps.speech import describe_action
from emulator.errors import TapwiseError
from emulator.screen import Screen, screen_id
from models.extractor.branches import order_of_doing
from models.step import Span

_SPANS = ("verb", "target", "argument", "context", "option", "unless")
_ENDINGS: dict[str, Status] = {"cancelled": "cancelled", "declined": "cancelled", "interrupted": "interrupted"}


class RunControl:
    def __init__(self, request: Request, phone: Phone, journal: Journal) -> None:
        self.request, self.phone, self._journal = request, phone, journal
        self.changed = threading.Condition()
        """Held while the record changes, and notified after."""
        self.stopping: StopError | None = None
        self.events: list[Event] = []
        self.listeners: set[Callable[[], object]] = set()
        self.index: int | None = None
        self.journalled = False
        """Whether the journal has its end."""
        self.sequence = order_of_doing(request.steps)
        self.inputs = {**request.inputs, **request.secrets}
        self.input_keys = bind(self.inputs, request.steps)
        self.record, self.secrets = queued(request, phone.device.name, phone.secrets)
        self._stored: tuple[Screen | None, str] = (None, "")

    def snapshot(self) -> Run:
        with self.changed:
            record = self.record
            lists = {name: [part.model_copy() for part in getattr(record, name)] for name in ("steps", "actions")}
            return record.model_copy(update=lists | {"departures": list(record.departures)})

    def stop(self, reason: StopError) -> None:
        """From any thread. It takes effect before the next action."""
        with self.changed:
            self.stopping = self.stopping or reason
            if self.record.status == "queued":
                self.finish(self.stopping)
            self.changed.notify_all()

    def check(self) -> None:
        if self.stopping:
            raise self.stopping
        if not self.phone.may_act():
            raise StopError("interrupted", INTERRUPTED)

    def use_input(self, key: str) -> None:
        with self.changed:
            self.record.unused_inputs = [unused for unused in self.record.unused_inputs if unused != key]

    def keep_secret(self, value: str) -> None:
        """A value is about to be typed in secret. If that is news, what was stored of it is overwritten."""
        self.phone.secrets.add(value)
        with self.changed:
            self._stored = (None, "")
            if self.secrets.add(value) and _mask_plan(self.record, self.secrets):
                self.record.name_itself()
                for action in self.record.actions:
                    self._mask_action(action).screenshot = None
                with self._writing() as entry:
                    for event in self.events:
                        event.message = self._mask(event.message)
                        entry.event(event)
                    entry.rewrite_screens(lambda xml: masked_xml(Screen(xml), self.secrets))
                    entry.whole()
                self._journal.scrub()

    def set_status(self, status: Status, message: str) -> None:
        with self._writing() as entry:
            self.check()
            self.record.status, self.record.question = status, None
            entry.summary()
            self._tell(entry, "status", message)

    def set_step(self, index: int, status: StepStatus, message: str) -> None:
        with self._writing() as entry:
            self.index, step = index, self.record.steps[index]
            step.status, step.reason = status, self._mask(message) if status == "skipped" else None
            entry.item("steps", index)
            self._tell(entry, "step", message)

    def depart(self, code: str, message: str) -> None:
        assert self.index is not None
        departure = Departure(step=self.index, code=code, message=self._mask(message))
        if departure not in self.record.departures[-5:]:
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

    def photograph(self, screen: Screen) -> bytes | None:
        """A picture can't be masked, so none is taken once the phone may show a secret."""
        hides = self.secrets or self.phone.secrets or any(node.password and node.content for node in screen.nodes)
        return self.phone.device.screenshot() if self.request.screenshots and not hides else None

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
            nearest = list(map(self._mask, error.nearest)) if isinstance(error, StopError) else []
            problem = Problem(code=error.code, step=self.index, message=message, nearest=nearest)
        with self.changed:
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
            self._notify()

    @contextmanager
    def _writing(self, *, durable: bool = False) -> Iterator[Entry]:
        with self.changed:
            told = len(self.events)
            try:
                with self._journal.writing(self.record, durable=durable) as entry:
                    yield entry
            except JournalError:
                self._stored = (None, "")
                raise
            if len(self.events) > told:
                self._notify()

    def _notify(self) -> None:
        self.changed.notify_all()
        for listener in list(self.listeners):
            listener()

    def _tell(self, entry: Entry, kind: EventType, message: str, action: RunAction | None = None) -> None:
        entry.event(self._event(kind, message, action))

    def _event(self, kind: EventType, message: str, action: RunAction | None = None) -> Event:
        event = Event(
            id=len(self.events) + 1,
            type=kind,
            status=self.record.status,
            step=self.index,
            step_status=self.record.steps[self.index or 0].status if kind == "step" else None,
            message=self._mask(message),
            action=action,
            question=self.record.question,
        )
        self.events.append(event)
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
            aside=move.aside,
            candidates=list(map(RankedObject.of, move.candidates)),
        )
        return self._mask_action(action)

    def _mask_action(self, action: RunAction) -> RunAction:
        action.label = action.label and self._mask(action.label)
        action.text = self._mask(action.text) if action.text and action.op == "TEXT" else action.text
        for candidate in action.candidates:
            candidate.label = self._mask(candidate.label)
        return action

    def _store(self, entry: Entry, screen: Screen) -> str:
        if self._stored[0] is not screen:
            xml = masked_xml(screen, self.secrets, self.phone.secrets)
            self._stored = (screen, screen_id(xml))
            entry.screen(self._stored[1], xml.encode())
        return self._stored[1]

    def _mask(self, text: str) -> str:
        return self.phone.secrets.mask(self.secrets.mask(text))


def queued(request: Request, device: str, *known: Secrets) -> tuple[Run, Secrets]:
    """The record that a run starts with, and its own secrets. They are masked in it, as are those that are known."""
    inputs, secrets = list({**request.inputs, **request.secrets}), planned_secrets(request)
    steps = [RunStep.of(step) for step in request.steps]
    record = Run(
        id=uuid.uuid4().hex[:16], device=device, instruction=request.instruction, steps=steps, unused_inputs=inputs
    )
    for some in (secrets, *known):
        _mask_plan(record, some)
    record.name_itself()
    return record, secrets


def _mask_plan(record: Run, secrets: Secrets) -> bool:
    """Whether the stored text or steps held a secret."""
    if not secrets:
        return False
    before = record.model_dump(include={"instruction", "steps"})
    record.instruction = record.instruction and secrets.mask(record.instruction)
    for step in record.steps:
        for name in _SPANS:
            span: Span | None = getattr(step, name)
            if span:
                text = record.instruction[span.start : span.end] if record.instruction else span.text
                setattr(step, name, replace(span, text=secrets.mask(text)))
    return before != record.model_dump(include={"instruction", "steps"})

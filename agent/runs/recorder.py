"""The one place that changes a run's record: it masks the secrets, writes the journal and makes the events.

Its lock comes after the control's and before the journal's (see `agent.runs.control`). It never touches the phone.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from agent.codes import Reason
from agent.errors import JournalError, StopError
from agent.runs.journal import Entry, Journal
from agent.runs.phone import Phone
from agent.runs.queued import queued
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
    Status,
    StepStatus,
)
from agent.runs.request import Request
from agent.safety.secrets.records import DEPARTURE_FIELDS, mask_action, mask_departure, mask_question
from agent.safety.secrets.screens import Sight
from agent.speech import describe_action, describe_lasting, describe_reason, describe_step, quoted
from agent.steps.moves import Move
from emulator.errors import TapwiseError
from emulator.screen import Screen, screen_id
from models.english.guards.secrets import names_secret
from models.step import Step

_ENDINGS: dict[str, Status] = {"cancelled": "cancelled", "declined": "cancelled", "interrupted": "interrupted"}


class Recorder:
    """`on_event` is called after each write that made an event, with the recorder's lock released."""

    def __init__(self, request: Request, phone: Phone, journal: Journal, on_event: Callable[[], None]) -> None:
        phone.secrets.recall(journal, phone.device.name)
        self.record, self._secrets = queued(request, phone.device.name, phone.secrets)
        self._secrets.share()
        self.index: int | None = None
        """The step that what happens now is put down to."""
        self.journalled = False
        """Whether the journal has the run's end."""
        self._phone_secrets, self._journal, self._on_event = phone.secrets, journal, on_event
        self._wants_pictures = request.screenshots
        self._lock = threading.Lock()
        self._events: list[Event] = []
        self._seen: tuple[Screen, Sight] | None = None
        self._stored: tuple[Sight | None, str] = (None, "")
        self._plan_outdated = False
        """A text that was held back has proved plain. The plan is rewritten when the run next stops."""

    def snapshot(self) -> Run:
        with self._lock:
            record = self.record
            lists = {name: [part.model_copy() for part in getattr(record, name)] for name in ("steps", "actions")}
            return record.model_copy(update=lists | {"departures": list(record.departures)})

    def events(self, after: int) -> list[Event]:
        with self._lock:
            return self._events[after:]

    def masked_xml(self, screen: Screen) -> str:
        with self._lock:
            return self._see(screen).xml

    def notice(self, screen: Screen | None) -> None:
        """Before anything is told of a screen, the secrets on it must be known."""
        if screen:
            with self._lock:
                self._see(screen)

    def last_seen(self) -> Screen | None:
        """Masked. Any thread may ask."""
        with self._lock:
            seen = self._seen
        return Screen(seen[1].xml, seen[0].home) if seen else None

    def may_photograph(self, screen: Screen) -> bool:
        """A picture can't be masked, so none is taken of a screen that may show a secret."""
        with self._lock:
            return not self._see(screen).may_show_secret

    def is_secret(self, value: str) -> bool:
        with self._lock:
            return self._secrets.is_known(value)

    def use_input(self, key: str) -> None:
        with self._lock:
            self.record.unused_inputs = [unused for unused in self.record.unused_inputs if unused != key]

    def keep_secret(self, value: str) -> None:
        """A value is about to be typed in secret. If that is news, what was stored of it is overwritten."""
        with self._lock:
            self._keep(value)

    def set_running(self, message: str) -> None:
        with self._writing() as entry:
            self.record.status, self.record.question = "running", None
            entry.summary()
            self._tell(entry, "status", message)

    def turn_to(self, request: Request) -> None:
        """Its text and steps take the place of the run's. What was done on the way stays, under the first step."""
        with self._writing() as entry:
            record, self._secrets = queued(request, self.record.device, self._phone_secrets)
            self._secrets.share()
            self.record.steps, self.record.given, self.index, self._seen = record.steps, record.given, None, None
            self._secrets.write_plan(self.record)
            entry.whole()

    def begin_step(self, index: int, step: Step) -> None:
        self._set_step(index, "running", f"Step {index + 1}: {describe_step(step)}.")

    def complete_step(self, index: int) -> None:
        self._set_step(index, "done", f"Step {index + 1} is done.")

    def skip_step(self, index: int, reason: Reason, screen: Screen | None = None) -> None:
        self.notice(screen)
        self._set_step(index, "skipped", describe_reason(reason), reason.cause.code)

    def depart(self, reason: Reason, screen: Screen | None = None) -> None:
        assert self.index is not None
        self.notice(screen)
        fields = {name: getattr(reason, name) or None for name in DEPARTURE_FIELDS}
        message = describe_reason(reason)
        departure = mask_departure(
            self._secrets, Departure(step=self.index, code=reason.cause.code, message=message, **fields)
        )
        if not any((one.step, one.message) == (self.index, departure.message) for one in self.record.departures[-5:]):
            with self._writing() as entry:
                self.record.departures.append(departure)
                entry.item("departures", len(self.record.departures) - 1)
                self._tell(entry, "departure", message)

    def pose(self, question: Question, screen: Screen | None) -> None:
        self.notice(screen)
        with self._writing() as entry:
            self.record.status = "waiting"
            self.record.question = mask_question(
                self._secrets, question.model_copy(update={"screen": screen and self._store(entry, screen)})
            )
            if self._renew_plan():
                entry.whole()
            entry.summary()
            self._tell(entry, "question", question.message)

    def intend(self, move: Move, screen: Screen, picture: bytes | None) -> None:
        """Write the action down before it is sent. If that can't be done, it is not sent."""
        actions = self.record.actions
        count = len(actions)
        self._prepare(move, screen)
        withheld = self._wants_pictures and not self.may_photograph(screen)
        try:
            with self._writing(durable=True) as entry:
                actions.append(self._action(entry, move, screen))
                actions[-1].screenshot = entry.screenshot(picture) if picture and not withheld else None
                actions[-1].screenshot_withheld = withheld
                entry.item("actions", count)
        except JournalError:
            del actions[count:]
            raise

    def keep_output(self, name: str, value: str, screen: Screen) -> None:
        """A value under the name of a secret is one."""
        self.notice(screen)
        with self._lock:
            if names_secret(name):
                self._keep(value)
            self.record.outputs = self.record.outputs | {name: self._secrets.mask_label(value)}

    def keep_screenshot(self, name: str, screen: Screen, picture: bytes) -> None:
        """It is listed among the actions, so that a secret which is learnt later takes it away like any other."""
        with self._writing() as entry:
            assert self.index is not None
            stored = self._store(entry, screen)
            action = RunAction(
                step=self.index, op="SCREENSHOT", label=name, point=None, end=None, text=None, screen=stored,
                outcome="unchanged", after=stored, screenshot=entry.screenshot(picture), bounds=None, aside=True,
                candidates=[],
            )  # fmt: skip
            self.record.actions.append(mask_action(self._secrets, action))
            entry.item("actions", len(self.record.actions) - 1)
            self._tell(entry, "action", describe_action(action), action)

    def guide(self, directions: str, move: Move, screen: Screen) -> None:
        self._prepare(move, screen)
        with self._writing() as entry:
            action = self._action(entry, move, screen)
            if action.op == "TEXT" and move.action.text and action.text:
                directions = directions.replace(quoted(move.action.text, 1000), quoted(action.text, 1000))
            self._tell(entry, "guide", directions, action)

    def retract(self) -> None:
        """The intended action was certainly not sent."""
        with self._writing() as entry:
            self.record.actions.pop()
            entry.drop_action(len(self.record.actions))

    def conclude(self, outcome: Outcome, screen: Screen, seconds: float) -> None:
        self.notice(screen)
        with self._writing() as entry:
            action = self.record.actions[-1]
            action.outcome, action.after, action.seconds = outcome, self._store(entry, screen), round(seconds, 4)
            entry.item("actions", len(self.record.actions) - 1)
            self._tell(entry, "action", describe_action(action), action)

    def finish(self, error: TapwiseError | None, screen: Screen | None = None, picture: bytes | None = None) -> None:
        """The record ends even if the journal can't take it, so that the caller still learns why."""
        problem, message = None, "Done."
        with suppress(JournalError):
            self.notice(screen)
        if error:
            message = self._mask(str(error))
            nearest = list(map(self._secrets.mask_label, error.reason.nearest)) if isinstance(error, StopError) else []
            problem = Problem(code=error.code, step=self.index, message=message, nearest=nearest)
        with self._lock:
            if self.record.ended_at:
                return
            self._renew_plan()
            self.record.end(_ENDINGS.get(error.code, "failed") if error else "succeeded", problem)
            event = self._event("status", message + describe_lasting([one.message for one in self.record.not_undone]))
            with suppress(JournalError):
                with self._journal.writing(self.record) as entry:
                    self.record.screen = self._store(entry, screen) if screen else None
                    if problem:
                        problem.screen = self.record.screen
                        problem.screenshot = entry.screenshot(picture) if picture else None
                    entry.whole()
                    entry.event(event)
                self.journalled = True
        self._on_event()

    def _prepare(self, move: Move, screen: Screen) -> None:
        """Whatever skill types a text, it is judged here by the field that will get it."""
        self.notice(screen)
        with self._lock:
            if self.index is not None and self._secrets.learn_keys(self.index, screen):
                self._mask_anew()
        if move.action.op == "TEXT" and (text := move.action.text) and self.index is not None:
            with self._lock:
                if self._secrets.is_secret(text, self.index, screen):
                    self._keep(text)
                    self._phone_secrets.save()
                elif self._secrets.release(self.index):
                    self._seen, self._plan_outdated = None, True

    def _see(self, screen: Screen) -> Sight:
        if self._seen and self._seen[0] is screen:
            return self._seen[1]
        sight = self._secrets.see(screen)
        self._phone_secrets.save()
        if sight.learnt:
            self._mask_anew()
        self._seen = (screen, sight)
        return sight

    def _keep(self, value: str) -> None:
        if self._secrets.keep(value, self.index):
            self._seen = None
            self._mask_anew()

    def _renew_plan(self) -> bool:
        outdated, self._plan_outdated = self._plan_outdated, False
        if outdated:
            self._secrets.write_plan(self.record)
        return outdated

    def _mask_anew(self) -> None:
        """Overwrite what was stored of a secret before it was known to be one."""
        record = self.record
        before = [one.model_dump_json() for one in (record, *self._events)]
        self._secrets.write_plan(record)
        record.departures = [mask_departure(self._secrets, one) for one in record.departures]
        record.outputs = {name: self._secrets.mask_label(value) for name, value in record.outputs.items()}
        for step in record.steps:
            step.reason = step.reason and self._mask(step.reason)
        for action in (*record.actions, *(event.action for event in self._events if event.action)):
            mask_action(self._secrets, action)
        for event in self._events:
            event.message = self._mask(event.message)
            event.question = event.question and mask_question(self._secrets, event.question)
        with self._transaction() as entry:
            rewritten = entry.rewrite_screens(self._secrets.mask_stored)
            for action in record.actions:
                if action.screenshot and action.screen in rewritten:
                    entry.drop_screenshot(action.screenshot)
                    action.screenshot, action.screenshot_withheld = None, True
            if not rewritten and before == [one.model_dump_json() for one in (record, *self._events)]:
                return
            record.remasked += 1
            for event in self._events:
                entry.event(event)
            entry.whole()
        self._journal.scrub()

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
        return mask_action(self._secrets, action)

    def _store(self, entry: Entry, screen: Screen) -> str:
        sight = self._seen[1] if self._seen and self._seen[0] is screen else self._secrets.see(screen)
        if self._stored[0] is not sight:
            self._stored = (sight, screen_id(sight.xml))
            entry.screen(self._stored[1], sight.xml.encode())
        return self._stored[1]

    def _mask(self, text: str) -> str:
        return self._secrets.mask(text)

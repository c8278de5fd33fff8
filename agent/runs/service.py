"""All that the ways in can ask for: plans, runs, answers and their records."""

import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress

from agent.codes import Cause, Reason
from agent.errors import (
    DeviceNeededError,
    JournalError,
    RunActiveError,
    ShuttingDownError,
    StaleQuestionError,
)
from agent.library.library import Library
from agent.runs.admission import check_steps
from agent.runs.control import RunControl
from agent.runs.front_ends import FrontEnds
from agent.runs.journal import Journal
from agent.runs.outline import Outline, outline_of
from agent.runs.phone import Phone
from agent.runs.questions import QUESTION_TIMEOUT
from agent.runs.queues import DeviceQueue
from agent.runs.record import DeviceState, Event, Run, RunSummary, Status, now
from agent.runs.request import Request
from agent.safety.repeats import Repeats
from agent.steps.loop import carry_out
from emulator.device import Resets
from emulator.errors import NoDeviceError, UnknownDeviceError
from emulator.remote import Message, RemoteDevice
from models.grounder.grounder import Grounder
from models.policy.policy import Policy

NO_DEVICE = (
    "No device is connected. Plug in a phone with USB debugging on, give --device HOST:PORT, "
    "or try the virtual phone with --device demo. `tapwise doctor` tells more."
)


class Service:
    """`discover` returns the phones that are connected now. It is asked when a run names none that is known."""

    def __init__(
        self,
        grounder: Grounder,
        journal: Journal,
        discover: Callable[[], Iterable[Phone]],
        question_timeout: float = QUESTION_TIMEOUT,
        policy: Policy | None = None,
    ) -> None:
        self.grounder, self.journal, self.policy = grounder, journal, policy
        self.library = Library(grounder.names, journal.folder)
        self._front_ends = FrontEnds()
        self._repeats = Repeats()
        self._discover, self._question_timeout = discover, question_timeout
        self._queues: dict[str, DeviceQueue] = {}
        self._runs: dict[str, RunControl] = {}
        self._lock = threading.RLock()
        self._closing = False

    def queues(self) -> dict[str, DeviceQueue]:
        """Those of the phones that are connected."""
        discovered = list(self._discover())
        with self._lock:
            phones = {phone.device.name: phone for phone in (*discovered, *self._front_ends.phones())}
            for name in phones.keys() - self._queues.keys():
                self._queues[name] = DeviceQueue(phones[name], self.journal, self._carry_out)
            return {name: self._queues[name] for name in phones}

    def connect_front_end(self, name: str, send: Callable[[Message], object]) -> RemoteDevice:
        taken = self.queues()
        with self._lock:
            device = self._front_ends.connect(name, send, taken)
            for gone in self._front_ends.long_gone():
                if gone not in self._queues or self._queues[gone].idle:
                    self._front_ends.forget(gone)
                    self._queues.pop(gone, None)
            return device

    def devices(self) -> list[DeviceState]:
        return [
            DeviceState(
                id=name,
                run=run.id if (run := queue.current) else None,
                queued=len(queue),
                demo=isinstance(queue.phone.device, Resets),
            )
            for name, queue in self.queues().items()
        ]

    def reset(self, device: str) -> None:
        self._queue_for(device).reset()

    def submit(
        self, request: Request, device: str | None = None, key: str | None = None, accepted: RunSummary | None = None
    ) -> str:
        """Queue a run and return its id, or the id of the run that has this idempotency key already.

        A run that a fleet's front service has `accepted` keeps the id and the start that it was given there.
        """
        check_steps(request)
        if request.labels:
            raise UnknownDeviceError("Only the phones of a fleet have labels. Leave them out, and name a device.")
        if first := self._repeated(request, device, key):
            return first
        queue = self._queue_for(device)
        run = RunControl(request, queue.phone, self.journal, self._question_timeout)
        record = run.recorder.record
        if accepted:
            record.id, record.created_at, run.relayed = accepted.id, accepted.created_at, True
        elif key:
            self._repeats.remember(record, request)
        record.policy, record.confirm = self.policy.name if self.policy else "skills", request.confirm
        with self._lock:
            if self._closing:
                raise ShuttingDownError("tapwise is shutting down. Send the run again once it is back.")
            if first := self._repeated(request, device, key):
                return first
            queue.check_room()
            if request.at_once and not accepted:
                queue.check_free()
            self.journal.add(record, key)
            self._track(run)
            queue.put(run)
        return run.id

    def run(self, run_id: str) -> Run:
        if live := self._runs.get(run_id):
            return live.snapshot()
        run = self.journal.run(run_id)
        if run.ended_at:
            return run
        self.journal.recover()
        return self.journal.run(run_id)

    def live_status(self, run_id: str) -> Status | None:
        """That of a run in this process, without waiting on anything."""
        return run.status if (run := self._runs.get(run_id)) else None

    def follow(self, run_id: str, after: int = 0) -> Iterator[Event]:
        """The events of a run in this process as they come, until it ends."""
        run = self._runs.get(run_id)
        yield from run.follow(after) if run else self.journal.events(run_id, after)

    def await_end(self, run_id: str) -> None:
        """Of a run in this process. It does not read the journal, so it can't fail."""
        if run := self._runs.get(run_id):
            deque(run.follow(0), maxlen=0)

    def relayed_runs(self) -> dict[str, int]:
        """The last event of each run that is kept for a front service. The journal may lack some, or have failed."""
        told = {run.id: len(run.recorder.events(0)) for run in list(self._runs.values()) if run.relayed}
        with suppress(JournalError):
            return self.journal.relayed_runs() | told
        return told

    def was_remasked(self, run_id: str) -> bool:
        """Whether a live run has overwritten something that it had told."""
        return bool((run := self._runs.get(run_id)) and run.recorder.record.remasked)

    def forget_relayed(self, run_ids: Collection[str]) -> None:
        """Delete those of these runs that have ended, even if the journal could not take their end at the time."""
        for run in filter(None, map(self._runs.get, run_ids)):
            if run.ended:
                with self.journal.writing(run.snapshot()) as entry:
                    entry.summary()
                self._runs.pop(run.id, None)
        self.journal.delete_ended(run_ids)

    def events(self, run_id: str, after: int) -> list[Event]:
        run = self._runs.get(run_id)
        return run.recorder.events(after) if run else self.journal.events(run_id, after)

    @contextmanager
    def listening(self, run_id: str, listener: Callable[[], object]) -> Iterator[None]:
        """The listener is called on the run's thread after each event. Runs of other processes call nobody."""
        if run := self._runs.get(run_id):
            run.add_listener(listener)
        try:
            yield
        finally:
            if run:
                run.remove_listener(listener)

    def answer(self, run_id: str, question_id: str, text: str, literal: bool = False) -> None:
        if run := self._own_run(run_id):
            return run.answer(question_id, text, literal)
        raise StaleQuestionError("That run has ended, so it has no open question.")

    def cancel(self, run_id: str) -> None:
        if run := self._own_run(run_id):
            run.stop(Reason(Cause.CANCELLED))

    def look(self, device: str | None = None) -> Outline:
        """What the phone shows now, with its known secrets masked. Nothing is touched or stored."""
        glimpse, run = self._queue_for(device).look()
        return outline_of(glimpse, self.grounder, run)

    def apps(self, device: str | None = None) -> Collection[str]:
        return self._queue_for(device).phone.device.apps()

    def interrupt(self) -> None:
        """Take no more runs, and end each before its next action."""
        with self._lock:
            self._closing = True
        for run in list(self._runs.values()):
            run.stop(Reason(Cause.INTERRUPTED))

    def close(self) -> None:
        self.interrupt()
        for queue in list(self._queues.values()):
            queue.close()
        self.journal.close()

    def _carry_out(self, run: RunControl) -> None:
        carry_out(run, self.grounder, self.policy)

    def _own_run(self, run_id: str) -> RunControl | None:
        run = self._runs.get(run_id)
        if not run and not self.run(run_id).ended_at:
            raise RunActiveError("That run belongs to another tapwise process. Answer or cancel it there.")
        return run

    def _track(self, run: RunControl) -> None:
        """Keep the run at hand until the journal has its end, and stop it when its time is up."""
        timeout = run.request.timeout or 0
        spent = (now() - run.recorder.record.created_at).total_seconds()
        timer = threading.Timer(timeout - spent, run.stop, [Reason(Cause.TIMEOUT, seconds=timeout)])
        timer.daemon = True

        def forget() -> None:
            if run.ended:
                timer.cancel()
                if run.recorder.journalled:
                    self._runs.pop(run.id, None)

        self._runs[run.id] = run
        run.add_listener(forget)
        if timeout:
            timer.start()

    def _queue_for(self, device: str | None) -> DeviceQueue:
        if device and (known := self._queues.get(device)) is not None:
            return known
        queues = self.queues()
        if device in queues or (not device and len(queues) == 1):
            return queues[device or next(iter(queues))]
        if not queues and not device:
            raise NoDeviceError(NO_DEVICE)
        names = f"Set device to one of: {', '.join(queues)}." if queues else NO_DEVICE
        if device:
            raise UnknownDeviceError(f"There is no device named {device!r}. {names}")
        raise DeviceNeededError(f"Several devices are connected. {names}")

    def _repeated(self, request: Request, device: str | None, key: str | None) -> str | None:
        run_id = self.journal.run_with_key(key) if key else None
        if run_id:
            self._repeats.check(self.run(run_id), request, device)
        return run_id

"""All that the ways in can ask for: plans, runs, answers and their records."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from agent.errors import (
    DeviceNeededError,
    KeyReusedError,
    NoStepsError,
    RunActiveError,
    ShuttingDownError,
    StaleQuestionError,
    StopError,
    TooManyStepsError,
)
from agent.runs.control import RunControl
from agent.runs.front_ends import FrontEnds
from agent.runs.journal import INTERRUPTED, Journal
from agent.runs.phone import Phone
from agent.runs.questions import QUESTION_TIMEOUT, Person
from agent.runs.queues import DeviceQueue, Job
from agent.runs.record import DeviceState, Event, Run, RunSummary, Status, now
from agent.runs.request import MAX_STEPS, Request
from agent.safety.secrets import MASK
from agent.steps.loop import Loop
from emulator.errors import NoDeviceError, UnknownDeviceError
from emulator.screen import Screen
from models.grounder.grounder import Grounder
from models.policy.policy import Policy
from models.step import words

CANCELLED = "The run was cancelled."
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
        self.front_ends = FrontEnds()
        self._discover, self._question_timeout = discover, question_timeout
        self._queues: dict[str, DeviceQueue] = {}
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()
        self._closing = False

    def queues(self) -> dict[str, DeviceQueue]:
        """Those of the phones that are connected."""
        phones = {phone.device.name: phone for phone in (*self._discover(), *self.front_ends.phones())}
        with self._lock:
            for name in phones.keys() - self._queues.keys():
                self._queues[name] = DeviceQueue(phones[name], self._carry_out)
            return {name: self._queues[name] for name in phones}

    def devices(self) -> list[DeviceState]:
        return [
            DeviceState(id=name, run=job.run.record.id if (job := queue.current) else None, queued=len(queue))
            for name, queue in self.queues().items()
        ]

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
        run = RunControl(request, queue.phone, self.journal)
        if accepted:
            run.record.id, run.record.created_at = accepted.id, accepted.created_at
        run.record.policy = self.policy.name if self.policy else "skills"
        job = Job(run, Person(run, self._question_timeout))
        with self._lock:
            if self._closing:
                raise ShuttingDownError("tapwise is shutting down. Send the run again once it is back.")
            if first := self._repeated(request, device, key):
                return first
            queue.check_room()
            self.journal.add(run.record, key)
            self._track(job)
            queue.put(job)
        return run.record.id

    def run(self, run_id: str) -> Run:
        if job := self._jobs.get(run_id):
            return job.run.snapshot()
        run = self.journal.run(run_id)
        if run.ended_at:
            return run
        self.journal.recover()
        return self.journal.run(run_id)

    def live_status(self, run_id: str) -> Status | None:
        """That of a run in this process, without waiting on anything."""
        return job.run.record.status if (job := self._jobs.get(run_id)) else None

    def follow(self, run_id: str, after: int = 0) -> Iterator[Event]:
        """The events of a run in this process as they come, until it ends."""
        while job := self._jobs.get(run_id):
            run = job.run
            with run.changed:
                while len(run.events) == after and not run.record.ended_at:
                    run.changed.wait()
                events, ended = run.events[after:], run.record.ended_at
            after += len(events)
            yield from events
            if ended:
                return
        yield from self.journal.events(run_id, after)

    def events(self, run_id: str, after: int) -> list[Event]:
        if job := self._jobs.get(run_id):
            with job.run.changed:
                return job.run.events[after:]
        return self.journal.events(run_id, after)

    @contextmanager
    def listening(self, run_id: str, listener: Callable[[], object]) -> Iterator[None]:
        """The listener is called on the run's thread after each event. Runs of other processes call nobody."""
        listeners = job.run.listeners if (job := self._jobs.get(run_id)) else set()
        listeners.add(listener)
        try:
            yield
        finally:
            listeners.discard(listener)

    def answer(self, run_id: str, question_id: str, text: str) -> None:
        if job := self._own_job(run_id):
            return job.person.answer(question_id, text)
        raise StaleQuestionError("That run has ended, so it has no open question.")

    def cancel(self, run_id: str) -> None:
        if job := self._own_job(run_id):
            job.run.stop(StopError("cancelled", CANCELLED))

    def look(self, device: str | None = None) -> Screen:
        """What the phone shows now, with its known secrets masked. Nothing is touched or stored."""
        return self._queue_for(device).look()

    def interrupt(self) -> None:
        """Take no more runs, and end each before its next action."""
        with self._lock:
            self._closing = True
        for job in list(self._jobs.values()):
            job.run.stop(StopError("interrupted", INTERRUPTED))

    def close(self) -> None:
        self.interrupt()
        for queue in self._queues.values():
            queue.close()
        self.journal.close()

    def _carry_out(self, job: Job) -> None:
        Loop(job.run, job.person, self.grounder, self.policy).carry_out()

    def _own_job(self, run_id: str) -> Job | None:
        job = self._jobs.get(run_id)
        if not job and not self.run(run_id).ended_at:
            raise RunActiveError("That run belongs to another tapwise process. Answer or cancel it there.")
        return job

    def _track(self, job: Job) -> None:
        """Keep the run at hand until the journal has its end, and stop it when its time is up."""
        run, timeout = job.run, job.run.request.timeout or 0
        spent = (now() - run.record.created_at).total_seconds()
        timer = threading.Timer(timeout - spent, run.stop, [out_of_time(timeout)])
        timer.daemon = True

        def forget() -> None:
            if run.record.ended_at:
                timer.cancel()
                if run.journalled:
                    self._jobs.pop(run.record.id, None)

        self._jobs[run.record.id] = job
        run.listeners.add(forget)
        if timeout:
            timer.start()

    def _queue_for(self, device: str | None) -> DeviceQueue:
        if device and device in self._queues:
            return self._queues[device]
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
            check_repeat(self.run(run_id), request, device)
        return run_id


def check_steps(request: Request) -> None:
    if not request.steps:
        raise NoStepsError('The text has no steps. Write what to do, as in "Open Settings. Tap Display."')
    if len(request.steps) > MAX_STEPS:
        raise TooManyStepsError(f"A run may have at most {MAX_STEPS} steps. Split the text.")


def check_repeat(first: Run, request: Request, device: str | None) -> None:
    """Refuses a request that is not the one for which its idempotency key was first used."""
    stored, asked = (
        "\n".join(f"{step.kind} {words(step.target)} {words(step.argument)}" for step in steps)
        for steps in (first.steps, request.steps)
    )
    same = len(stored) == len(asked) and all(old in (new, MASK) for old, new in zip(stored, asked, strict=True))
    if not same or device not in (None, first.device):
        raise KeyReusedError("That Idempotency-Key belongs to a run with other steps. Use a new key for each run.")


def out_of_time(seconds: float) -> StopError:
    return StopError("timeout", f"The run took longer than its limit of {seconds:g} seconds.")

"""One phone's runs, one at a time, and never while another process drives that phone."""

import hashlib
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from agent.errors import QueueFullError, RunActiveError, ShuttingDownError, StopError, unforeseen
from agent.runs.control import RunControl
from agent.runs.phone import Phone
from agent.runs.questions import Person
from agent.safety.secrets import Secrets, masked_xml
from agent.steps.settle import Watcher
from emulator.errors import TapwiseError
from emulator.screen import Screen

MAX_QUEUE = 100
LINGER = 2.0
"""How long an idle phone is kept. Letting go brings its screen reader back; taking hold again costs a second."""
LOOK_PATIENCE = LINGER + 1
"""How long a look waits for another process to let go of the phone."""


@dataclass(frozen=True, slots=True)
class Job:
    run: RunControl
    person: Person


class DeviceQueue:
    def __init__(self, phone: Phone, carry_out: Callable[[Job], None]) -> None:
        self.phone = phone
        self.current: Job | None = None
        self._carry_out = carry_out
        self._jobs: deque[Job] = deque()
        self._looks: deque[Future[Screen]] = deque()
        self._arrival = threading.Condition()
        self._closing = False
        self._claim: FileLock | None = None
        self._worker = threading.Thread(target=self._work, name=f"runs on {phone.device.name}", daemon=True)
        self._worker.start()

    def __len__(self) -> int:
        with self._arrival:
            return sum(not job.run.record.ended_at for job in self._jobs)

    def check_room(self) -> None:
        if len(self) >= MAX_QUEUE:
            raise QueueFullError(
                f"{MAX_QUEUE} runs are queued for this device already. Try again when some have ended."
            )

    def put(self, job: Job) -> None:
        with self._arrival:
            self._jobs = deque([*(other for other in self._jobs if not other.run.record.ended_at), job])
            self._arrival.notify()

    def look(self) -> Screen:
        """The settled screen, masked. It is read between runs, or while one waits for an answer."""
        sight: Future[Screen] = Future()
        with self._arrival:
            if self._closing:
                raise ShuttingDownError("tapwise is shutting down.")
            run = self.current.run if self.current and not self.current.run.record.ended_at else None
            if not run:
                self._looks.append(sight)
                self._arrival.notify()
        if not run:
            return sight.result()
        # While this is held, no answer can set the run going again.
        with run.changed:
            if run.record.status != "waiting":
                raise RunActiveError("A run is driving the phone. Read the screen once it has ended or asks.")
            try:
                return self._read_screen(run.secrets)
            finally:
                self.phone.device.release()

    def close(self) -> None:
        """Returns once the runs in hand have ended and the phone is let go."""
        with self._arrival:
            self._closing = True
            self._arrival.notify()
        self._worker.join()

    def _work(self) -> None:
        while job := self._next():
            if isinstance(job, Future):
                self._serve_look(job)
            else:
                self._serve_run(job)
        self._let_go()

    def _serve_run(self, job: Job) -> None:
        try:
            if self._take_phone(lambda: job.run.stopping):
                self._carry_out(job)
        except Exception as error:
            job.run.finish(error if isinstance(error, TapwiseError) else unforeseen(error))
        self.current = None

    def _serve_look(self, sight: Future[Screen]) -> None:
        deadline = time.monotonic() + LOOK_PATIENCE
        try:
            self._take_phone(lambda: time.monotonic() > deadline)
            if not self._claim:
                raise StopError("device_busy", "Another tapwise process is driving this phone. Try again later.")
            sight.set_result(self._read_screen())
        except Exception as error:
            sight.set_exception(error)

    def _read_screen(self, *secrets: Secrets) -> Screen:
        watcher = Watcher(self.phone.device, self.phone.clock)
        watcher.settle()
        return Screen(masked_xml(watcher.screen, self.phone.secrets, *secrets))

    def _next(self) -> Job | Future[Screen] | None:
        with self._arrival:
            busy = self._arrival.wait_for(lambda: self._looks or self._jobs or self._closing, LINGER)
        if not busy:
            self._let_go()
        with self._arrival:
            self._arrival.wait_for(lambda: self._looks or self._jobs or self._closing)
            if self._looks:
                return self._looks.popleft()
            self.current = self._jobs.popleft() if self._jobs else None
            return self.current

    def _take_phone(self, given_up: Callable[[], object]) -> bool:
        """Waits for as long as another process has the phone. False if the caller gives up meanwhile."""
        if not self._claim and not given_up():
            name = hashlib.sha256(self.phone.device.identity().encode()).hexdigest()[:16]
            claim = FileLock(Path(tempfile.gettempdir()) / f"tapwise-phone-{name}.lock", mode=0o666)
            while not self._claim and not given_up():
                try:
                    claim.acquire(timeout=0.1)
                    self._claim = claim
                except Timeout:
                    continue
                except OSError as error:
                    raise StopError("device_busy", f"The lock on this phone can't be taken: {error}.") from error
        return not given_up()

    def _let_go(self) -> None:
        if self._claim:
            self.phone.device.release()
            self._claim.release()
            self._claim = None

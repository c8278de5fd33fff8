"""One phone's runs, one at a time, and never while another process drives that phone."""

import hashlib
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from agent.errors import QueueFullError, StopError
from agent.live import LiveRun
from agent.person import Person
from agent.phone import Phone
from emulator.errors import TapwiseError

MAX_QUEUE = 100
LINGER = 2.0
"""How long an idle phone is kept. Letting go brings its screen reader back; taking hold again costs a second."""


@dataclass(frozen=True, slots=True)
class Job:
    run: LiveRun
    person: Person


class DeviceQueue:
    def __init__(self, phone: Phone, carry_out: Callable[[Job], None]) -> None:
        self.phone = phone
        self.current: Job | None = None
        self._carry_out = carry_out
        self._jobs: deque[Job] = deque()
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

    def close(self) -> None:
        """Returns once the runs in hand have ended and the phone is let go."""
        with self._arrival:
            self._closing = True
            self._arrival.notify()
        self._worker.join()

    def _work(self) -> None:
        while job := self._next():
            try:
                if self._take_phone(job.run):
                    self._carry_out(job)
            except TapwiseError as error:
                job.run.finish(error)
            self.current = None
        self._let_go()

    def _next(self) -> Job | None:
        with self._arrival:
            busy = self._arrival.wait_for(lambda: self._jobs or self._closing, LINGER)
        if not busy:
            self._let_go()
        with self._arrival:
            self._arrival.wait_for(lambda: self._jobs or self._closing)
            self.current = self._jobs.popleft() if self._jobs else None
            return self.current

    def _take_phone(self, run: LiveRun) -> bool:
        """The run stays queued for as long as another process has the phone. False if it is stopped meanwhile."""
        if not self._claim and not run.stopping:
            name = hashlib.sha256(self.phone.device.identity().encode()).hexdigest()[:16]
            claim = FileLock(Path(tempfile.gettempdir()) / f"tapwise-phone-{name}.lock", mode=0o666)
            while not self._claim and not run.stopping:
                try:
                    claim.acquire(timeout=0.1)
                    self._claim = claim
                except Timeout:
                    continue
                except OSError as error:
                    raise StopError("device_busy", f"The lock on this phone can't be taken: {error}.") from error
        return not run.stopping

    def _let_go(self) -> None:
        if self._claim:
            self.phone.device.release()
            self._claim.release()
            self._claim = None

"""One phone's runs, one at a time, and never while another process drives that phone."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

from agent.codes import Cause, Reason
from agent.errors import (
    NoDemoError,
    PhoneInUseError,
    QueueFullError,
    RunActiveError,
    ShuttingDownError,
    StopError,
    unforeseen,
)
from agent.runs.control import RunControl
from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.safety.phone_lock import PhoneLock
from agent.safety.secrets import masked_xml
from agent.steps.settle import SLOWEST_POLL, Watcher
from emulator.device import Resets
from emulator.errors import DeviceUnavailableError, TapwiseError
from emulator.remote import RemoteDevice
from emulator.screen import Screen
from models.icons.sights import Glimpse, wordless_places

MAX_QUEUE = 100
LINGER = 2.0
"""How long an idle phone is kept. Letting go brings its screen reader back; taking hold again costs a second."""
LOOK_PATIENCE = LINGER + 1
"""How long a look waits for another process to let go of the phone."""


class DeviceQueue:
    """Its thread lives only while there is work, so that an idle or departed phone costs none."""

    def __init__(self, phone: Phone, journal: Journal, carry_out: Callable[[RunControl], None]) -> None:
        self.phone = phone
        self.current: RunControl | None = None
        self._journal, self._carry_out = journal, carry_out
        self._runs: deque[RunControl] = deque()
        self._look: Future[Glimpse | None] | None = None
        self._arrival = threading.Condition()
        self._closing = self._recalled = False
        self._claim: PhoneLock | None = None
        self._worker: threading.Thread | None = None

    def __len__(self) -> int:
        with self._arrival:
            return sum(not run.ended for run in self._runs)

    @property
    def idle(self) -> bool:
        with self._arrival:
            return not (self.current or self._runs or self._look)

    def check_room(self) -> None:
        if len(self) >= MAX_QUEUE:
            raise QueueFullError(
                f"{MAX_QUEUE} runs are queued for this device already. Try again when some have ended."
            )

    def check_free(self) -> None:
        with self._arrival:
            if len(self) or (self.current and not self.current.ended):
                raise PhoneInUseError

    def reset(self) -> None:
        """Under the lock, so that no run starts meanwhile. A demo phone is in this process, and resets at once."""
        if not isinstance(device := self.phone.device, Resets):
            raise NoDemoError
        with self._arrival:
            self.check_free()
            device.reset()

    def put(self, run: RunControl) -> None:
        with self._arrival:
            self._runs = deque([*(other for other in self._runs if not other.ended), run])
            self._wake_worker()

    def look(self) -> tuple[Glimpse | None, str | None]:
        """The masked screen, or None if it is off; and the run whose last sight it is, if one is driving the phone."""
        if isinstance(device := self.phone.device, RemoteDevice) and not device.connected:
            raise DeviceUnavailableError(f"The front end {device.name} has gone. Connect it again.")
        deadline = time.monotonic() + LOOK_PATIENCE
        while isinstance(holder := self._ask_to_look(), RunControl):
            with holder.lending_phone() as lent:
                if lent:
                    return self._glimpse(holder.recorder.masked_xml), None
            if seen := holder.recorder.last_seen():
                return Glimpse(seen, lambda: None), holder.id
            if time.monotonic() > deadline:
                raise RunActiveError("A run has the phone, and has not seen its screen yet. Try again in a moment.")
            time.sleep(SLOWEST_POLL)
        return holder.result(), None

    def close(self) -> None:
        """Returns once the runs in hand have ended and the phone is let go."""
        with self._arrival:
            self._closing, worker = True, self._worker
            self._arrival.notify()
        if worker:
            worker.join()

    def _ask_to_look(self) -> RunControl | Future[Glimpse | None]:
        """The run that has the phone, or else the next look, which all who are waiting for one share."""
        with self._arrival:
            if self._closing:
                raise ShuttingDownError("tapwise is shutting down.")
            if self.current and not self.current.ended:
                return self.current
            self._look = self._look or Future()
            self._wake_worker()
            return self._look

    def _wake_worker(self) -> None:
        if not self._worker or not self._worker.is_alive():
            self._worker = threading.Thread(target=self._work, name=f"runs on {self.phone.device.name}", daemon=True)
            self._worker.start()
        self._arrival.notify()

    def _work(self) -> None:
        while True:
            while work := self._next():
                if isinstance(work, Future):
                    self._serve_look(work)
                else:
                    self._serve_run(work)
            self._let_go()
            with self._arrival:
                # Work may have come while the phone was being let go.
                if not self._look and not self._runs:
                    self._worker = None
                    return

    def _serve_run(self, run: RunControl) -> None:
        try:
            if self._take_phone(lambda: run.stopping):
                self._carry_out(run)
        except Exception as error:
            run.finish(error if isinstance(error, TapwiseError) else unforeseen(error))
        self.current = None

    def _serve_look(self, sight: Future[Glimpse | None]) -> None:
        deadline = time.monotonic() + LOOK_PATIENCE
        try:
            self._take_phone(lambda: time.monotonic() > deadline)
            if not self._claim:
                raise StopError(Reason(Cause.DEVICE_BUSY))
            sight.set_result(self._glimpse(lambda screen: masked_xml(screen, self.phone.secrets)))
        except Exception as error:
            sight.set_exception(error)

    def _glimpse(self, masked: Callable[[Screen], str]) -> Glimpse | None:
        """The phone is let go at once, so that its screen reader can speak what was seen."""
        watcher = Watcher(self.phone.device, self.phone.clock)
        try:
            if not self.phone.device.is_awake():
                return None
            watcher.settle()
            picture = watcher.photograph() if wordless_places(watcher.screen) else None
        finally:
            self.phone.device.release()
        return Glimpse(Screen(masked(watcher.screen), watcher.screen.home), lambda: picture)

    def _next(self) -> RunControl | Future[Glimpse | None] | None:
        """None once nothing has come for a while."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._look or self._runs or self._closing, LINGER)
            if look := self._look:
                self._look = None
                return look
            self.current = self._runs.popleft() if self._runs else None
            return self.current

    def _take_phone(self, given_up: Callable[[], object]) -> bool:
        """Waits for as long as another process has the phone. False if the caller gives up meanwhile."""
        if not self._claim and not given_up():
            claim = PhoneLock(self.phone.device.identity())
            while not self._claim and not given_up():
                if claim.take():
                    self._claim = claim
        if self._claim and not self._recalled:
            # Another process may have had the phone, perhaps under another address.
            for name in (self._claim.name, self.phone.device.name):
                self.phone.secrets.recall(self._journal, name)
            self._recalled = True
        return not given_up()

    def _let_go(self) -> None:
        if self._claim:
            try:
                self.phone.device.release()
            finally:
                self._claim.release()
                self._claim, self._recalled = None, False

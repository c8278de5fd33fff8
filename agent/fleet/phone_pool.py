"""Which of a worker's phones are free."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress

from agent.errors import unforeseen
from agent.runs.phone import Phone
from emulator.errors import TapwiseError

PATIENCE = 10.0
"""Seconds that a dispatch for any phone is held here while none is free, before it goes back to Temporal."""
_RECHECK = 5.0
_FRESH = 1.0
"""Seconds for which a phone's answer holds."""


class PhonePool:
    def __init__(self, phones: Mapping[str, Phone]) -> None:
        self.phones = phones
        self.offline: dict[str, asyncio.Task[None]] = {}
        """The phones that did not answer, each with the task that waits for its return."""
        self._free = list(phones)
        self._changed = asyncio.Condition()
        self._probes: dict[str, tuple[float, asyncio.Task[bool]]] = {}

    @asynccontextmanager
    async def lend(self, name: str | None) -> AsyncIterator[Phone | None]:
        """That phone once it is free. With no name, any that is free in time and answers, or None."""
        if not (taken := await self._take(name)):
            yield None
            return
        try:
            if name is not None or await asyncio.shield(self._probe(taken)):
                yield self.phones[taken]
            else:
                self.offline[taken] = asyncio.create_task(self._await_return(taken))
                yield None
        finally:
            # Asked now, it has answered by the time that Temporal sends the next dispatch.
            self._probe(taken)
            self._free.append(taken)
            await self._notify()

    async def _take(self, name: str | None) -> str | None:
        def choice() -> str | None:
            return next((one for one in self._free if (one == name if name else one not in self.offline)), None)

        with suppress(TimeoutError):
            async with asyncio.timeout(None if name else PATIENCE), self._changed:
                taken = await self._changed.wait_for(choice)
                assert taken
                self._free.remove(taken)
                return taken
        return None

    def _probe(self, name: str) -> asyncio.Task[bool]:
        asked, probe = self._probes.get(name, (0.0, None))
        if not probe or (probe.done() and time.monotonic() - asked > _FRESH):
            probe = asyncio.create_task(self._answers(name))
            self._probes[name] = time.monotonic(), probe
        return probe

    async def _answers(self, name: str) -> bool:
        try:
            await asyncio.to_thread(self.phones[name].device.identity)
        except TapwiseError:
            return False
        except Exception as error:
            unforeseen(error)
            return False
        return True

    async def _await_return(self, name: str) -> None:
        while not await self._probe(name):
            await asyncio.sleep(_RECHECK)
        del self.offline[name]
        await self._notify()

    async def _notify(self) -> None:
        async with self._changed:
            self._changed.notify_all()

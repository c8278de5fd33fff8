"""The workers of a fleet and their phones: Temporal knows their addresses, and each tells what it has."""

import asyncio
import logging
import threading
import time
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from contextlib import contextmanager

from cachetools import TTLCache, cached
from pydantic import TypeAdapter

from agent.errors import DeviceNeededError, unforeseen
from agent.fleet.calls import WorkerClient
from agent.fleet.encryption import VARIABLE
from agent.fleet.messages import Route, Stock, route, shared_routes
from agent.fleet.temporal import Temporal
from agent.runs.record import DeviceState
from emulator.errors import NoDeviceError, TapwiseError, UnknownDeviceError

GRACE = 60.0
"""Seconds for which queued dispatches wait when no phone that could take them is left."""
NO_WORKER = f"No worker answers. Start `tapwise worker` beside the phones, with the same --temporal and {VARIABLE}."
PHONES_GONE = "No phone that could take this is left in the fleet. Nothing was touched."
_ROLL_CALL = 2.0
_INDEX_LAG = 1.0
"""Seconds that Temporal may take to list a worker which has announced itself."""
_QUIET = 60.0
"""Seconds for which the same error is not logged again, as a round may come several times a second."""
_STOCK = TypeAdapter(Stock)


class Workers:
    def __init__(self, temporal: Temporal, client: WorkerClient) -> None:
        self._temporal, self._client = temporal, client
        self.stocks: dict[str, Stock] = {}
        """By address, of the workers that answered when they were last asked."""
        self._unserved: dict[str, float] = {}

    async def refresh(self) -> None:
        await asyncio.gather(*map(self._ask, await self._temporal.workers()))

    async def watch(self, pause: float, then: Callable[[str, Stock], Awaitable[None]] | None = None) -> None:
        """Ask each worker again and again, each at its own pace, so that one that hangs delays no other."""

        async def follow(worker: str) -> None:
            while stock := await self._ask(worker):
                if then:
                    await then(worker, stock)
                await asyncio.sleep(pause)

        following: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            while True:
                following = {worker: task for worker, task in following.items() if not task.done()}
                with carrying_on():
                    for worker in await self._temporal.workers() - following.keys():
                        following[worker] = group.create_task(follow(worker))
                await asyncio.sleep(_ROLL_CALL)

    def devices(self) -> list[DeviceState]:
        return [one for worker in sorted(self.stocks) for one in self.stocks[worker].devices]

    def holder(self, run_id: str) -> str | None:
        return next((worker for worker, stock in self.stocks.items() if run_id in stock.runs), None)

    def keeper(self, device: str) -> str:
        """The worker that has a phone which `route` has just found."""
        return next(worker for worker, stock in self.stocks.items() if any(one.id == device for one in stock.devices))

    async def route(self, device: str | None, labels: Mapping[str, str]) -> Route:
        """Refuses what no phone could take. A worker that has only just started counts too."""
        if not self.matching(device, labels):
            await self.refresh()
        if not self.matching(device, labels):
            await asyncio.sleep(_INDEX_LAG)
            await self.refresh()
        matching = self.matching(device, labels)
        if not self.stocks:
            raise NoDeviceError(NO_WORKER)
        if not matching:
            wanted = [f"is named {device!r}"] * bool(device) + [f"has {key}={value}" for key, value in labels.items()]
            raise UnknownDeviceError(f"No phone {' and '.join(wanted)}. GET /devices lists names and labels.")
        if device and len(matching) > 1:
            raise DeviceNeededError(f"Several workers have a phone named {device!r}. Add labels that tell them apart.")
        return route(device, matching[0].labels if device else labels)

    def deserted(self, queues: Collection[str]) -> set[str]:
        """Those of the queues that have had no phone for longer than the grace, counted from when they were asked."""
        ways: set[Route] = set()
        for stock in self.stocks.values():
            ways.update(route(one.id, stock.labels) for one in stock.devices)
            ways.update(shared_routes(stock.labels) if len(stock.offline) < len(stock.devices) else ())
        unserved, now = set(queues) - set(map(self._temporal.cipher.name, ways)), time.monotonic()
        self._unserved = {queue: self._unserved.get(queue, now) for queue in unserved}
        return {queue for queue, since in self._unserved.items() if now - since > GRACE}

    def matching(self, device: str | None, labels: Mapping[str, str]) -> list[DeviceState]:
        stocks = (stock for stock in self.stocks.values() if labels.items() <= stock.labels.items())
        return [one for stock in stocks for one in stock.devices if device in (None, one.id)]

    async def _ask(self, worker: str) -> Stock | None:
        with carrying_on():
            self.stocks[worker] = await self._client.call(worker, "stock", _STOCK)
            return self.stocks[worker]
        self.stocks.pop(worker, None)
        return None


@contextmanager
def carrying_on() -> Iterator[None]:
    """Whatever can't be done now is tried again in the next round."""
    try:
        yield
    except TapwiseError as error:
        _log(error.code, str(error))
    except Exception as error:
        unforeseen(error)


@cached(TTLCache(1000, _QUIET), lock=threading.Lock())
def _log(code: str, message: str) -> None:
    logging.getLogger("tapwise").warning("%s: %s", code, message)

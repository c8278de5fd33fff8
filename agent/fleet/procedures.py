"""Spreads the procedures of a check over a fleet's phones."""

import asyncio
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

from anyio.from_thread import start_blocking_portal
from pydantic import TypeAdapter

from agent.articles.checking import unchecked
from agent.articles.procedures import Procedure
from agent.articles.results import Checked
from agent.articles.terms import Terms
from agent.codes import Cause, Reason
from agent.errors import FleetError, StopError
from agent.fleet.calls import NOTHING, WorkerClient
from agent.fleet.encryption import Cipher
from agent.fleet.messages import Assignment, Trial, Verdict
from agent.fleet.temporal import Temporal
from agent.fleet.workers import GRACE, PHONES_GONE, Workers, carrying_on
from agent.fleet.workflow import Dispatch
from agent.runs.record import RunSummary
from emulator.errors import NoDeviceError, TapwiseError

T = TypeVar("T")

_ASK_EVERY = 1.0
_LAST_CALLS = 10
_AHEAD = 2
"""Dispatches in Temporal for each phone: enough that none idles, and few to run on if this process is killed."""
_VERDICT = TypeAdapter[Verdict | None](Verdict | None)


class FleetChecker:
    """The device, and the labels in the settings, choose the phones."""

    def __init__(self, address: str, cipher: Cipher, device: str | None, terms: Terms) -> None:
        self._address, self._cipher, self._device = address, cipher, device
        self._terms, self._settings, self._id = terms, terms.settings, uuid.uuid4().hex
        self.unused_inputs = {*self._settings.inputs, *self._settings.secrets}

    def check(self, procedures: Sequence[Procedure]) -> Generator[Checked, None, None]:
        """In the order of the procedures. Closing it early cancels the rest."""
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(self._trying(procedures)) as trials:
            for trial in trials:
                yield portal.call(asyncio.wait_for, trial, None)

    @asynccontextmanager
    async def _trying(self, procedures: Sequence[Procedure]) -> AsyncIterator[list[asyncio.Task[Checked]]]:
        temporal, labels = await Temporal.connect(self._address, self._cipher), self._settings.labels
        async with aclosing(WorkerClient(self._cipher)) as client:
            workers = Workers(temporal, client)
            route = await workers.route(self._device, labels)
            room = asyncio.Semaphore(_AHEAD * len(workers.matching(self._device, labels)))

            async def attempt(procedure: Procedure) -> Checked:
                try:
                    dispatch = temporal.dispatch(self._assignment(procedure), route)
                    await _see_through(dispatch, temporal, workers)
                    verdict = await _verdict(dispatch, workers, client)
                except TapwiseError as error:
                    result = unchecked(procedure, self._settings, error)
                    result.took_risk = self._terms.wanted.risks and not isinstance(error, NoDeviceError)
                    return result
                self.unused_inputs &= verdict.unused_inputs
                return verdict.result

            async def in_turn(procedure: Procedure) -> Checked:
                async with room:
                    attempts = [await attempt(procedure)]
                    while self._terms.retries.allow(attempts):
                        attempts.append(await attempt(procedure))
                return self._terms.retries.outcome(attempts)

            trials = [asyncio.create_task(in_turn(procedure)) for procedure in procedures]
            tasks = [*trials, asyncio.create_task(workers.watch(_ASK_EVERY))]
            try:
                yield trials
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

    def _assignment(self, procedure: Procedure) -> Assignment:
        return Assignment(
            accepted=RunSummary(id=uuid.uuid4().hex, device=self._device or ""),
            request=self._settings,
            trial=Trial(check=self._id, procedure=procedure, setup=self._terms.setup, wanted=self._terms.wanted),
        )


async def _see_through(dispatch: Dispatch, temporal: Temporal, workers: Workers) -> None:
    """Returns once a phone has had the dispatch."""
    if workers.deserted([dispatch.queue]):
        raise NoDeviceError(PHONES_GONE)
    try:
        await _patiently(partial(temporal.start, dispatch))
        while (ending := await _patiently(partial(temporal.ending, dispatch.id))) == "open":
            if workers.deserted([dispatch.queue]):
                await _patiently(partial(temporal.withdraw, dispatch.id, "no_device"))
            await asyncio.sleep(_ASK_EVERY)
    except asyncio.CancelledError:
        with suppress(FleetError):
            await temporal.withdraw(dispatch.id, "cancelled")
        raise
    if ending in ("no_device", "timeout"):
        raise NoDeviceError(PHONES_GONE)


async def _patiently(call: Callable[[], Awaitable[T]]) -> T:
    """Sits out a short outage of Temporal."""
    deadline = time.monotonic() + GRACE
    while time.monotonic() < deadline:
        with suppress(FleetError):
            return await call()
        await asyncio.sleep(_ASK_EVERY)
    return await call()


async def _verdict(dispatch: Dispatch, workers: Workers, client: WorkerClient) -> Verdict:
    """The worker keeps it until told that it has arrived, so a lost reply costs only another call."""
    for _ in range(_LAST_CALLS):
        for worker in [worker for worker, stock in workers.stocks.items() if dispatch.id in stock.verdicts]:
            verdict = None
            with carrying_on():
                verdict = await client.call(worker, "verdict", _VERDICT, dispatch.id)
                await client.call(worker, "forget verdict", NOTHING, dispatch.id)
            if verdict:
                return verdict
        await asyncio.sleep(_ASK_EVERY)
    raise StopError(Reason(Cause.WORKER_LOST))

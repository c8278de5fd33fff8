"""Keeps the mirror up to date: from the workers, and from Temporal for the runs that end without one."""

import asyncio
import time
from collections.abc import Mapping
from datetime import timedelta

from pydantic import TypeAdapter

from agent.codes import Cause, Reason
from agent.errors import UnknownRunError
from agent.fleet.calls import NOTHING, WorkerClient
from agent.fleet.messages import News, Stock
from agent.fleet.run_mirror import WORKER_LOST, RunMirror
from agent.fleet.temporal import Temporal
from agent.fleet.workers import GRACE, PHONES_GONE, Workers, carrying_on
from agent.runs.record import Run, Status, now
from agent.speech import describe_reason

LOST = describe_reason(Reason(Cause.WORKER_LOST))
_ASK_EVERY = 0.4
_SWEEP_EVERY = 1.0
_BATCH = 50
_START_WINDOW = timedelta(seconds=60)
_LAST_WORD = 5.0
"""Seconds that a worker gets to come forward with a run that Temporal has given up."""
_UNTOUCHED: dict[str, tuple[Status, str]] = {
    "cancelled": ("cancelled", describe_reason(Reason(Cause.CANCELLED))),
    "timeout": ("failed", "The run's time was up before a phone was free. Nothing was touched."),
    "no_device": ("failed", PHONES_GONE),
}
_NEWS = TypeAdapter(list[News])


class Follower:
    def __init__(self, mirror: RunMirror, temporal: Temporal, workers: Workers, client: WorkerClient) -> None:
        self._mirror, self._temporal, self._workers, self._client = mirror, temporal, workers, client
        self._missed: dict[str, float] = {}

    async def follow(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._workers.watch(_ASK_EVERY, self._take_over))
            while True:
                started = time.monotonic()
                with carrying_on():
                    await self._sweep()
                # A long queue takes a while to list, and must not keep Temporal busy with that.
                await asyncio.sleep(max(_SWEEP_EVERY, min(20 * (time.monotonic() - started), 30)))

    async def pull(self, worker: str, seen: Mapping[str, int], *, whole: bool = False) -> None:
        for news in await self._client.call(worker, "news", _NEWS, seen, whole):
            if news.after and self._mirror.is_outdated(news):
                await self.pull(worker, {news.id: 0}, whole=True)
            else:
                self._mirror.copy(news)

    async def _take_over(self, worker: str, stock: Stock) -> None:
        """Copy what is new, and have the worker delete the runs whose end is here. Another front's are left alone."""
        mirror = self._mirror
        with carrying_on():
            runs = ((run_id, mirror.open.get(run_id), count) for run_id, count in stock.runs.items())
            if behind := [(run_id, run.seen) for run_id, run, count in runs if run and count > run.seen]:
                await self.pull(worker, dict(behind[:_BATCH]))
        with carrying_on():
            closed = [run_id for run_id in stock.runs if mirror.issued(run_id) and run_id not in mirror.open]
            if spare := [run_id for run_id in closed[:_BATCH] if await self._has_all(worker, run_id)]:
                await self._client.call(worker, "forget", NOTHING, spare)

    async def _has_all(self, worker: str, run_id: str) -> bool:
        """Whether the mirror needs no more of a closed run. Of one whose worker was lost, it fetches the rest."""
        try:
            error = self._mirror.run(run_id).error
        except UnknownRunError:
            return True
        if error and error.code == WORKER_LOST:
            (news,) = await self._client.call(worker, "news", _NEWS, {run_id: 0}, True)
            if not (news.record and news.record.ended_at):
                return False
            self._mirror.complete(news)
        return True

    async def _sweep(self) -> None:
        ours = list(self._mirror.open)
        dispatches = await self._temporal.open_dispatches() if ours else {}
        deserted = self._workers.deserted({dispatches[run_id] for run_id in ours if run_id in dispatches})
        self._missed = {run_id: since for run_id, since in self._missed.items() if run_id in self._mirror.open}
        for run_id in ours:
            with carrying_on():
                await self._look_after(run_id, dispatches.get(run_id), deserted)

    async def _look_after(self, run_id: str, queue: str | None, deserted: set[str]) -> None:
        """`queue` is None for a run that Temporal does not list as open."""
        if not (run := self._mirror.open.get(run_id)):
            return
        worker = self._workers.holder(run_id)
        if queue is not None:
            run.queue = queue
            self._missed.pop(run_id, None)
            if not worker and queue in deserted:
                await self._temporal.withdraw(run_id, "no_device")
        elif not worker:
            await self.settle(run_id)
        elif self._silence(run_id) > GRACE and await self._temporal.ending(run_id) != "open":
            # Its worker answers, yet has not told of its end. This is its last chance to.
            with carrying_on():
                await self.pull(worker, {run_id: run.seen}, whole=True)
            self._mirror.give_up(run_id, "interrupted", WORKER_LOST, LOST)

    def _silence(self, run_id: str) -> float:
        return time.monotonic() - self._missed.setdefault(run_id, time.monotonic())

    async def settle(self, run_id: str) -> None:
        """End a run that no worker has, if it has ended in Temporal."""
        ending = await self._temporal.ending(run_id)
        if not (run := self._mirror.open.get(run_id)):
            return
        if ending in _UNTOUCHED:
            status, message = _UNTOUCHED[ending]
            self._mirror.give_up(run_id, status, ending, message)
        elif ending != "open" and (ending != "unknown" or not may_yet_start(run.record)):
            patience = GRACE if ending == "done" else _LAST_WORD
            if self._silence(run_id) > patience and not self._workers.holder(run_id):
                self._mirror.give_up(run_id, "interrupted", WORKER_LOST, LOST)


def may_yet_start(run: Run) -> bool:
    """A run that Temporal did not confirm can be started for a while, by a repeat of its request."""
    return run.status == "queued" and now() - run.created_at < _START_WINDOW

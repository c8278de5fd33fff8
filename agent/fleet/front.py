"""The front service of a fleet: it takes runs as one host's service does, and hands them to Temporal."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path

from anyio.from_thread import BlockingPortal, start_blocking_portal
from platformdirs import user_data_path
from pydantic import TypeAdapter

from agent.errors import FleetError, NoDemoError, PhoneInUseError, QueueFullError, ShuttingDownError, StaleQuestionError
from agent.fleet.calls import NOTHING, WorkerClient
from agent.fleet.encryption import Cipher
from agent.fleet.following import Follower, may_yet_start
from agent.fleet.messages import Assignment
from agent.fleet.run_mirror import RunMirror
from agent.fleet.temporal import Temporal
from agent.fleet.workers import Workers
from agent.library.library import Library
from agent.runs.admission import check_steps
from agent.runs.outline import Outline
from agent.runs.queued import queued
from agent.runs.queues import MAX_QUEUE
from agent.runs.record import DeviceState, Event, Run, Status
from agent.runs.request import Request
from agent.safety.repeats import Repeats
from emulator.errors import TapwiseError
from models.grounder.grounder import Grounder

_PACKAGES = TypeAdapter(list[str])
_OUTLINE = TypeAdapter(Outline)


class Front:
    """Its methods are called on any thread. All that they change is changed on the portal's."""

    def __init__(self, grounder: Grounder, journal: RunMirror, temporal: Temporal, portal: BlockingPortal) -> None:
        self.grounder, self.journal, self._temporal, self._portal = grounder, journal, temporal, portal
        self.library = Library(grounder.names, journal.folder)
        self._client = WorkerClient(temporal.cipher)
        self._workers = Workers(temporal, self._client)
        self._follower = Follower(journal, temporal, self._workers, self._client)
        self._repeats, self._closing = Repeats(), False

    def devices(self) -> list[DeviceState]:
        def states() -> list[DeviceState]:
            records = (run.record for run in self.journal.open.values())
            waiting = Counter(record.device for record in records if record.status == "queued")
            return [one.model_copy(update={"queued": waiting[one.id]}) for one in self._workers.devices()]

        return self._portal.call(states)

    def look(self, device: str) -> Outline:
        return self._portal.call(self._look, device)

    def apps(self, device: str) -> list[str]:
        return self._portal.call(self._apps, device)

    def reset(self, device: str) -> None:
        raise NoDemoError

    def submit(self, request: Request, device: str | None = None, key: str | None = None) -> str:
        check_steps(request)
        if self._closing:
            raise ShuttingDownError("The front service is shutting down. Send the run again once it is back.")
        return self._portal.call(self._submit, request, queued(request, device or "")[0], key)

    def run(self, run_id: str) -> Run:
        if self.live_status(run_id) == "running":
            with suppress(TapwiseError):
                self._portal.call(self._refresh, run_id)
        return self.journal.run(run_id)

    def live_status(self, run_id: str) -> Status | None:
        if self._closing:
            raise ShuttingDownError(f"The front service is shutting down. Read the run {run_id} once it is back.")
        return run.record.status if (run := self.journal.open.get(run_id)) else None

    def events(self, run_id: str, after: int) -> list[Event]:
        return self.journal.events(run_id, after)

    @contextmanager
    def listening(self, run_id: str, listener: Callable[[], object]) -> Iterator[None]:
        listeners = run.listeners if (run := self.journal.open.get(run_id)) else set()
        listeners.add(listener)
        try:
            yield
        finally:
            listeners.discard(listener)

    def answer(self, run_id: str, question_id: str, text: str, literal: bool = False) -> None:
        if self.journal.run(run_id).status != "waiting":
            raise StaleQuestionError("That run has no open question. Read the run for its status.")
        self._portal.call(self._tell_holder, "answer", run_id, question_id, text, literal)

    def cancel(self, run_id: str) -> None:
        if not self.journal.run(run_id).ended_at:
            self._portal.call(self._cancel, run_id)

    def interrupt(self) -> None:
        """Take no more runs, and send away those who wait for one. The runs themselves go on."""
        self._closing = True

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        async with aclosing(self._client):
            await self._workers.refresh()
            task = asyncio.create_task(self._follower.follow())
            yield
            task.cancel()
            await asyncio.wait([task])

    async def _look(self, device: str) -> Outline:
        await self._workers.route(device, {})
        return await self._client.call(self._workers.keeper(device), "look", _OUTLINE, device)

    async def _apps(self, device: str) -> list[str]:
        await self._workers.route(device, {})
        return await self._client.call(self._workers.keeper(device), "apps", _PACKAGES, device)

    async def _submit(self, request: Request, record: Run, key: str | None) -> str:
        """The mirror has a run before Temporal does, so that no phone acts on one that nobody knows of."""
        device = record.device or None
        first = self._first(request, device, key)
        if first and not may_yet_start(first):
            return first.id
        route = await self._workers.route(device, request.labels)
        # The first request may not have got its run into Temporal, so a repeat starts it too.
        first = self._first(request, device, key)
        record.id, record.confirm = self.journal.new_id(), request.confirm
        dispatch = self._temporal.dispatch(Assignment(accepted=first or record, request=request), route)
        if not first:
            if request.at_once and any(run.record.device == device for run in self.journal.open.values()):
                raise PhoneInUseError
            self._check_room(dispatch.queue, len(self._workers.matching(device, request.labels)))
            if key:
                self._repeats.remember(record, request)
            self.journal.admit(record, key, dispatch.queue)
        try:
            await self._temporal.start(dispatch)
        except FleetError as error:
            raise FleetError(
                f"Temporal did not confirm the run {dispatch.id}, which may still start. Send the request again with "
                f"the same Idempotency-Key, or read that run. {error}"
            ) from error
        return dispatch.id

    def _first(self, request: Request, device: str | None, key: str | None) -> Run | None:
        if not (run_id := key and self.journal.run_with_key(key)):
            return None
        self._repeats.check(first := self.journal.run(run_id), request, device)
        return first

    def _check_room(self, queue: str, phones: int) -> None:
        if sum(run.queue == queue for run in self.journal.open.values()) >= (MAX_QUEUE + 1) * phones:
            raise QueueFullError(f"{MAX_QUEUE} runs a phone are queued already. Try again when some have ended.")

    async def _cancel(self, run_id: str) -> None:
        """Its worker stops at once. Without one in reach, Temporal tells whichever has it or takes it."""
        try:
            await self._tell_holder("cancel", run_id)
        except FleetError:
            await self._temporal.withdraw(run_id, "cancelled")
            # One may have begun it since the workers were last asked.
            await self._workers.refresh()
            with suppress(FleetError):
                if self._workers.holder(run_id):
                    await self._tell_holder("cancel", run_id)
                else:
                    await self._follower.settle(run_id)

    async def _tell_holder(self, call: str, run_id: str, *arguments: object) -> None:
        if not (worker := self._workers.holder(run_id)):
            raise FleetError("The worker that has this run does not answer. Try again when it is back.")
        await self._client.call(worker, call, NOTHING, run_id, *arguments)
        await self._refresh(run_id)

    async def _refresh(self, run_id: str) -> None:
        if (run := self.journal.open.get(run_id)) and (worker := self._workers.holder(run_id)):
            await self._follower.pull(worker, {run_id: run.seen}, whole=True)


@contextmanager
def open_front(address: str, cipher: Cipher, data: Path | None, grounder: Grounder) -> Iterator[Front]:
    # In a folder of its own, as a worker on this host deletes its copy of a run, which has the same id.
    with closing(RunMirror((data or user_data_path("tapwise")) / "front")) as mirror, start_blocking_portal() as portal:
        front = Front(grounder, mirror, portal.call(Temporal.connect, address, cipher), portal)
        with portal.wrap_async_context_manager(front.following()):
            yield front

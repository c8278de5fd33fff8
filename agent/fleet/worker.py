"""Takes dispatches from Temporal, and carries each out on one of this host's phones with the ordinary service."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from cachetools import LRUCache
from temporalio import activity
from temporalio.client import WorkflowUpdateFailedError, WorkflowUpdateRPCTimeoutOrCancelledError
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError
from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from agent.articles.checking import Checker, unchecked
from agent.codes import Cause, Reason
from agent.errors import JournalError, ShuttingDownError, unforeseen
from agent.fleet.lease import Lease
from agent.fleet.messages import Assignment, Verdict, route, shared_routes
from agent.fleet.outbox import Outbox
from agent.fleet.phone_pool import PATIENCE, PhonePool
from agent.fleet.temporal import Temporal
from agent.fleet.workers import carrying_on
from agent.fleet.workflow import ACTIVITY, Dispatch, DispatchWorkflow, PresenceWorkflow
from agent.runs.phone import Phone
from agent.runs.service import Service
from agent.runs.unattended import Unattended
from emulator.errors import TapwiseError

_PHONES_TO_A_SPARE = 8
"""Among so many, one is soon free, so a dispatch is taken ahead for it and need not then be fetched."""
_MOST_CHECKS = 100
_ANNOUNCE_EVERY = 15.0
_LAST_CALL = 3.0
"""Seconds for which a worker that stops waits for the front service to take its runs over."""


class FleetWorker:
    """`android` tells a phone's version, and `before_each` resets it. Both are for the procedures of a check."""

    def __init__(
        self,
        temporal: Temporal,
        service: Service,
        labels: Mapping[str, str],
        android: Callable[[Phone], int],
        before_each: str | None,
    ) -> None:
        self._temporal, self._service, self._labels = temporal, service, labels
        self._android, self._before_each = android, before_each
        self._queues = service.queues()
        self._pool = PhonePool({name: queue.phone for name, queue in self._queues.items()})
        self._checks = {name: LRUCache[str, Unattended](_MOST_CHECKS) for name in self._queues}
        """The checks that each phone has been set up for."""
        self.outbox = Outbox(service, labels, self._pool.offline)

    @asynccontextmanager
    async def polling(self, address: str) -> AsyncIterator[None]:
        """`address` is where it listens for calls."""
        temporal, phones = self._temporal, self._pool.phones
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * len(phones) + 4))
        slots = dict.fromkeys(shared_routes(self._labels), len(phones) + len(phones) // _PHONES_TO_A_SPARE)
        slots |= {route(name, self._labels): 1 for name in phones}
        poller = partial(Worker, temporal.client, identity=address)
        pollers = [
            poller(
                task_queue=temporal.workflows,
                workflows=[DispatchWorkflow, PresenceWorkflow],
                # So long does a workflow wait for the worker that last had it, which may be dead.
                sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
            ),
            *(
                poller(
                    task_queue=temporal.cipher.name(way),
                    activities=[self._take],
                    max_concurrent_activities=count,
                    activity_task_poller_behavior=PollerBehaviorSimpleMaximum(min(count, 5)),
                )
                for way, count in slots.items()
            ),
        ]
        await temporal.announce(address)
        async with asyncio.TaskGroup() as group:
            for one in pollers:
                group.create_task(one.run())
            announcing = group.create_task(self._keep_announcing(address))
            yield
            announcing.cancel()
            await asyncio.to_thread(self._service.interrupt)
            await asyncio.gather(*(one.shutdown() for one in pollers))
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_CALL):
                while self.outbox.holds_any():
                    await asyncio.sleep(0.1)

    async def _keep_announcing(self, address: str) -> None:
        while True:
            await asyncio.sleep(_ANNOUNCE_EVERY)
            with carrying_on():
                await self._temporal.announce(address)

    @activity.defn(name=ACTIVITY)
    async def _take(self, dispatch: Dispatch) -> bool:
        """False hands the dispatch back: no phone was touched."""
        lease, begun = Lease(self._temporal.client), asyncio.Future[Phone]()
        work, keeping = asyncio.create_task(self._serve(dispatch, lease, begun)), asyncio.create_task(lease.keep())
        # The SDK cancels this when the dispatch is cancelled or the worker stops. A run must still be seen to its end.
        with suppress(asyncio.CancelledError):
            await asyncio.wait([work, keeping], return_when=asyncio.FIRST_COMPLETED)
        if keeping.done() and isinstance(error := keeping.exception(), Exception):
            unforeseen(error)
        keeping.cancel()
        if not work.done() and not begun.done():
            work.cancel()
        elif not work.done() and (current := self._queues[begun.result().device.name].current):
            asked = activity.cancellation_details()
            cancelled = lease.cancelled or (asked and asked.cancel_requested)
            current.stop(Reason(Cause.CANCELLED if cancelled else Cause.WORKER_CUT_OFF))
        lease.end()
        while not work.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([work])
        if not work.cancelled() and isinstance(error := work.exception(), Exception):
            # Its message may quote the request, and the SDK would log it. Nor must the dispatch come straight back.
            failure = unforeseen(error)
            await asyncio.sleep(PATIENCE)
            raise ApplicationError(str(failure))
        return begun.done() if work.cancelled() else work.result()

    async def _serve(self, dispatch: Dispatch, lease: Lease, begun: asyncio.Future[Phone]) -> bool:
        assignment = Assignment.model_validate_json(dispatch.assignment)
        assignment.request = replace(assignment.request, labels={})
        async with self._pool.lend(assignment.accepted.device or None) as phone:
            if not phone or not await self._may_begin(dispatch):
                return False
            phone.may_act = lease.holds
            begun.set_result(phone)
            if assignment.trial:
                await asyncio.to_thread(self._try, assignment, phone)
                return True
            try:
                run_id = await asyncio.to_thread(self._submit, assignment, phone)
            except ShuttingDownError:
                return False
            except JournalError as error:
                logging.getLogger("tapwise").error("%s", error)
                await asyncio.sleep(PATIENCE)
                return False
            # From here on the phone may have acted, so nothing hands the dispatch back.
            await asyncio.to_thread(self._service.await_end, run_id)
            return True

    async def _may_begin(self, dispatch: Dispatch) -> bool:
        execution = self._temporal.client.get_workflow_handle(dispatch.id, run_id=activity.info().workflow_run_id)
        try:
            return await execution.execute_update(DispatchWorkflow.begin)
        except (RPCError, WorkflowUpdateFailedError, WorkflowUpdateRPCTimeoutOrCancelledError):
            return False

    def _submit(self, assignment: Assignment, phone: Phone) -> str:
        accepted = assignment.accepted
        return self._service.submit(assignment.request, phone.device.name, key=accepted.id, accepted=accepted)

    def _try(self, assignment: Assignment, phone: Phone) -> None:
        trial, name = assignment.trial, phone.device.name
        assert trial
        if trial.check not in (checks := self._checks[name]):
            checks[trial.check] = Unattended(self._service, name, trial.setup, self._before_each)
        checker = Checker(checks[trial.check], phone, assignment.request, partial(self._android, phone), trial.wanted)
        try:
            result = checker.check(trial.procedure)
        except TapwiseError as error:
            result = unchecked(trial.procedure, assignment.request, error)
        self.outbox.keep(assignment.accepted.id, Verdict(result=result, unused_inputs=checker.unused_inputs))

"""What runs in Temporal: a dispatch, which lets exactly one phone begin, and a worker's sign of life."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from temporalio import workflow
from temporalio.common import RetryPolicy

DISPATCH, ACTIVITY = "tapwise dispatch", "carry out"
SILENCE = 20.0
"""Seconds without a heartbeat after which Temporal gives a worker up."""
PRESENCE = "tapwise presence"
PRESENCE_LIFE = 300.0

Ending = Literal["done", "lost", "cancelled", "timeout", "no_device"]
"""With `done` and `lost` a phone began, and its worker has the record. With the others nothing was touched."""


@dataclass(frozen=True, slots=True)
class Dispatch:
    """An assignment on its way to a phone. Temporal stores it encrypted."""

    id: str
    queue: str
    start_by: datetime
    assignment: str = field(repr=False)
    """As JSON, for the worker to parse: the SDK would log a parser's error, which quotes the secrets."""


@workflow.defn(name=DISPATCH, sandboxed=False)
class DispatchWorkflow:
    def __init__(self) -> None:
        self._attempt: asyncio.Task[bool] | None = None
        self._begun = False
        self._withdrawn: Ending | None = None

    @workflow.run
    async def run(self, dispatch: Dispatch) -> Ending:
        self._attempt = attempt = workflow.start_activity(
            ACTIVITY,
            dispatch,
            result_type=bool,
            task_queue=dispatch.queue,
            # Heartbeats show that it is alive, and the worker holds a run to its own timeout.
            start_to_close_timeout=timedelta(days=365),
            heartbeat_timeout=timedelta(seconds=SILENCE),
            retry_policy=RetryPolicy(maximum_attempts=1),
            cancellation_type=workflow.ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
        )
        with suppress(TimeoutError):
            await workflow.wait_condition(
                lambda: attempt.done() or self._begun or bool(self._withdrawn),
                timeout=max(dispatch.start_by - workflow.now(), timedelta(milliseconds=1)),
            )
        if self._begun:
            await workflow.wait_condition(lambda: attempt.done() or bool(self._withdrawn))
            attempt.cancel()
            await workflow.wait_condition(attempt.done)
            if attempt.cancelled() or attempt.exception():
                return "lost"
            if attempt.result():
                return "done"
        if attempt.done() and not self._withdrawn:
            # Its worker died before it began, or handed it back. A late `begin` finds this execution closed.
            workflow.continue_as_new(dispatch)
        self._withdrawn = self._withdrawn or "timeout"
        return self._withdrawn

    @workflow.update
    def begin(self) -> bool:
        """Whether the worker may touch a phone. Temporal has stored the answer by the time that the worker has it."""
        if self._begun or self._withdrawn or not self._attempt or self._attempt.done():
            return False
        self._begun = True
        return True

    @workflow.signal
    def withdraw(self, ending: Ending) -> None:
        if ending == "cancelled" or not self._begun:
            self._withdrawn = self._withdrawn or ending


@workflow.defn(name=PRESENCE, sandboxed=False)
class PresenceWorkflow:
    """While it is open, its memo lists a worker's address."""

    @workflow.run
    async def run(self) -> None:
        await workflow.sleep(PRESENCE_LIFE)

"""A worker's right to act on a dispatch, which lasts only as long as Temporal confirms its heartbeats."""

import asyncio
import time

from temporalio import activity
from temporalio.client import AsyncActivityCancelledError, Client
from temporalio.service import RPCError, RPCStatusCode

from agent.fleet.workflow import SILENCE

BEAT = 3.0
TERM = SILENCE - 5
"""Seconds from a confirmed heartbeat. It lapses before Temporal gives the worker up."""


class Lease:
    """Made inside the dispatch's activity."""

    def __init__(self, client: Client) -> None:
        self.cancelled = False
        self._activity = client.get_async_activity_handle(task_token=activity.info().task_token)
        self._until = time.monotonic() + TERM

    def holds(self) -> bool:
        """From any thread. Once false, it stays so."""
        return time.monotonic() < self._until

    async def keep(self) -> None:
        """Returns when it is lost, or the dispatch is cancelled."""
        while self.holds():
            await asyncio.sleep(min(BEAT, self._until - time.monotonic()))
            sent = time.monotonic()
            # The SDK gives up an activity without this heartbeat, which never tells whether it arrived.
            activity.heartbeat()
            try:
                async with asyncio.timeout(self._until - sent):
                    await self._activity.heartbeat()
            except AsyncActivityCancelledError:
                self.cancelled = True
                return
            except (RPCError, TimeoutError) as error:
                if isinstance(error, RPCError) and error.status == RPCStatusCode.NOT_FOUND:
                    return
            else:
                self._until = sent + TERM if self.holds() else self._until

    def end(self) -> None:
        self._until = float("-inf")

"""The connection to Temporal, and the few things that are asked of it."""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Literal

from temporalio.client import Client, WorkflowExecutionStatus, WorkflowFailureError
from temporalio.common import WorkflowIDReusePolicy
from temporalio.envconfig import ClientConfig
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from agent.errors import FleetError, RequestTooLargeError
from agent.fleet.encryption import Cipher, WrongKeyError, encrypting_converter
from agent.fleet.messages import Assignment, Route
from agent.fleet.workflow import DISPATCH, PRESENCE, PRESENCE_LIFE, Dispatch, DispatchWorkflow, Ending, PresenceWorkflow

LONGEST_WAIT = 86_400.0
"""Seconds that a dispatch without a timeout may wait for a phone."""
_MOST_BYTES = 1_000_000
_PATIENCE = timedelta(seconds=10)


class Temporal:
    def __init__(self, client: Client, cipher: Cipher) -> None:
        self.client, self.cipher = client, cipher
        self.workflows = cipher.name("dispatches")
        """The task queue that every worker polls."""

    @classmethod
    async def connect(cls, address: str, cipher: Cipher) -> "Temporal":
        """The namespace, TLS and an API key come from the SDK's own TEMPORAL_* variables and file."""
        try:
            settings = ClientConfig.load_client_connect_config()
            settings["target_host"] = address
            client = await Client.connect(**settings, data_converter=encrypting_converter(cipher))
        except (RuntimeError, ValueError, OSError) as error:
            raise FleetError(
                f"Temporal can't be reached at {address}. Check that it runs, and the TEMPORAL_* variables. {error}"
            ) from error
        temporal = cls(client, cipher)
        # A wrong namespace or API key shows only once something is asked.
        await temporal.workers()
        return temporal

    def dispatch(self, assignment: Assignment, route: Route) -> Dispatch:
        run_id, start = assignment.accepted.id, assignment.accepted.created_at
        written = assignment.model_dump_json()
        if len(content := written.encode()) > _MOST_BYTES and len(zlib.compress(content, 1)) > _MOST_BYTES:
            raise RequestTooLargeError("A fleet takes runs of at most 1 MB, compressed. Send fewer or shorter inputs.")
        start_by = start + timedelta(seconds=assignment.request.timeout or LONGEST_WAIT)
        return Dispatch(run_id, self.cipher.name(route), start_by, written)

    async def start(self, dispatch: Dispatch) -> None:
        """Once only, however often it is called."""
        with _reporting(), suppress(WorkflowAlreadyStartedError):
            await self.client.start_workflow(
                DispatchWorkflow.run,
                dispatch,
                id=dispatch.id,
                task_queue=self.workflows,
                id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                memo={"queue": dispatch.queue},
                rpc_timeout=_PATIENCE,
            )

    async def withdraw(self, dispatch_id: str, ending: Ending) -> None:
        with _reporting(), _if_found():
            await self.client.get_workflow_handle(dispatch_id).signal(
                DispatchWorkflow.withdraw, ending, rpc_timeout=_PATIENCE
            )

    async def open_dispatches(self) -> dict[str, str]:
        """The queue of each. Temporal's index lags a little, so a dispatch that is missing may be open even so."""
        return await self._memos(DISPATCH, "queue")

    async def ending(self, dispatch_id: str) -> Ending | Literal["open", "unknown"]:
        handle = self.client.get_workflow_handle_for(DispatchWorkflow.run, dispatch_id)
        with _reporting(), _if_found():
            if (await handle.describe(rpc_timeout=_PATIENCE)).status == WorkflowExecutionStatus.RUNNING:
                return "open"
            with suppress(WorkflowFailureError, WrongKeyError):
                return await handle.result(rpc_timeout=_PATIENCE)
            return "lost"
        return "unknown"

    async def announce(self, address: str) -> None:
        """List a worker for a few minutes. Calls in the same third of that time share one entry."""
        with _reporting(), suppress(WorkflowAlreadyStartedError):
            await self.client.start_workflow(
                PresenceWorkflow.run,
                id=self.cipher.name("worker", address, 3 * time.time() // PRESENCE_LIFE),
                task_queue=self.workflows,
                # This ends it when no worker is left to.
                execution_timeout=timedelta(seconds=PRESENCE_LIFE + 30),
                memo={"address": address},
                rpc_timeout=_PATIENCE,
            )

    async def workers(self) -> set[str]:
        """The address of each that has announced itself in the last few minutes."""
        return set((await self._memos(PRESENCE, "address")).values())

    async def _memos(self, kind: str, name: str) -> dict[str, str]:
        """Of the open workflows of one kind. One that was started without the fleet's key is left out."""
        query = f"TaskQueue = '{self.workflows}' AND WorkflowType = '{kind}' AND ExecutionStatus = 'Running'"
        memos = {}
        with _reporting():
            async for one in self.client.list_workflows(query, rpc_timeout=_PATIENCE):
                with suppress(WrongKeyError, KeyError):
                    memos[one.id] = await one.memo_value(name)
        return memos


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except RPCError as error:
        raise FleetError(f"Temporal did not take the call: {error.message}") from error


@contextmanager
def _if_found() -> Iterator[None]:
    try:
        yield
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise

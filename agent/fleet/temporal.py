"""The connection to Temporal, and the few things that are asked of it."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Literal

from temporalio.api.enums.v1 import DescribeTaskQueueMode, TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowExecutionStatus, WorkflowFailureError
from temporalio.common import WorkflowIDReusePolicy
from temporalio.envconfig import ClientConfig
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from agent.errors import FleetError, RequestTooLargeError
from agent.fleet.encryption import Cipher, WrongKeyError, encrypting_converter
from agent.fleet.messages import Assignment, Route
from agent.fleet.workflow import Dispatch, DispatchWorkflow, Ending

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
        query = f"TaskQueue = '{self.workflows}' AND ExecutionStatus = 'Running'"
        with _reporting():
            listed = self.client.list_workflows(query, rpc_timeout=_PATIENCE)
            return {one.id: await one.memo_value("queue", "") async for one in listed}

    async def ending(self, dispatch_id: str) -> Ending | Literal["open", "unknown"]:
        handle = self.client.get_workflow_handle_for(DispatchWorkflow.run, dispatch_id)
        with _reporting(), _if_found():
            if (await handle.describe(rpc_timeout=_PATIENCE)).status == WorkflowExecutionStatus.RUNNING:
                return "open"
            with suppress(WorkflowFailureError, WrongKeyError):
                return await handle.result(rpc_timeout=_PATIENCE)
            return "lost"
        return "unknown"

    async def workers(self) -> set[str]:
        """The address of each that has polled in the last few minutes, which it gives as its identity."""
        request = DescribeTaskQueueRequest(
            namespace=self.client.namespace,
            task_queue=TaskQueue(name=self.workflows),
            # Only this mode reports on all partitions of the queue.
            api_mode=DescribeTaskQueueMode.DESCRIBE_TASK_QUEUE_MODE_ENHANCED,
            task_queue_types=[TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW],
            report_pollers=True,
        )
        with _reporting():
            described = await self.client.workflow_service.describe_task_queue(request, timeout=_PATIENCE)
        kinds = (kind for version in described.versions_info.values() for kind in version.types_info.values())
        return {poller.identity for kind in kinds for poller in kind.pollers}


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

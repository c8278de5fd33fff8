"""The connection to Temporal, and the few things that are asked of it."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Literal

from temporalio.api.enums.v1 import DescribeTaskQueueMode, TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowExecutionStatus, WorkflowFailureError
from temporalio.common import WorkflowIDReusePolicy
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.envconfig import ClientConfig
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from agent.errors import FleetError, RequestTooLargeError
from agent.fleet.encryption import Seal
from agent.fleet.messages import Route, Task
from agent.fleet.workflow import Ending, Job, JobWorkflow

LONGEST_WAIT = 86_400.0
"""Seconds that a job without a timeout may wait for a phone."""
_MOST_BYTES = 1_000_000
_PATIENCE = timedelta(seconds=10)


class Temporal:
    def __init__(self, client: Client, seal: Seal) -> None:
        self.client, self.seal = client, seal
        self.workflows = seal.name("workflows")
        """The task queue that every worker polls."""

    @classmethod
    async def connect(cls, address: str, seal: Seal) -> "Temporal":
        """The namespace, TLS and an API key come from the SDK's own TEMPORAL_* variables and file."""
        try:
            settings = ClientConfig.load_client_connect_config()
            settings["target_host"] = address
            client = await Client.connect(**settings, data_converter=pydantic_data_converter)
        except (RuntimeError, ValueError, OSError) as error:
            raise FleetError(
                f"Temporal can't be reached at {address}. Check that it runs, and the TEMPORAL_* variables. {error}"
            ) from error
        temporal = cls(client, seal)
        # A wrong namespace or API key shows only once something is asked.
        await temporal.workers()
        return temporal

    def job(self, task: Task, route: Route) -> Job:
        run_id, start = task.accepted.id, task.accepted.created_at
        sealed = self.seal.close(task.model_dump_json().encode(), run_id.encode())
        if len(sealed) > _MOST_BYTES:
            raise RequestTooLargeError("A fleet takes runs of at most 1 MB, compressed. Send fewer or shorter inputs.")
        start_by = start + timedelta(seconds=task.request.timeout or LONGEST_WAIT)
        return Job(run_id, self.seal.name(route), b64encode(sealed).decode(), start_by)

    def task(self, job: Job) -> Task:
        return Task.model_validate_json(self.seal.open(b64decode(job.sealed), job.id.encode()))

    async def start(self, job: Job) -> None:
        """Once only, however often it is called."""
        with _reporting(), suppress(WorkflowAlreadyStartedError):
            await self.client.start_workflow(
                JobWorkflow.run,
                job,
                id=job.id,
                task_queue=self.workflows,
                id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                memo={"queue": job.queue},
                rpc_timeout=_PATIENCE,
            )

    async def withdraw(self, job_id: str, ending: Ending) -> None:
        with _reporting(), _if_found():
            await self.client.get_workflow_handle(job_id).signal(JobWorkflow.withdraw, ending, rpc_timeout=_PATIENCE)

    async def open_jobs(self) -> dict[str, str]:
        """The queue of each. Temporal's index lags a little, so a job that is missing may be open even so."""
        query = f"TaskQueue = '{self.workflows}' AND ExecutionStatus = 'Running'"
        with _reporting():
            listed = self.client.list_workflows(query, rpc_timeout=_PATIENCE)
            return {one.id: await one.memo_value("queue", "") async for one in listed}

    async def ending(self, job_id: str) -> Ending | Literal["open", "unknown"]:
        handle = self.client.get_workflow_handle_for(JobWorkflow.run, job_id)
        with _reporting(), _if_found():
            if (await handle.describe(rpc_timeout=_PATIENCE)).status == WorkflowExecutionStatus.RUNNING:
                return "open"
            with suppress(WorkflowFailureError):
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

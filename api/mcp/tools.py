"""The MCP tools: find, preview, run, await, answer, cancel or undo a how-to, and read the screen and the apps."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any

from anyio import CancelScope, current_time, to_thread
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from agent.errors import RunActiveError, UnknownRunError
from agent.library.goals import request_for_goal
from agent.library.results import Matches
from agent.runs.admission import check_steps
from agent.runs.planning import plan
from agent.runs.record import Run, now
from agent.runs.request import Confirm, Request
from agent.runs.service import Service
from agent.undo.starting import start_undo
from api.mcp.attending import attend, last_screen
from api.mcp.results import Apps, Outcome, Preview
from api.mcp.screens import worded
from emulator.errors import TapwiseError
from models.english.instructions import reply_in
from models.extractor import Extractor

Device = Annotated[str | None, Field(description="Only where several phones are connected.")]
RunId = Annotated[str, Field(description="The run's id.")]
Instruction = Annotated[str, Field(description='As in "Open Settings. Tap Display. Turn on Dark theme."')]
Inputs = Annotated[
    dict[str, str] | None, Field(description="Values in advance: by step index, by the value's name, or for a ${NAME}.")
]


@dataclass(frozen=True, slots=True)
class Tools:
    extractor: Extractor
    service: Service
    secrets: Mapping[str, str]
    """Given at the start, so that they never pass through the caller."""
    allow_unconfirmed: bool
    call_limit: float
    """Seconds for which a call follows its run."""
    values: Mapping[str, str] = field(default_factory=dict)
    """What each `${NAME}` stands for. The caller is not shown these either."""

    async def run_how_to(
        self,
        instruction: Instruction,
        context: Context[Any, Any],
        inputs: Inputs = None,
        confirm: Annotated[Confirm, Field(description="Which steps wait for approval.")] = "risky",
        timeout: Annotated[float | None, Field(gt=0, le=86_400, description="Seconds.")] = None,
        device: Device = None,
    ) -> Outcome:
        """Carry out steps, or a goal. Returns the run when it has ended or asks, or still `running` if it is long."""
        settings = self._settings(instruction, inputs or {}, confirm, timeout)
        approves = any(reply_in(value) == "yes" for value in settings.inputs.values())
        if (confirm == "none" or approves) and not self.allow_unconfirmed:
            raise ToolError(
                'confirmation_required: This server takes neither confirm="none" nor "yes" as an input. Answer each '
                "question when it comes. Only whoever starts the server can change that, with --allow-unconfirmed."
            )

        def submit() -> str:
            self._refuse_if_waiting(device)
            return self.service.submit(self._request(instruction, settings), device)

        return await self._start(submit, context)

    async def wait_for_run(self, run: RunId, context: Context[Any, Any]) -> Outcome:
        """Go on waiting for a run that is `running` or `queued`. Returns as run_how_to does."""
        with _refusing():
            # In this order, so that a question which comes in between is not missed.
            seen, record = self._events_of(run), self.service.run(run)
            return await (
                self._outcome(record) if record.question else self._follow(run, seen, context, self._deadline())
            )

    async def answer_question(
        self,
        run: RunId,
        question: Annotated[str, Field(description="The question's id.")],
        answer: Annotated[str, Field(description="yes, no, skip, done, an option, a label or the text to type.")],
        context: Context[Any, Any],
        literal: Annotated[bool, Field(description="It is a label or a text, even if it is no, skip or done.")] = False,
    ) -> Outcome:
        """Answer a waiting run, which then goes on. Say yes to a risky step only if your user has agreed to it."""
        with _refusing():
            seen, deadline = self._events_of(run), self._deadline()
            await to_thread.run_sync(self.service.answer, run, question, answer, literal)
            return await self._follow(run, seen, context, deadline)

    async def cancel_run(self, run: RunId, context: Context[Any, Any]) -> Outcome:
        """Stop a run before its next action, which frees the phone."""
        with _refusing():
            await to_thread.run_sync(self.service.cancel, run)
            return await self._follow(run, self._events_of(run), context, self._deadline())

    async def undo_run(self, run: RunId, context: Context[Any, Any]) -> Outcome:
        """Put back the switches and choices that an ended run changed, in a new run. Returns as run_how_to does."""

        def submit() -> str:
            self._refuse_if_waiting(self.service.run(run).device)
            return start_undo(self.service, run, Request((), secrets=self._all_secrets))

        return await self._start(submit, context)

    def preview_plan(self, instruction: Instruction, inputs: Inputs = None) -> Preview:
        """The steps that run_how_to would read in a text, and the words that it would pass over. It touches nothing."""
        with _refusing():
            check_steps(request := self._request(instruction, self._settings(instruction, inputs or {})))
            return Preview.of(request)

    def find_how_tos(self, goal: Annotated[str, Field(description='As in "make the text bigger".')]) -> Matches:
        """The library's how-tos that a goal may mean, the best first. To follow one, give run_how_to its title."""
        with _refusing():
            return Matches.of(self.service.library.search(goal))

    def read_screen(self, device: Device = None) -> str:
        """What the phone shows now, one object a line, from the top. It touches nothing."""
        with _refusing():
            return worded(self.service.look(device))

    def list_apps(self, device: Device = None) -> Apps:
        """The apps on the phone that can be opened, by package. It touches nothing."""
        with _refusing():
            return Apps(packages=sorted(set(self.service.apps(device))))

    @property
    def _all_secrets(self) -> dict[str, str]:
        """A value is masked as a secret under a key without words, which names no step and so answers nothing."""
        return {"#" * count: value for count, value in enumerate(self.values.values(), 1)} | {**self.secrets}

    def _settings(
        self, instruction: str, inputs: Mapping[str, str], confirm: Confirm = "risky", timeout: float | None = None
    ) -> Request:
        # A yes that a ${NAME} stands for is a text. Among the values, it can approve nothing.
        texts = {key: yes for key, yes in inputs.items() if reply_in(yes) == "yes" and f"${{{key}}}" in instruction}
        inputs, values = {key: inputs[key] for key in inputs if key not in texts}, {**self.values, **texts}
        return Request(
            (), None, inputs, self._all_secrets, confirm, timeout, inputs_approve=self.allow_unconfirmed, values=values
        )

    def _request(self, instruction: str, settings: Request) -> Request:
        planned = plan(self.extractor, instruction)
        return request_for_goal(instruction, planned, settings, self.service.library, self.extractor)

    def _refuse_if_waiting(self, device: str | None) -> None:
        """A run queued behind the caller's own question would hang until that expired."""
        for name, queue in self.service.queues().items():
            if device in (None, name) and (run := queue.current) and run.status == "waiting":
                raise RunActiveError(f"The run {run.id} waits for an answer. Answer or cancel it first.")

    def _deadline(self) -> float:
        return current_time() + self.call_limit

    def _events_of(self, run_id: str) -> int:
        return len(self.service.events(run_id, 0))

    async def _start(self, submit: Callable[[], str], context: Context[Any, Any]) -> Outcome:
        with _refusing():
            deadline = self._deadline()
            with CancelScope(shield=True):
                run_id = await to_thread.run_sync(submit)
            return await self._follow(run_id, 0, context, deadline)

    async def _follow(self, run_id: str, seen: int, context: Context[Any, Any], deadline: float) -> Outcome:
        began = now()
        run = await attend(self.service, run_id, seen, context, deadline)
        return await self._outcome(run, has_just_acted=any(action.at >= began for action in run.actions[-1:]))

    async def _outcome(self, run: Run, *, has_just_acted: bool = False) -> Outcome:
        return Outcome.of(run, await last_screen(self.service, run, has_just_acted=has_just_acted), self._all_secrets)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except UnknownRunError as error:
        raise ToolError(f"{error.code}: There is no run with that id. Give the `id` of an earlier result.") from error
    except TapwiseError as error:
        raise ToolError(f"{error.code}: {error}") from error

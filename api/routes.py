"""The HTTP routes."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, Header, Query, Response
from fastapi import Request as HttpRequest
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import AwareDatetime

from agent.errors import ShuttingDownError
from agent.library.goals import request_for_goal
from agent.mending.settled import leaving_out
from agent.runs.planning import plan, request_for
from agent.runs.queued import queued
from agent.runs.record import RankedObject, Run, Status
from agent.runs.request import Request
from agent.runs.runner import Runner
from agent.undo.starting import start_undo
from api import schemas
from api.access.bodies import LeanRoute
from emulator.screen import Screen
from emulator.screenshots import decode, from_base64, media_type
from models.extractor import Extractor
from models.step import Convention, Plan, step_to_ground

VERSION = version("tapwise")
_LONG_TEXT = 5_000
_RECHECK = 1.0
"""Seconds between looks at a run that tells nobody of its changes, as another process has it."""


@dataclass(frozen=True, slots=True)
class Engine:
    extractor: Extractor
    service: Runner
    long_reads: CapacityLimiter = field(default_factory=lambda: CapacityLimiter(1))
    """Long texts take seconds each. They wait in line with no thread, so that a cancel or a short text finds one."""

    async def read(self, text: str, convention: Convention = "steps") -> Plan:
        limiter = self.long_reads if len(text) > _LONG_TEXT else None
        return await to_thread.run_sync(plan, self.extractor, text, convention, limiter=limiter)


async def _engine(request: HttpRequest) -> Engine:
    engine: Engine = request.app.state.engine
    return engine


Tapwise = Annotated[Engine, Depends(_engine)]
IdempotencyKey = Annotated[str | None, Header(max_length=255)]
ACCEPTED: dict[int | str, dict[str, Any]] = {202: {"model": Run, "description": "Accepted, with `wait` false"}}


def new_router(*tags: str) -> APIRouter:
    refused = {"model": schemas.Refusal, "description": "Refused, with the cause"}
    return APIRouter(route_class=LeanRoute, tags=list(tags), responses={"4XX": refused})


router = new_router()


@router.post("/execute", tags=["runs"], responses=ACCEPTED)
async def execute(
    asked: schemas.ExecuteRequest,
    engine: Tapwise,
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> Run:
    """Carry out a how-to or a goal. Returns when the run has ended or asks; a task that fails is a 200 too."""
    text = asked.instruction
    planned = None if text is None else await engine.read(text)

    def submit() -> str:
        given = [step.to_step() for step in asked.steps or ()]
        settings = asked.model_dump(include={"inputs", "secrets", "confirm", "timeout", "screenshots", "guide"})
        request = Request(given, labels=asked.labels, **settings)
        if asked.leave_out:
            # The indexes are of the text's own steps, so it is no goal.
            request = leaving_out(request_for(text, planned, request) if text and planned else request, asked.leave_out)
        elif text and planned is not None:
            request = request_for_goal(text, planned, request, engine.service.library, engine.extractor)
        return engine.service.submit(request, asked.device, idempotency_key)

    return await reply(engine.service, await run_in_threadpool(submit), response, wait=asked.wait)


@router.post("/plan", tags=["models"], name="plan")
async def read_steps(asked: schemas.PlanRequest, engine: Tapwise) -> schemas.Plan:
    """The steps of a how-to, and what was passed over. It needs no device and stores nothing."""
    planned = await engine.read(asked.instruction, asked.convention)

    def written() -> schemas.Plan:
        request = Request(planned.steps, asked.instruction, passed_over=planned.passed_over)
        return schemas.Plan.of(planned, queued(request, "")[0].instruction if asked.mask else None)

    return await run_in_threadpool(written)


@router.post("/ground", tags=["models"])
def ground(asked: schemas.GroundRequest, engine: Tapwise) -> schemas.Grounded:
    """Where one step would touch one screen. It needs no device and stores nothing."""
    screen = Screen(asked.screen)
    text = asked.instruction or ""
    step = asked.step.to_step() if asked.step else step_to_ground(text, plan(engine.extractor, text).steps)
    file = from_base64(asked.screenshot) if asked.screenshot else None
    grounding = engine.service.grounder.ground(step, screen, partial(decode, file) if file else None)
    return schemas.Grounded(status=grounding.status, candidates=list(map(RankedObject.of, grounding.candidates)))


@router.get("/runs", tags=["runs"])
def list_runs(
    engine: Tapwise,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    before: Annotated[str | None, Query(description="The id of the last run of the previous page.")] = None,
    status: Status | None = None,
    device: str = "",
    q: Annotated[str, Query(max_length=200, description="Words that its text, error, device or id must have.")] = "",
) -> schemas.Runs:
    """The newest first."""
    engine.service.journal.recover()
    return schemas.Runs(runs=engine.service.journal.runs(limit, before, status, device, q))


@router.delete("/runs", tags=["runs"])
def delete_old_runs(engine: Tapwise, older_than: AwareDatetime) -> schemas.Deleted:
    """Delete the ended runs that began before this moment, with the screens that only they saw."""
    return schemas.Deleted(deleted=engine.service.journal.delete_older(older_than))


@router.get("/runs/{id}", tags=["runs"])
def get_run(id: str, engine: Tapwise) -> Run:
    return engine.service.run(id)


@router.delete("/runs/{id}", tags=["runs"], status_code=204)
def delete_run(id: str, engine: Tapwise) -> None:
    """Delete an ended run, with the screens that only it saw."""
    engine.service.journal.delete(id)


@router.get("/runs/{id}/events", tags=["runs"], response_class=EventSourceResponse)
async def events(
    run: Annotated[Run, Depends(get_run)], engine: Tapwise, last_event_id: Annotated[int, Header(ge=0, lt=2**31)] = 0
) -> AsyncIterator[ServerSentEvent]:
    """The run's events from its start, or after `Last-Event-ID`. The stream closes when the run has ended."""
    # A fleet's runs outlast a front service that stops. Their streams just close, to be resumed.
    with suppress(ShuttingDownError):
        async with aclosing(_changes(engine.service, run.id)) as changes:
            async for status in changes:
                for event in await run_in_threadpool(engine.service.events, run.id, last_event_id):
                    last_event_id = event.id
                    yield ServerSentEvent(data=event, id=str(event.id))
                if _has_ended(status):
                    return


@router.get("/runs/{id}/news", tags=["runs"])
async def news(
    id: str, engine: Tapwise, request: HttpRequest, after: Annotated[int, Query(ge=0, lt=2**31)] = 0, wait: bool = True
) -> schemas.News:
    """The run's events after that id, within a second. A browser has few connections, and a stream would keep one."""
    async with aclosing(_changes(engine.service, id)) as changes:
        while True:
            status, events = await anext(changes), await run_in_threadpool(engine.service.events, id, after)
            # A service that is stopping takes no further call, so this one must bring the run's end.
            if _has_ended(status) or ((events or not wait) and not request.app.state.closing.is_set()):
                return schemas.News(status=status, events=events)
            wait = False


@router.post("/runs/{id}/answer", tags=["runs"], responses=ACCEPTED)
async def answer(id: str, asked: schemas.AnswerRequest, engine: Tapwise, response: Response) -> Run:
    """Answer the open question. Returns when the run has ended or has its next question."""
    await run_in_threadpool(engine.service.answer, id, asked.question, asked.answer, asked.literal)
    return await reply(engine.service, id, response, wait=asked.wait)


@router.post("/runs/{id}/cancel", tags=["runs"])
async def cancel(id: str, engine: Tapwise, wait: bool = True) -> Run:
    """No further action is sent. Returns once the one under way, if any, has settled; with `wait` false, at once."""
    await run_in_threadpool(engine.service.cancel, id)
    return await _once(engine.service, id, lambda status: not wait or _has_ended(status))


@router.post("/runs/{id}/undo", tags=["runs"], responses=ACCEPTED)
async def undo(id: str, engine: Tapwise, response: Response, asked: schemas.UndoRequest | None = None) -> Run:
    """Put back the switches and choices that an ended run changed, in a new run. Returns as /execute does."""
    asked = asked or schemas.UndoRequest()
    settings = Request((), **asked.model_dump(exclude={"wait"}))
    run_id = await run_in_threadpool(start_undo, engine.service, id, settings)
    return await reply(engine.service, run_id, response, wait=asked.wait)


@router.get(
    "/screens/{id}", tags=["runs"], response_class=Response, responses={200: {"content": {"application/xml": {}}}}
)
def get_screen(id: str, engine: Tapwise) -> Response:
    """A hierarchy that a run saw, with secrets masked."""
    sandbox = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}
    return Response(engine.service.journal.screen(id), media_type="application/xml", headers=sandbox)


@router.get(
    "/screenshots/{id}", tags=["runs"], response_class=Response, responses={200: {"content": {"image/jpeg": {}}}}
)
def get_screenshot(id: str, engine: Tapwise) -> Response:
    """A JPEG from a phone. A front end may have sent a PNG or a WebP."""
    file = engine.service.journal.screenshot(id)
    return Response(file, media_type=media_type(file) or "image/jpeg")


@router.get("/health", tags=["service"])
async def health(engine: Tapwise) -> schemas.Health:
    return schemas.Health(provider=engine.extractor.provider, version=VERSION)


def _has_ended(status: Status) -> bool:
    return status not in ("queued", "running", "waiting")


async def reply(service: Runner, run_id: str, response: Response, *, wait: bool) -> Run:
    response.status_code = 200 if wait else 202
    return await _once(service, run_id, lambda status: not wait or status not in ("queued", "running"))


async def _once(service: Runner, run_id: str, reached: Callable[[Status], bool]) -> Run:
    async with aclosing(_changes(service, run_id)) as changes:
        while True:
            if reached(await anext(changes)):
                run = await run_in_threadpool(service.run, run_id)
                if reached(run.status):
                    return run


async def _changes(service: Runner, run_id: str) -> AsyncGenerator[Status, None]:
    """The run's status now, and again after each of its events. Waiting holds no thread."""
    loop, changed = asyncio.get_running_loop(), asyncio.Event()
    with service.listening(run_id, lambda: loop.call_soon_threadsafe(changed.set)):
        while True:
            changed.clear()
            yield service.live_status(run_id) or (await run_in_threadpool(service.run, run_id)).status
            with suppress(TimeoutError):
                async with asyncio.timeout(_RECHECK):
                    await changed.wait()

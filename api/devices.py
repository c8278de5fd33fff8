"""The HTTP routes of the phones: listing them, looking at one, its Back and Home keys, and a demo phone's reset."""

from typing import Literal

from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from agent.finding.apps import name_for
from agent.runs.outline import Outline
from agent.runs.record import Run
from agent.runs.request import Request
from api import schemas
from api.routes import IdempotencyKey, Tapwise, new_router, reply
from models.step import Span, Step

_PRESS_TIME = 20.0
"""Seconds. A key that waited longer, as for another process to let go of the phone, would meet another screen."""

router = new_router("service")


class PressRequest(schemas.Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"key": "back"}]})

    key: Literal["back", "home"]


class App(BaseModel):
    name: str = Field(description="Made from its package, since Android tells no labels over adb.")
    package: str


class Apps(BaseModel):
    apps: list[App]


@router.get("/devices")
def devices(engine: Tapwise) -> schemas.Devices:
    return schemas.Devices(devices=engine.service.devices())


@router.get("/devices/{id}/screen")
def read_screen(id: str, engine: Tapwise) -> Outline:
    """What the phone shows now, with secrets masked and a summary to speak. Nothing is touched or stored."""
    return engine.service.look(id)


@router.get("/devices/{id}/apps")
def list_apps(id: str, engine: Tapwise) -> Apps:
    """The apps that can be opened. Nothing is touched or stored."""
    named = sorted({(name_for(package), package) for package in engine.service.apps(id)})
    return Apps(apps=[App(name=name, package=package) for name, package in named])


@router.post("/devices/{id}/press")
async def press(
    id: str, asked: PressRequest, engine: Tapwise, response: Response, idempotency_key: IdempotencyKey = None
) -> Run:
    """Press Back or Home, in a run of one step. It never waits its turn: a phone that has a run refuses."""
    text = f"Press {asked.key.title()}."
    step = Step("key", verb=Span("Press", 0, 5), target=Span(text[6:-1], 6, len(text) - 1))
    request = Request([step], text, timeout=_PRESS_TIME, at_once=True)
    run_id = await run_in_threadpool(engine.service.submit, request, id, idempotency_key)
    return await reply(engine.service, run_id, response, wait=True)


@router.post("/devices/{id}/reset", status_code=204)
def reset(id: str, engine: Tapwise) -> None:
    """Put a demo phone back as it was at the start. Any other phone refuses, and so does one that has a run."""
    engine.service.reset(id)

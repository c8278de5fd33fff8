"""The HTTP routes that go on from where a run stopped."""

from typing import Self

from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field, model_validator

from agent.mending.starting import start_mend
from agent.mending.stop import Stop, is_open
from agent.runs.record import Run
from agent.runs.request import Confirm, Request, Way
from agent.safety.secrets import MASK
from api import schemas
from api.routes import ACCEPTED, Tapwise, new_router, reply

router = new_router("runs")


class Ways(BaseModel):
    step: int = Field(description="Where the run stopped.")
    steps: list[int] = Field(description="What `skip` and `done` pass over: that step, or all of its repetition.")
    ways: list[Way]
    begun: bool = Field(description="Some of those steps may have been done, so they are not tried again.")
    last: bool = Field(description="No step is left after them.")
    kept: list[str] = Field(description="The saved values that `skip` and `done` take over, by name.")


class MendRequest(schemas.Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"way": "pick", "label": "Last name"}]})

    way: Way
    label: str | None = Field(None, pattern=r"\S", description="With `pick`: the object to use for the step's target.")
    anywhere: bool = Field(False, description="Go on even if the phone is not as the run left it.")
    inputs: schemas.Inputs = Field({}, description="The first run's are not kept. Steps keep their indexes.")
    secrets: schemas.Inputs = Field({})
    confirm: Confirm | None = Field(None, description="By default as in the first run, except that `none` is `risky`.")
    wait: bool = True
    timeout: schemas.Timeout = None

    @model_validator(mode="after")
    def _label_with_pick(self) -> Self:
        if (self.way == "pick") != (self.label is not None):
            raise ValueError('give "label" with the way "pick", and only then')
        return self


@router.get("/runs/{id}/mend")
def ways_on(id: str, engine: Tapwise) -> Ways:
    """The ways in which a run that stopped may go on."""
    stop = Stop.of(engine.service.run(id), engine.service.journal)
    last = not any(is_open(step) for index, step in enumerate(stop.run.steps) if index not in stop.stretch)
    kept = [name for name, value in stop.outputs(passing=True).items() if MASK not in value]
    return Ways(step=stop.step, steps=stop.stretch, ways=stop.ways, begun=stop.begun, last=last, kept=kept)


@router.post("/runs/{id}/mend", responses=ACCEPTED)
async def mend(id: str, asked: MendRequest, engine: Tapwise, response: Response) -> Run:
    """Go on from where a run stopped, in a new run that repeats nothing. Returns as /execute does."""

    def start() -> str:
        confirm = asked.confirm or ("all" if engine.service.run(id).confirm == "all" else "risky")
        settings = Request((), confirm=confirm, **asked.model_dump(include={"inputs", "secrets", "timeout"}))
        return start_mend(engine.service, id, asked.way, asked.label, settings, anywhere=asked.anywhere)

    return await reply(engine.service, await run_in_threadpool(start), response, wait=asked.wait)

"""The HTTP routes of the library: finding a goal's how-tos, and saving a run as one."""

from pydantic import BaseModel, ConfigDict, Field

from agent.library.results import Matches
from agent.library.saving import save
from api import schemas
from api.routes import Tapwise, new_router

router = new_router("library")


class GoalRequest(schemas.Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"goal": "make the text bigger"}]})

    goal: str


class SaveRequest(schemas.Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"title": "See the battery", "goals": ["power left"]}]})

    title: str
    goals: list[str] = Field([], max_length=20, description="Other ways to ask for it.")


class Saved(BaseModel):
    title: str
    text: str
    file: str = Field(description="Its name in the library's folder.")


@router.post("/goals")
def find_how_tos(asked: GoalRequest, engine: Tapwise) -> Matches:
    """The how-tos that a goal may mean, the best first. It needs no device and keeps no goal."""
    return Matches.of(engine.service.library.search(asked.goal))


@router.post("/runs/{id}/save", status_code=201)
def save_run(id: str, asked: SaveRequest, engine: Tapwise) -> Saved:
    """Add a run that succeeded to the library's folder."""
    file, how_to = save(engine.service.run(id), asked.title, asked.goals, engine.service.library, engine.extractor)
    return Saved(title=how_to.title, text=how_to.text, file=file.name)

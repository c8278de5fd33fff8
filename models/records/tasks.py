"""The task format: a how-to, and the actions that carried it out, each with its screen."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from emulator.action import TaskOp
from emulator.geometry import Box
from emulator.screen import Screen
from models.records.errors import BadRecordError, at
from models.step import Kind, When

Place = tuple[int, int]

PIXELHELP = "pixelhelp"


class LabelledStep(BaseModel):
    """Spans are `[start, end)` in code points of the task's text."""

    kind: Kind
    when: When = "always"
    needs_input: bool = False
    verb: Place | None = None
    target: Place | None = None
    argument: Place | None = None
    context: Place | None = None


class RecordedAction(BaseModel):
    screen: str = Field(description="The id of the screen before it.")
    op: TaskOp
    node: int | None = Field(None, ge=0, description="The view, counting <node> elements in document order from 0.")
    box: Box | None = Field(None, description="The clickable view or row that holds the node.")
    text: str | None = Field(None, description="What was typed, if known, or the package that was launched.")
    key: str | None = None
    direction: str | None = None
    step: int | None = Field(None, ge=0, description="The index of the step that it serves.")

    @model_validator(mode="after")
    def _touch_has_box(self) -> Self:
        if self.op in ("CLICK", "LONG_CLICK", "TEXT") and not self.box:
            raise ValueError(f"a {self.op} needs a box")
        return self


class ScreenRow(BaseModel):
    """A line of a screens file."""

    id: str
    xml: str


class Task(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = ""
    text: str
    actions: list[RecordedAction] = Field(min_length=1)
    steps: list[LabelledStep] = []
    package: str | None = Field(None, description="The app that it is about.")
    source: str | None = None
    split: str | None = None
    end: str | None = Field(None, description="The id of the screen after the last action.")
    screens: dict[str, str] = Field({}, description="XML by id. Those that are left out are in a screens file.")

    def screen_of(self, action: RecordedAction) -> Screen:
        with at(f"screen {action.screen}"):
            screen = Screen(self.screens[action.screen])
            if action.node is not None and action.node >= len(screen.nodes):
                raise BadRecordError(f"It has no node {action.node}. Give the screens that the task was recorded on.")
        return screen

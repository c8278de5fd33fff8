"""The bodies of requests and replies, with the examples that the OpenAPI page shows."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator
from pydantic_core import PydanticCustomError

from agent.runs.record import DeviceState, Event, PassedClause, PlannedStep, RankedObject, RunSummary
from agent.runs.record import Status as RunStatus
from agent.runs.request import MAX_CHARACTERS, MAX_STEPS, Confirm
from api.access.bodies import MAX_BODY
from models.grounder.grounding import Status
from models.step import Convention
from models.step import Plan as ReadPlan

MAX_INPUTS = 200
_MOST_IN_A_STEP = 30
EXAMPLE = "Open your device's Settings app. Tap Network & internet. Click Wi-Fi. Turn on Wi-Fi."
_SCREEN = (
    '<hierarchy rotation="0"><node class="android.widget.FrameLayout" package="com.android.settings" '
    'bounds="[0,0][1080,2400]"><node class="android.widget.TextView" text="Wi-Fi" clickable="true" '
    'bounds="[0,300][1080,450]"/></node></hierarchy>'
)

Inputs = Annotated[dict[str, str], Field(max_length=MAX_INPUTS)]
Timeout = Annotated[float | None, Field(gt=0, le=86_400, description="Seconds from now, queue and questions included.")]


def _check_breadth(value: object, most: int, depth: int) -> None:
    """Pydantic makes an error for each bad entry before it counts them, and each takes a kilobyte."""
    if isinstance(value, dict | list):
        if len(value) > most:
            # A ValueError would be kept in the reply's errors, and with it the frames that hold the body.
            raise PydanticCustomError("too_long", "An object or a list here may have at most {n} entries", {"n": most})
        if isinstance(value, dict) and any(len(key) > MAX_CHARACTERS for key in value):
            raise PydanticCustomError("too_long", "A key may have at most {n} characters", {"n": MAX_CHARACTERS})
        for part in (value.values() if isinstance(value, dict) else value) if depth else ():
            _check_breadth(part, most, depth - 1)


class Body(BaseModel):
    # A misspelt "confirm" or "device" must not be passed over.
    model_config = ConfigDict(extra="forbid", str_max_length=MAX_CHARACTERS, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _not_too_broad(cls, given: object) -> object:
        _check_breadth(given, MAX_INPUTS, 0)
        for name, part in given.items() if isinstance(given, dict) else ():
            _check_breadth(part, MAX_STEPS if name == "steps" else MAX_INPUTS, 0)
        return given


class GivenStep(PlannedStep):
    """A step from /plan or from a run, edited or not."""

    model_config = ConfigDict(extra="forbid", str_max_length=MAX_CHARACTERS)

    status: str | None = Field(None, description="Ignored, as are `reason` and `reason_code`.")
    reason: str | None = None
    reason_code: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _not_too_broad(cls, given: object) -> object:
        _check_breadth(given, _MOST_IN_A_STEP, 3)
        return given


Steps = Annotated[list[GivenStep], Field(max_length=MAX_STEPS, fail_fast=True)]


class PlanRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"instruction": EXAMPLE}]})

    instruction: str
    convention: Convention = "steps"
    mask: bool = Field(False, description="Also return the text as a run would store it.")


class Plan(BaseModel):
    steps: list[PlannedStep]
    passed_over: list[PassedClause] = Field(description="The clauses that will not be done, each with its role.")
    masked: str | None = Field(
        None, exclude_if=lambda text: text is None, description="Only with `mask`: the text without what may be secret."
    )

    @classmethod
    def of(cls, plan: ReadPlan, masked: str | None = None) -> Self:
        passed_over = list(map(PassedClause.of, plan.passed_over))
        return cls(steps=list(map(PlannedStep.of, plan.steps)), passed_over=passed_over, masked=masked)


class GroundRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"screen": _SCREEN, "instruction": "Tap Wi-Fi."}]})

    screen: str = Field(max_length=MAX_BODY, description="The XML of a uiautomator dump.")
    step: GivenStep | None = None
    instruction: str | None = None
    screenshot: str | None = Field(
        None, max_length=MAX_BODY, description="A PNG, JPEG or WebP of the display in base64, for wordless icons."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.step is None) == (self.instruction is None):
            raise ValueError('give either "step" or "instruction"')
        return self


class Grounded(BaseModel):
    status: Status
    candidates: list[RankedObject]


class ExecuteRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"instruction": EXAMPLE}]})

    instruction: str | None = None
    steps: Steps | None = Field(None, description="In place of the instruction.")
    device: str | None = Field(None, description="Needed only if there are several.")
    labels: dict[str, str] = Field({}, max_length=MAX_INPUTS, description="In a fleet: any phone that has all these.")
    inputs: Inputs = Field({}, description="Answers in advance, by a step's index or the words that name the value.")
    secrets: Inputs = Field({}, description="Inputs that are secret whatever their steps call them.")
    confirm: Confirm = "risky"
    wait: bool = True
    guide: bool = Field(False, description="Touch nothing: say what to touch, and go on when that is done.")
    screenshots: bool = Field(False, description="Keep a picture of each screen, unless it may show a secret.")
    timeout: Timeout = None
    leave_out: list[NonNegativeInt] = Field([], max_length=MAX_INPUTS, description="The indexes of steps not to do.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.steps is None) == (self.instruction is None):
            raise ValueError('give either "instruction", the text of a how-to, or "steps" from /plan')
        return self


class AnswerRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"question": "5f0c2a9e71bd", "answer": "yes"}]})

    question: str = Field(description="The id of the open question.")
    answer: str = Field(description="yes, no, skip, done, stop, an option, a label, or the text to type.")
    literal: bool = Field(False, description="The answer is a label or a text, even if it is no, skip or done.")
    wait: bool = True


class UndoRequest(Body):
    confirm: Confirm = "risky"
    wait: bool = True
    guide: bool = Field(False, description="The undo of a guided run is always guided.")
    timeout: Timeout = None


class Runs(BaseModel):
    runs: list[RunSummary]


class News(BaseModel):
    status: RunStatus = Field(description="The run's, from before the events were read.")
    events: list[Event]


class Deleted(BaseModel):
    deleted: int


class Devices(BaseModel):
    devices: list[DeviceState]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    provider: str = Field(description="The onnxruntime provider that really runs the models.")
    version: str


class Refusal(BaseModel):
    code: str
    detail: str = Field(description="The cause, and what to change.")

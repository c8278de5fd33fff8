"""A run as the journal stores it and callers read it. Secrets are masked before they get here."""

from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import BaseModel, Field

from agent.runs.request import Confirm, Mend
from agent.undo.changes import Lasting
from emulator.action import Op
from models.grounder.grounding import Candidate
from models.step import Expect, Kind, PassedOver, PolicyName, Reading, Role, Span, Step, When

Status = Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled", "interrupted"]
StepStatus = Literal["pending", "running", "done", "skipped", "failed"]
Outcome = Literal["changed", "unchanged", "unknown"]
QuestionKind = Literal["approve", "choose", "text", "manual"]
EventType = Literal["status", "step", "action", "departure", "question", "guide"]


def now() -> datetime:
    return datetime.now(UTC)


def _is_none(value: object) -> bool:
    return value is None


def _is_empty(value: object) -> bool:
    return not value


class PlannedStep(BaseModel):
    kind: Kind
    when: When = "always"
    needs_input: bool = False
    verb: Span | None = None
    target: Span | None = None
    argument: Span | None = None
    context: Span | None = None
    option: Span | None = Field(
        None, exclude_if=_is_none, description="Only in a list of alternatives: the one it belongs to."
    )
    unless: Span | None = Field(None, exclude_if=_is_none, description='Only after "If you don\'t see X": the X.')
    condition: Span | None = Field(
        None, exclude_if=_is_none, description='Only under a condition: its words, with "If", "Unless" or "Otherwise".'
    )
    expect: Expect | None = Field(
        None, exclude_if=_is_none, description="Only on a `check` or a `wait`: what it must find of its target."
    )
    exact: bool = Field(False, exclude_if=_is_empty, description="Only if true: the target is quoted.")
    unsure: bool = Field(False, exclude_if=_is_empty, description="Only if true: the text may not ask for this step.")
    readings: tuple[Reading, ...] = Field(
        (), exclude_if=_is_empty, description="Only if there are any: other ways to read it, the likeliest first."
    )
    repeats: tuple[Span, ...] = Field(
        (), exclude_if=_is_empty, description='Only if it is repeated: "3 times" or "until …", the outermost first.'
    )

    @classmethod
    def of(cls, step: Step) -> Self:
        return cls.model_validate(step, from_attributes=True)

    def to_step(self) -> Step:
        return Step(**{name: getattr(self, name) for name in PlannedStep.model_fields})


class RunStep(PlannedStep):
    status: StepStatus = "pending"
    reason: str | None = None
    reason_code: str | None = Field(
        None, exclude_if=_is_none, description="Only on a skipped step: its reason, as a code."
    )


class PassedClause(BaseModel):
    """Words of the text that gave no step."""

    text: str
    start: int
    end: int
    role: Role

    @classmethod
    def of(cls, clause: PassedOver) -> Self:
        return cls(text=clause.span.text, start=clause.span.start, end=clause.span.end, role=clause.role)


class RankedObject(BaseModel):
    label: str
    bounds: tuple[int, int, int, int]
    point: tuple[int, int]
    score: float

    @classmethod
    def of(cls, candidate: Candidate) -> Self:
        thing = candidate.object
        return cls(label=thing.label, bounds=thing.bounds, point=candidate.point, score=candidate.score)


class RunAction(BaseModel):
    step: int
    op: Literal[Op, "SCREENSHOT"]
    label: str | None
    point: tuple[int, int] | None
    end: tuple[int, int] | None = Field(description="Where a swipe ended.")
    text: str | None = Field(description="The typed text, the key or the package.")
    screen: str = Field(description="The id of the hierarchy that it was chosen on.")
    outcome: Outcome = "unknown"
    after: str | None = Field(None, description="The id of the hierarchy once it had settled.")
    screenshot: str | None = Field(None, description="The id of a picture of `screen`, if those were asked for.")
    screenshot_withheld: bool = Field(
        False, exclude_if=_is_empty, description="Only if true: no picture is kept, as the screen may show a secret."
    )
    bounds: tuple[int, int, int, int] | None
    aside: bool = Field(description="Not in the text, but on the way: a scroll, or closing a keyboard or a pop-up.")
    candidates: list[RankedObject]
    at: datetime = Field(default_factory=now)
    seconds: float | None = Field(None, description="From sending it until the screen had settled.")


class Departure(BaseModel):
    """A way in which the run differed from the text."""

    step: int
    code: str
    message: str
    target: str | None = Field(None, exclude_if=_is_none, description="The text's words for the thing.")
    label: str | None = Field(None, exclude_if=_is_none, description="The screen's words for it.")
    heading: str | None = Field(None, exclude_if=_is_none, description="The page's title, or what a dialog said.")


class Problem(BaseModel):
    code: str
    step: int | None = None
    message: str
    nearest: list[str] = Field([], description="The labels most like a target that was not found.")
    screen: str | None = None
    screenshot: str | None = Field(None, exclude_if=_is_none, description="A picture of `screen`, if asked for.")


class Question(BaseModel):
    id: str
    code: str
    step: int
    kind: QuestionKind
    message: str
    options: list[str]
    secret: bool
    expires_at: datetime
    bounds: tuple[int, int, int, int] | None = Field(None, description="Of the object that awaits approval.")
    screen: str | None = None


class RunSummary(BaseModel):
    id: str
    status: Status = "queued"
    device: str
    title: str = Field("", description="The start of its text, or of its targets.")
    created_at: datetime = Field(default_factory=now)
    ended_at: datetime | None = None
    question: Question | None = None
    error: Problem | None = None


class Run(RunSummary):
    instruction: str | None
    policy: PolicyName = Field("skills", description="What turned its steps into actions.")
    confirm: Confirm | None = Field(
        None, exclude_if=_is_none, description="Which steps waited for approval. Runs of 0.1.0 lack it."
    )
    screenshots: bool = Field(False, exclude_if=_is_empty, description="Only if true: pictures were asked for.")
    guide: bool = Field(False, exclude_if=_is_empty, description="Only if true: it was to touch nothing.")
    given: dict[int, str] = Field(
        {}, exclude_if=_is_empty, description="For each step that had an input: yes, no, skip, done or `value`."
    )
    mends: Mend | None = Field(None, exclude_if=_is_none, description="Only if it goes on from another run's stop.")
    mended_by: str | None = Field(None, exclude_if=_is_none, description="The run that went on from this one.")
    screen: str | None = Field(None, exclude_if=_is_none, description="The id of the hierarchy that it ended on.")
    fingerprint: str | None = Field(
        None,
        exclude_if=_is_none,
        description="Only with an Idempotency-Key: a hash of the settings, by which a repeat is known.",
    )
    remasked: int = Field(
        0, exclude_if=_is_empty, description="Only if above 0: how often a late secret changed what had been told."
    )
    steps: list[RunStep]
    passed_over: list[PassedClause] = Field([], exclude_if=_is_empty, description="Only if there is any.")
    actions: list[RunAction] = []
    departures: list[Departure] = []
    unused_inputs: list[str] = Field([], description="The keys of `inputs` that answered nothing.")
    outputs: dict[str, str] = Field({}, description="The values that it saved from the screen, by name.")
    undoes: str | None = Field(None, exclude_if=_is_none, description="Only in an undo: the run that it undoes.")
    not_undone: list[Lasting] = Field(
        [], exclude_if=_is_empty, description="Only in an undo: what that run did, and can't be put back."
    )

    @property
    def named_screenshots(self) -> list[tuple[str, str]]:
        """The name and the picture's id of each that a step asked for, and that was not withheld."""
        taken = (action for action in self.actions if action.op == "SCREENSHOT")
        return [(action.label or "screenshot", action.screenshot) for action in taken if action.screenshot]

    def name_itself(self) -> None:
        targets = " > ".join(step.target.text if step.target else step.kind for step in self.steps[:9])
        self.title = " ".join((self.instruction or "Undo: " * bool(self.undoes) + targets)[:240].split())[:120]

    def end(self, status: Status, error: Problem | None) -> None:
        self.status, self.error, self.question, self.ended_at = status, error, None, now()
        for index, step in enumerate(self.steps):
            if error and (step.status == "running" or index == error.step):
                step.status, step.reason, step.reason_code = "failed", error.message, None
            elif step.status == "pending":
                step.reason = "The run ended before this step."


class DeviceState(BaseModel):
    id: str
    run: str | None = Field(description="The run that has it now.")
    queued: int
    demo: bool = Field(False, exclude_if=_is_empty, description="Only if true: a demo phone, which can be reset.")
    labels: dict[str, str] = Field({}, exclude_if=_is_empty, description="Only in a fleet.")


class Event(BaseModel):
    id: int = Field(description="Counts from 1 within the run.")
    type: EventType
    status: Status
    step: int | None
    step_status: StepStatus | None = Field(None, description="In a `step` event.")
    message: str = Field(description="A sentence to speak.")
    at: datetime = Field(default_factory=now)
    action: RunAction | None = None
    question: Question | None = None

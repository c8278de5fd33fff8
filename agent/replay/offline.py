"""A task on its recorded screens, scored as the paper does: step k on screen k, whatever came before."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from agent.errors import EmptyInstructionError, InstructionTooLongError
from agent.replay.recording import Agreement, Recorded
from agent.runs.planning import plan
from models.extractor import Extractor
from models.extractor.document import UnreadableError
from models.grounder.grounder import Grounder
from models.records.tasks import PIXELHELP, RecordedAction, Task
from models.step import Step


class Failure(BaseModel):
    step: int
    """An index into the recorded actions that are scored."""
    message: str


class Measure(BaseModel):
    complete: bool
    partial: float
    failure: Failure | None


class ScoredTask(BaseModel):
    id: str
    steps: int
    exact: Measure
    row: Measure
    unasked: bool
    """Complete by row, and sure of every step."""
    unscored_text: list[int]
    """The steps whose typed text is unknown. Their operation and field are still compared."""


def score(task: Task, extractor: Extractor, grounder: Grounder) -> ScoredTask:
    actions = list(_scored_actions(task))
    try:
        steps: Sequence[Step] = plan(extractor, task.text).steps
    except (EmptyInstructionError, InstructionTooLongError, UnreadableError):
        steps = []
    if steps and steps[0].kind == "open" and not (actions and Recorded.of(task, actions[0]).opens(steps[0])):
        steps = steps[1:]
    matches: list[Agreement] = []
    for step, action in zip(steps, actions, strict=False):
        matches.append(Recorded.of(task, action).match(step, grounder))
        if not matches[-1].row:
            break
    row = measure([None if one.row else one.fault for one in matches], len(steps), len(actions))
    return ScoredTask(
        id=task.id,
        steps=len(actions),
        exact=measure([None if one.exact else one.fault for one in matches], len(steps), len(actions)),
        row=row,
        unasked=row.complete and all(one.sure for one in matches),
        unscored_text=[index for index, action in enumerate(actions) if action.op == "TEXT" and action.text is None],
    )


def measure(faults: Sequence[str | None], read: int, recorded: int) -> Measure:
    """Only the steps before the first mismatch count. Extra ones spoil `complete` but not `partial`."""
    right, fault = next(((index, fault) for index, fault in enumerate(faults) if fault), (len(faults), None))
    if not fault and read != recorded:
        fault = f"The recording has {recorded} steps, and the text was read as {read}."
    failure = Failure(step=right, message=fault) if fault else None
    return Measure(complete=not fault, partial=right / recorded if recorded else 1, failure=failure)


def _scored_actions(task: Task) -> Iterator[RecordedAction]:
    """A scroll that no step asks for is the run's own business. In PixelHelp, as in the paper, each is a step."""
    swipes = {index for index, step in enumerate(task.steps) if step.kind == "swipe"}
    for action in task.actions:
        if action.op != "SWIPE" or task.source == PIXELHELP or action.step in swipes:
            swipes -= {action.step}
            yield action

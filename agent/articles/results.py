"""What a run says about the procedure that it carried out, and whose fault it is if it stopped."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from agent.runs.record import Departure, Problem, Run
from agent.steps.speech import quoted
from models.step import words
from models.wording import fold

Result = Literal["passed", "drifted", "needs a person", "broken", "skipped", "not checked"]
"""`skipped` is for another Android version. `not checked` is trouble with the phone, and says nothing of the text."""
RESULTS: tuple[Result, ...] = ("passed", "drifted", "needs a person", "broken", "skipped", "not checked")

# The phone was read well, and it is not as the article says.
_BROKEN = frozenset(
    {"not_found", "disabled", "check_failed", "wait_expired", "no_effect", "not_a_field"}
    | {"switch_unchanged", "text_mismatch"}
)
# The article may well be right, but only a person could tell.
_UNDECIDED = frozenset(
    {"covered", "unsteady", "endless_list", "not_confirmed", "no_focus", "unclear"}
    | {"nothing_done", "no_alternative", "declined"}
)
_EDITS = {
    "missing_row": "Take this step out.",
    "expanded": "Add a step that opens it.",
    "moved": "Add a step that opens that page.",
}
_ADVICE = {
    "risky": "Allow it with --allow-risky, on a phone that may be wiped.",
    "needs_input": "Answer it with --input {index}=VALUE.",
    "ambiguous": "Name it exactly in the article, or answer with --input {index}=LABEL.",
    "alternatives": "Choose with --input {index}=NAME.",
    "unsaved_work": "An earlier procedure may have left it so. Reset the phone with --before-each.",
}
_NO_START = "It was run from the home screen. If it starts elsewhere, say so: <!-- tapwise start: Settings > Apps -->."


class Finding(BaseModel):
    result: Result
    """`passed` for a remark that is no fault of the article's."""
    code: str
    step: int | None = None
    """An index into the steps."""
    message: str


class CheckedStep(BaseModel):
    line: int
    action: str
    """What it was read as."""
    quote: str
    """The article's words."""
    checked: bool = False
    """The phone showed it to be right or wrong."""
    remark: str | None = None


class Checked(BaseModel):
    file: str
    line: int
    title: str
    result: Result
    findings: list[Finding]
    steps: list[CheckedStep]
    run: str | None = None
    seconds: float = 0
    screen: list[str] = []
    """The labels in view where it stopped."""

    @property
    def checked(self) -> int:
        return sum(step.checked for step in self.steps)

    def line_of(self, finding: Finding) -> int:
        return self.line if finding.step is None else self.steps[finding.step].line


def worst(findings: Sequence[Finding]) -> Result:
    return max((finding.result for finding in findings), key=RESULTS.index, default="passed")


def findings_of(run: Run) -> Iterator[Finding]:
    for departure in run.departures:
        yield _departure(run, departure)
    if question := run.question:
        message = f"{question.message} {_ADVICE.get(question.code, '').format(index=question.step)}".strip()
        yield Finding(result="needs a person", code=question.code, step=question.step, message=message)
    elif run.error:
        yield _stop(run, run.error)


def _departure(run: Run, departure: Departure) -> Finding:
    code, message = departure.code, departure.message
    target = words(run.steps[departure.step].target)
    edit = _EDITS.get(code, "")
    # Being on the step's own page is harmless. Being on a later step's page means that this row is gone.
    if code == "already_done" and fold(quoted(target)) not in fold(message):
        edit = f"The way there has no {quoted(target)}. Take this step out."
    result: Result = "drifted" if edit or code == "renamed" else "passed"
    if code == "renamed":
        message = message.replace("The text says", "The article says", 1).replace(", and the screen", ", the screen", 1)
    return Finding(result=result, code=code, step=departure.step, message=f"{message} {edit}".strip())


def _stop(run: Run, error: Problem) -> Finding:
    result: Result = "broken" if error.code in _BROKEN else "not checked"
    advice, index = _ADVICE.get(error.code, ""), error.step or 0
    before = run.steps[index - 1] if index else None
    if error.code in _UNDECIDED:
        result = "needs a person"
    elif error.code == "not_found" and before and before.when == "if_wanted" and before.status == "skipped":
        result, advice = "needs a person", f"It may need the optional step before it: --input {index - 1}=yes."
    elif error.code == "not_found" and not any(step.kind == "open" for step in run.steps[: index + 1]):
        advice = _NO_START
    return Finding(result=result, code=error.code, step=error.step, message=f"{error.message} {advice}".strip())


def checked_steps(run: Run, findings: Sequence[Finding]) -> set[int]:
    """A step that was skipped, handed to a person or only waited out proves nothing. A switch that was read does."""
    acted = {action.step for action in run.actions if not action.aside}
    faulted = {one.step for one in findings if one.result in ("broken", "drifted") and one.step is not None}
    return faulted | {
        index
        for index, step in enumerate(run.steps)
        if (step.status == "done" and index in acted)
        or (step.status == "done" and step.kind in ("find", "check", "wait") and step.target and not step.needs_input)
        or (step.kind in ("on", "off") and (step.reason or "").endswith(f"is {step.kind} already."))
    }

"""What a run says about the procedure that it carried out, and whose fault it is if it stopped."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from agent.articles.procedures import Doubt, Omission, SkipCode
from agent.codes import Cause, Meaning, meaning_of_error
from agent.errors import BadStepError, UnknownValueError
from agent.runs.outline import Outline
from agent.runs.planning import excerpt
from agent.runs.record import Departure, Problem, Run, RunStep
from agent.speech import quoted
from emulator.errors import TapwiseError
from models.english.flows.repeating import repetition_of
from models.step import SWITCH_KINDS, Role
from models.wording import fold

Result = Literal["passed", "drifted", "flaky", "needs a person", "broken", "skipped", "not checked"]
"""`skipped` is for another Android version. `not checked` is trouble with the phone, and says nothing of the text."""
RESULTS: tuple[Result, ...] = ("passed", "drifted", "flaky", "needs a person", "broken", "skipped", "not checked")

_RESULT_OF: dict[Meaning, Result] = {"wrong": "broken", "undecided": "needs a person", "trouble": "not checked"}
_EDITS = {
    Cause.MISSING_ROW.code: "Take this step out.",
    Cause.EXPANDED.code: "Add a step that opens it.",
    Cause.MOVED.code: "Add a step that opens that page.",
}
_ADVICE = {
    "risky": "Allow it with --allow-risky, on a phone that may be wiped.",
    "needs_input": "Answer it with --input {place}=VALUE.",
    "ambiguous": "Name it exactly in the article, or answer with --input {place}=LABEL.",
    "condition": "Answer it with --input {place}=yes or --input {place}=no.",
    "unsure": "Word it as a plain command, or answer with --input {place}=yes or --input {place}=no.",
    "alternatives": "Choose with --input {place}=NAME.",
    Cause.ASKS_TO_SAVE.code: "An earlier procedure may have left it so. Reset the phone with --before-each.",
}
_DOUBTS: dict[Doubt, tuple[Result, str, str]] = {
    "unread_item": ("broken", "unread", "No step was read in the item {words}. Word it as a plain command."),
    "unread": ("needs a person", "unread", "No step was read in {words}, which looks like a command."),
    "unjudged": ("needs a person", "unjudged", "No step was read in {words}, so it was not judged."),
}
_NOT_JUDGED = {
    cause.code for cause in (Cause.NOT_ASKED_FOR, Cause.NOT_FOUND, Cause.SKIPPED_BY_PERSON, Cause.DONE_BY_PERSON)
}
_NO_START = "It was run from the home screen. If it starts elsewhere, say so: <!-- tapwise start: Settings > Apps -->."


class Finding(BaseModel):
    result: Result
    """`passed` for a remark that is no fault of the article's."""
    code: str
    step: int | None = None
    """An index into the steps."""
    line: int | None = Field(None, exclude_if=lambda line: line is None)
    """For words that gave no step."""
    message: str


class PassedWords(BaseModel):
    line: int
    text: str
    role: Role
    why: str


class SkippedSection(BaseModel):
    file: str
    line: int
    title: str
    code: SkipCode
    message: str

    @property
    def may_hold_steps(self) -> bool:
        return self.code != "no_steps"


class CheckedStep(BaseModel):
    line: int
    action: str
    """What it was read as."""
    quote: str
    """The article's words."""
    checked: bool = False
    """The phone showed it to be right or wrong."""
    remark: str | None = None


class Screenshot(BaseModel):
    name: str
    of_stop: bool = False
    """It shows where the procedure went wrong. Any other is one that a step asked for."""
    picture: str = Field(repr=False)
    """In base64."""
    file: str | None = None
    """Where it was written."""


class Checked(BaseModel):
    file: str
    line: int
    title: str
    tags: list[str] = []
    result: Result
    findings: list[Finding]
    steps: list[CheckedStep]
    passed_over: list[PassedWords] = []
    device: str | None = None
    run: str | None = None
    seconds: float = 0
    screen: list[str] = []
    """The labels in view where it stopped."""
    stop_screen: Outline | None = None
    outputs: dict[str, str] = {}
    screenshots: list[Screenshot] = []
    took_risk: bool = False
    """It may have sent a risky action that is not safe to send again. Only a check that asks for this is told."""
    attempt: int = 1
    other_attempts: "list[Checked]" = []

    @property
    def attempts(self) -> "list[Checked]":
        """All of them, in their order."""
        return sorted([self, *self.other_attempts], key=lambda one: one.attempt)

    @property
    def checked(self) -> int:
        return sum(step.checked for step in self.steps)

    def line_of(self, finding: Finding) -> int:
        return (finding.line or self.line) if finding.step is None else self.steps[finding.step].line


def worst(findings: Sequence[Finding]) -> Result:
    return max((finding.result for finding in findings), key=RESULTS.index, default="passed")


def refusal(error: TapwiseError) -> Finding:
    """For a procedure that gave no run. One with a step that can't be taken as written is itself at fault."""
    result: Result = "broken" if isinstance(error, UnknownValueError | BadStepError) else "not checked"
    return Finding(result=result, code=error.code, message=str(error))


def doubts_about(omissions: Sequence[Omission], mask: Callable[[str], str]) -> Iterator[Finding]:
    for omission in omissions:
        if omission.doubt:
            result, code, message = _DOUBTS[omission.doubt]
            message = message.format(words=excerpt(mask(omission.span.text)))
            yield Finding(result=result, code=code, line=omission.line, message=message)


def findings_of(
    run: Run, had_nothing_to_change: Callable[[int], bool], place_of: Callable[[int], str]
) -> Iterator[Finding]:
    """The first function tells whether a step tapped what was chosen already. The second gives its key for --input."""
    for departure in run.departures:
        unchanged = departure.code == Cause.NOTHING_CHANGED.code
        if unchanged and not (_works_by_repetition(run, departure.step) or had_nothing_to_change(departure.step)):
            yield Finding(result="broken", code=departure.code, step=departure.step, message=departure.message)
        else:
            yield _departure(departure)
    for index, step in enumerate(run.steps):
        if step.kind == "check" and step.reason_code in _NOT_JUDGED:
            message = f"This expectation was not judged. {step.reason}"
            yield Finding(result="needs a person", code="unjudged", step=index, message=message)
        elif step.reason_code == Cause.UNSURE_AND_ABSENT.code:
            message = f"{step.reason} Word it as a plain command, or plainly as a remark."
            yield Finding(result="needs a person", code=step.reason_code, step=index, message=message)
        elif step.reason_code == Cause.WITHHELD.code:
            yield Finding(result="passed", code=step.reason_code, step=index, message=step.reason or "")
    if question := run.question:
        advice = _ADVICE.get(question.code, "").format(place=shlex.quote(place_of(question.step)))
        message = f"{question.message} {advice}".strip()
        # The row is not where the article says, whatever else the search has to offer.
        result: Result = "broken" if question.code == "which_setting" else "needs a person"
        yield Finding(result=result, code=question.code, step=question.step, message=message)
    elif run.error:
        yield _stop(run, run.error, place_of)


def _works_by_repetition(run: Run, index: int) -> bool:
    """Not each of many taps need show. An "until" has its own test, which stops the run if it never holds."""
    repeats = run.steps[index].repeats
    changed = any(one.step == index and not one.aside and one.outcome == "changed" for one in run.actions)
    return bool(repeats and changed) or any(repetition_of(repeat.text).condition for repeat in repeats)


def _departure(departure: Departure) -> Finding:
    code, message, target = departure.code, departure.message, departure.target or ""
    edit = _EDITS.get(code, "")
    # Being on the step's own page is harmless. Being on a later step's page means that this row is gone.
    if code == Cause.ON_THE_PAGE.code and fold(target) != fold(departure.heading or ""):
        edit = f"The way there has no {quoted(target)}. Take this step out."
    if code == Cause.SEARCHED.code:
        path = " > ".join(filter(None, ("Settings", departure.heading, departure.label)))
        edit = f"Give the way as {quoted(path)}."
    if renamed := code == Cause.RENAMED.code:
        message = f"The article says {quoted(target)}, the screen says {quoted(departure.label or '')}."
    result: Result = "drifted" if edit or renamed else "passed"
    return Finding(result=result, code=code, step=departure.step, message=f"{message} {edit}".strip())


def _stop(run: Run, error: Problem, place_of: Callable[[int], str]) -> Finding:
    result, missing = _RESULT_OF[meaning_of_error(error.code)], error.code == Cause.NOT_FOUND.code or error.nearest
    advice, index = _ADVICE.get(error.code, ""), error.step or 0
    before = run.steps[index - 1] if index else None
    if missing and before and before.when == "if_wanted" and before.status == "skipped":
        place = shlex.quote(place_of(index - 1))
        result, advice = "needs a person", f"It may need the optional step before it: --input {place}=yes."
    elif missing and not any(step.kind in ("open", "link") for step in run.steps[: index + 1]):
        advice = _NO_START
    return Finding(result=result, code=error.code, step=error.step, message=f"{error.message} {advice}".strip())


def checked_steps(run: Run, findings: Sequence[Finding]) -> set[int]:
    """A step that was skipped, handed to a person or only waited out proves nothing. A switch that was read does."""
    acted = {action.step for action in run.actions if not action.aside}
    faulted = {one.step for one in findings if one.result in ("broken", "drifted") and one.step is not None}
    return faulted | {index for index, step in enumerate(run.steps) if _is_proven(step, acted=index in acted)}


def _is_proven(step: RunStep, *, acted: bool) -> bool:
    if step.status == "done":
        looked = step.kind in ("find", "check", "wait") and step.target is not None and not step.needs_input
        return acted or looked or step.kind in ("save", "clear", "screenshot")
    if step.repeats and step.kind not in SWITCH_KINDS:
        # Its status is that of its last round, or of an "until" that held before the first.
        return acted and step.status == "skipped"
    return step.reason_code == Cause.ALREADY_SET.code

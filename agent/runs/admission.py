"""What a request must get past before it is queued, so that a fault in it costs no touch."""

from contextlib import suppress
from math import prod

from agent.errors import BadStepError, NoStepsError, StopError, TooManyStepsError
from agent.runs.request import MAX_STEPS, Request
from agent.runs.values import Values, check_names
from models.english.flows.repeating import repetition_of, rounds_in
from models.step import VALUE, Kind, Span, Step, words

MOST_ROUNDS = 1_000
ROUNDS_UNTIL = 20
"""The bound of an "until" that names none."""

_NEEDS: dict[Kind, tuple[str, ...]] = {
    "save": ("target", "argument"),
    "drag": ("target", "context"),
    "link": ("argument",),
    "stop": ("target",),
    "clear_data": ("target",),
    "grant": ("target", "argument"),
    "revoke": ("target", "argument"),
    "panel": ("target",),
    "screenshot": ("argument",),
}


def check_steps(request: Request) -> None:
    if not request.steps:
        raise NoStepsError('The text has no steps. Write what to do, as in "Open Settings. Tap Display."')
    if len(request.steps) > MAX_STEPS:
        raise TooManyStepsError(f"A run may have at most {MAX_STEPS} steps. Split the text.")
    for number, step in enumerate(request.steps, 1):
        _check_step(number, step)
    check_names(request)
    values, rounds = Values(request), dict[Span, int]()
    for repeat in {repeat for step in request.steps for repeat in step.repeats}:
        # A count that is saved from the screen is known only later.
        with suppress(StopError):
            rounds[repeat] = rounds_of(repeat, values)
    if sum(prod(rounds.get(repeat, 1) for repeat in step.repeats) for step in request.steps) > MAX_STEPS:
        raise TooManyStepsError(f"A run may have at most {MAX_STEPS} steps, with each repetition counted. Split it.")


def rounds_of(repeat: Span, values: Values) -> int:
    """How often its steps are done, or at most."""
    if not (count := repetition_of(repeat.text).count):
        return ROUNDS_UNTIL
    rounds = rounds_in(values.filled(count))
    if rounds is None or rounds > MOST_ROUNDS:
        raise BadStepError(f"A repetition needs a whole number of times, from 0 to {MOST_ROUNDS:,}.")
    return rounds


def _check_step(number: int, step: Step) -> None:
    if step.kind == "run":
        raise BadStepError(
            f"Step {number} runs another file. Only `tapwise check` and `tapwise run --file` read files, so put that "
            "file's steps in the text."
        )
    if lacking := [name for name in _NEEDS.get(step.kind, ()) if not words(getattr(step, name))]:
        raise BadStepError(f"Step {number} lacks its {' and its '.join(lacking)}.")
    if step.kind == "save" and not VALUE.fullmatch(f"${{{words(step.argument)}}}"):
        raise BadStepError(f"Step {number} must save its value under a name of letters, digits and underscores.")

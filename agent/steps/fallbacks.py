"""Steps whose target may be missing: "If you see X, tap it", and "Tap X. If you don't see X, tap Y"."""

from contextlib import suppress
from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, Skip
from agent.finding.search import Search
from agent.runs.questions import Asking
from agent.skills import coded_skill
from agent.speech import quoted, shall_i
from agent.steps.active import ActiveStep
from agent.steps.moves import Moves, attempt, reply_to
from agent.steps.view import View
from models.extractor.branches import refers_back
from models.step import Step


class Fallbacks:
    def __init__(self) -> None:
        self._missing: ActiveStep | None = None
        """A step whose target was not found, while its fallback is being tried."""

    def allowing_for_absence(self, step: ActiveStep, moves: Moves[None]) -> Moves[None]:
        """The moves, with a missing target made a skip where the text foresees it."""
        try:
            yield from moves
        except NotFoundError as error:
            falls_back = has_fallback(step.view)
            if self._missing or not (step.view.step.when == "if_shown" or falls_back):
                raise
            self._missing = step if falls_back else None
            unmet = error.reason.cause is Cause.SHOULD_BE_SHOWN
            raise Skip(replace(error.reason, cause=Cause.NOT_FOUND) if unmet else error.reason) from None

    def is_needed(self, step: ActiveStep, unless: str, admitted: set[int]) -> Moves[bool]:
        """For a step that is only to be done if `unless` is missing. `admitted` are the steps that were to be done."""
        run, view = step.run, step.view
        before = run.sequence[step.place - 1]
        earlier = run.control.request.steps[before] if step.place else None
        if earlier and earlier.unless == view.step.unless:
            return before in admitted
        if earlier and refers_back(unless, earlier):
            return self._missing is not None
        if view.sees(Step("find").aimed_at(unless)):
            return False
        if not view.may_be_translated(unless):
            return True
        message = f"I can't tell whether {quoted(unless)} is here in the phone's language. {shall_i([view.step])}"
        return (yield from attempt(reply_to, Asking("approve", "condition", message))) == "yes"

    def second_try_after(self, step: ActiveStep) -> tuple[ActiveStep, Moves[None]] | None:
        """A fallback either stands in for the missing target, or is the way to it. Once it has ended, see which."""
        missing, view = self._missing, step.view
        if not missing or missing is step or (view.later_steps and view.later_steps[0].unless):
            return None
        self._missing = None
        if view.sees_next_step():
            return None
        again = ActiveStep(step.run, missing.place)
        return again, self.allowing_for_absence(again, _if_there_now(again.view))


def has_fallback(view: View) -> bool:
    following = next(iter(view.later_steps), None)
    return bool(following and following.unless and refers_back(following.unless.text, view.step))


def _if_there_now(view: View) -> Moves[None]:
    """The skill, if its target turns out to be there by its very name."""
    search = Search(view)
    with suppress(NotFoundError):
        yield from attempt(search.reach)
    if not view.can_tap(search.view.step):
        raise Skip(Reason(Cause.FALLBACK_STOOD_IN, target=search.view.target))
    yield from coded_skill(search.view)

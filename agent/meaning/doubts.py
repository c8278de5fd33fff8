"""Steps that the text may not ask for: none is done on a guess, and none is dropped in silence."""

from agent.codes import Cause, Reason
from agent.errors import Skip, StopError
from agent.finding.sweep import OPTIONAL_TIME, look_for
from agent.meaning.readings import TOUCHING, rivals_of
from agent.runs.questions import Asking
from agent.speech import LONG_QUOTE, quoted, shall_i
from agent.steps.active import ActiveStep
from agent.steps.moves import Moves, attempt, reply_to
from agent.steps.view import View
from models.controls.values import is_definite
from models.english.controls.answers import WHEN_ASKED
from models.english.instructions import scrolls
from models.screen.pages import dialog
from models.step import Step, words
from models.wording import fold


class Doubts:
    def __init__(self) -> None:
        self._wanted: dict[int, bool] = {}
        """For each step that an answer has covered."""

    def admit(self, step: ActiveStep, *, sets: bool) -> Moves[None]:
        """Raises `Skip` unless the step is sure, harmless or wanted. `sets`: whatever its kind, it sets a control."""
        planned = step.view.step
        if not planned.unsure or planned.option:
            return
        if step.index not in self._wanted:
            if not sets and (_only_looks(planned) or planned.kind in ("manual", "check")):
                return
            if not step.input and (_ends_sure_setting(step) if sets else _answers_prompt(step.view)):
                return
            self._wanted |= yield from _settle(step, sets=sets)
        if not self._wanted[step.index]:
            raise Skip(Reason(Cause.SKIPPED_BY_PERSON))


def allowing_for_doubt(step: Step, moves: Moves[None]) -> Moves[None]:
    """The moves, with a failure made a skip if the step is unsure and only looks."""
    try:
        yield from moves
    except StopError as error:
        if not (step.unsure and _only_looks(step)) or error.reason.cause.value.meaning != "wrong":
            raise
        raise Skip(Reason(Cause.UNSURE_AND_FAILED, detail=str(error))) from None


def _only_looks(step: Step) -> bool:
    return step.kind in ("find", "wait") or (step.kind == "swipe" and scrolls(fold(words(step.verb))))


def _ends_sure_setting(step: ActiveStep) -> bool:
    """Whether it is the "80%" of a bare "Set Zoom to 80%", where there is no doubt about "Set Zoom"."""
    view, before = step.view, step.view.step_before
    if not before or before.unsure or before.when != "always":
        return False
    request = step.run.control.request
    said, value = fold(request.quotes.of_clauses([step.index])).strip(" .!"), fold(view.target)
    if before.kind == "manual":
        # "Drag it to 20%" may be read as a command that names no control, and a tap.
        is_bare = said.endswith(f"{fold(request.quote(step.index - 1))} {value}")
    else:
        is_bare = before.verb is not None and before.verb == view.step.verb and said.startswith(fold(before.verb.text))
    is_bare = is_bare and said.endswith(f" to {value}")
    return is_bare and is_definite(view.target) and not is_definite(words(before.target))


def _answers_prompt(view: View) -> bool:
    """Whether the text foretells a question, and the dialog in front has the very answer that it commands."""
    said = WHEN_ASKED.fullmatch(fold(view.clause).strip(" .!"))
    is_command = said and view.step.kind == "tap" and said["command"] == fold(view.quote).strip(" .!")
    return bool(is_command and dialog(view.screen) and view.can_tap(view.step))


def _settle(step: ActiveStep, *, sets: bool) -> Moves[dict[int, bool]]:
    """One answer covers the unsure steps that follow in the same clause."""
    request, view = step.run.control.request, step.view
    steps, clause_of = request.steps, request.quotes.clause_of
    together = step.stretch(lambda index: steps[index].unsure and clause_of(index) == clause_of(step.index))
    if step.input:
        return dict.fromkeys(together, step.is_wanted())
    if not sets and (yield from attempt(_is_needless, view)):
        raise Skip(Reason(Cause.UNSURE_AND_ABSENT, target=view.target))
    said = quoted(request.quotes.of_clauses(together), LONG_QUOTE)
    asked = shall_i([steps[index] for index in together], sets=sets)
    message = f"I am not sure that the text asks for this: {said}. {asked}"
    return dict.fromkeys(together, (yield from attempt(reply_to, Asking("approve", "unsure", message))) == "yes")


def _is_needless(view: View) -> Moves[bool]:
    """Whether the page has nothing like its target, and has that of the next sure step by its very name."""
    step, sure = view.step, next((later for later in view.later_steps if not later.unsure), None)
    if not step.target or step.needs_input or step.kind not in (*TOUCHING, "type"):
        return False
    if not sure or not sure.target or sure.needs_input or sure.when != "always" or sure.expect == "absent":
        return False
    rivals, goes_on = rivals_of(step), False

    def is_here() -> bool:
        nonlocal goes_on
        goes_on = goes_on or view.bears_out(sure)
        return any(map(view.may_see, rivals))

    return not (yield from look_for(view, is_here, patience=OPTIONAL_TIME, taps=False)) and goes_on

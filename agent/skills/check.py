"""The steps that touch nothing but a list: find, wait and check, and those that are the person's."""

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, StopError
from agent.finding.choosing import with_target
from agent.finding.popups import decline_popups
from agent.finding.search import Search
from agent.speech import LONG_QUOTE, quoted
from agent.steps.moves import Moves, attempt, changes_by, hand_over
from agent.steps.view import View
from models.english import expectations
from models.english.instructions import seconds
from models.screen.objects import ScreenObject
from models.screen.pages import is_loading
from models.step import Step, words
from models.wording import fold

WAIT_TIME = 30.0


def find(view: View) -> Moves[None]:
    search = Search((yield from with_target(view)))
    yield from attempt(search.locate)


def manual(view: View) -> Moves[None]:
    yield from attempt(_leave_to_person, view)


def wait(view: View) -> Moves[None]:
    yield from attempt(_wait, view)


def check(view: View) -> Moves[None]:
    if view.step.needs_input or not view.step.target:
        return (yield from manual(view))
    yield from attempt(_check, view, Search(view))


def _leave_to_person(view: View) -> Moves[None]:
    yield from hand_over("manual_step", f"This step is yours: {quoted(view.quote, LONG_QUOTE)}.")


def _wait(view: View) -> Moves[None]:
    duration = seconds(words(view.step.argument))
    deadline = view.now + (duration or WAIT_TIME)
    if not view.step.target:
        if duration is None and not is_loading(view.screen):
            return (yield from _leave_to_person(view))
        while (duration is not None or is_loading(view.screen)) and view.now < deadline:
            yield from changes_by(deadline)
        if duration is None and is_loading(view.screen):
            raise StopError(Reason(Cause.STILL_LOADING))
        return
    name = expectations.awaited_name(view.target)
    leaving = expectations.awaits_absence(_claim(view, name))
    while view.sees(Step("find").aimed_at(name)) == leaving:
        if not (yield from decline_popups(view)) and not (yield from changes_by(deadline)):
            raise StopError(Reason(Cause.DID_NOT_GO_AWAY if leaving else Cause.DID_NOT_APPEAR, target=name))


def _claim(view: View, target: str) -> str:
    """What the step says of its target. A "not" may lie outside the argument."""
    return fold(view.quote).replace(fold(target), "", 1).replace(fold(words(view.step.context)), "", 1)


def _check(view: View, search: Search) -> Moves[None]:
    state, negated = expectations.expected(_claim(view, view.target), fold(words(view.step.argument)))
    if negated and expectations.SHOWN.fullmatch(state):
        try:
            found = yield from search.locate()
        except NotFoundError:
            return
        if found.literal:
            raise StopError(Reason(Cause.SHOULD_BE_ABSENT, target=view.target))
        return
    thing = (yield from search.locate()).object
    holds = _is_in_state(thing, state)
    if holds is None:
        yield from _leave_to_person(view)
    elif holds == negated:
        cause = Cause.SHOULD_NOT_BE_IN_STATE if negated else Cause.SHOULD_BE_IN_STATE
        shown = thing.details[0] if thing.details and not thing.switch else ""
        raise StopError(Reason(cause, target=view.target, state=state, detail=shown))


def _is_in_state(thing: ScreenObject, state: str) -> bool | None:
    """None if the screen does not tell."""
    if expectations.SHOWN.fullmatch(state):
        return True
    said = [fold(text) for text in (thing.label, *thing.details, thing.node.content)]
    if (on := expectations.means_on(state)) is None:
        return any(expectations.affirms(text, state) for text in said)
    if thing.switch:
        return thing.switch.checked == on
    if state in expectations.BUTTON_STATES and thing.role == "button":
        return thing.enabled == on
    if stated := {expectations.means_on(text) for text in said} - {None}:
        return (True in stated) == on
    return thing.node.selected if state == expectations.SELECTED else None

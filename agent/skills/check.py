"""The steps that touch nothing but a list: find, wait, check and save, and those that are the person's."""

import re
from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, StopError
from agent.finding.choosing import with_target
from agent.finding.popups import is_nagging, prompt_in_front, refer_dialog
from agent.finding.search import Search
from agent.finding.sweep import LOAD_TIME
from agent.meaning.claims import Verdict, glance, judge
from agent.skills.switch import worded_switch
from agent.speech import LONG_QUOTE, quoted
from agent.steps.moves import KeepValue, Moves, Settle, attempt, changes_by, hand_over
from agent.steps.view import View
from models.controls.switches import is_on, is_summarised
from models.english.expectations import Claim, awaited_name, claim_of, is_awaited_state
from models.english.flows.comparisons import COMPARES, wanted
from models.english.flows.parts import BY_ID
from models.english.instructions import is_bare_wait, seconds
from models.english.targets import INSIDE
from models.screen.pages import is_loading
from models.step import COMPARISONS, VALUE, resource_id, words

WAIT_TIME = 30.0


def find(view: View) -> Moves[None]:
    view = yield from with_target(view)
    # Finding touches nothing, so a place such as "in the list" need not be borne out.
    search = Search(view.of(replace(view.step, context=None)) if INSIDE.fullmatch(words(view.step.context)) else view)
    yield from attempt(search.locate)


def manual(view: View) -> Moves[None]:
    yield from attempt(hand_over, "manual_step", f"This step is yours: {quoted(view.quote, LONG_QUOTE)}.")


def check(view: View) -> Moves[None]:
    claim = _claim(view, words(view.step.argument))
    verdict = _by_worded_switch(view, claim) if claim else Verdict(None)
    if claim and not verdict.seen:
        verdict = yield from attempt(_judge_past_dialogs, view, claim, LOAD_TIME)
    if claim and verdict.holds is False and not view.step.unsure:
        raise _failure(view, claim, verdict)
    if not verdict.passes:
        yield from _leave_to_person(view)


def save(view: View) -> Moves[None]:
    # Any text contains the empty one, so this holds once a value can be read.
    claim = Claim(comparison="containing")
    verdict = yield from attempt(_judge_past_dialogs, view, claim, LOAD_TIME)
    if not verdict.seen:
        raise _failure(view, claim, verdict)
    if not verdict.passes:
        raise StopError(Reason(Cause.HOLDS_NOTHING, target=view.target))
    yield KeepValue(words(view.step.argument), verdict.shows)


def wait(view: View) -> Moves[None]:
    argument, limit = words(view.step.argument), None
    if view.step.expect in COMPARISONS:
        limit, view = seconds(words(view.step.context)), view.of(replace(view.step, context=None))
    is_state = view.step.expect in COMPARISONS or is_awaited_state(view.clause, argument)
    duration = None if view.step.target and is_state else seconds(argument)
    if not view.step.target:
        return (yield from _wait_out(view, duration))
    claim = _claim(view, "" if duration else argument)
    verdict = (yield from attempt(_await, view, claim, duration or limit or WAIT_TIME)) if claim else Verdict(None)
    if claim and verdict.holds is False:
        raise _expiry(view, claim, verdict)
    if not verdict.passes:
        yield from _leave_to_person(view)


def _claim(view: View, argument: str) -> Claim | None:
    step = view.step
    if step.needs_input or not step.target:
        return None
    if comparison := next((one for one in COMPARISONS if one == step.expect), None):
        return Claim(argument, comparison=comparison)
    written = view.written
    clause = view.clause.replace(words(written.context), "", 1).replace(words(written.condition), "", 1)
    target = words(written.target) if VALUE.search(words(written.target)) else view.target
    if resource_id(step):
        clause = BY_ID.sub(lambda _: target, clause, 1)
    if COMPARES.search(_after(clause, target)) or (not step.exact and COMPARES.search(view.target)):
        # Only being shown would be checked.
        return None
    if argument and VALUE.search(words(written.argument)):
        claim = claim_of(clause, target, words(written.argument), step.expect)
        return claim and Claim(argument, comparison="unequal" if claim.denied else "equal")
    return claim_of(clause, target, argument, step.expect)


def _after(clause: str, target: str) -> str:
    """The words after the target, without those in quotes."""
    return re.sub(r'"[^"]*"', " ", clause.partition(target)[2].removeprefix('"'))


def _by_worded_switch(view: View, claim: Claim) -> Verdict:
    """A row's summary is read like any other value."""
    thing = None if claim.on is None or view.step.context or resource_id(view.step) else worded_switch(view)
    if not thing or not thing.switch or (is_summarised(thing) and thing.details):
        return Verdict(None)
    state = is_on(thing.switch)
    return Verdict(None) if state is None else Verdict(state == claim.on, seen=True)


def _leave_to_person(view: View) -> Moves[None]:
    message = f"I can't tell this from the screen, so it is yours: {quoted(view.clause, LONG_QUOTE)}."
    yield from attempt(hand_over, "manual_step", message)


def _judge_past_dialogs(view: View, claim: Claim, patience: float) -> Moves[Verdict]:
    """A dialog that the text does not mention hides the page, so nothing is known to be missing from it."""
    while True:
        verdict = yield from judge(view, claim, patience=patience)
        if verdict.seen or not prompt_in_front(view.screen) or view.sees_next_step():
            return verdict
        yield from refer_dialog(view)


def _wait_out(view: View, duration: float | None) -> Moves[None]:
    deadline, was_loading = view.now + (duration or WAIT_TIME), is_loading(view.screen)
    while (duration is not None or is_loading(view.screen)) and view.now < deadline:
        yield from changes_by(deadline)
    if duration is not None:
        return
    if is_loading(view.screen):
        raise StopError(Reason(Cause.STILL_LOADING))
    if was_loading or is_bare_wait(view.quote):
        yield Settle()
    else:
        yield from _leave_to_person(view)


def _await(view: View, claim: Claim, duration: float) -> Moves[Verdict]:
    """The page is searched at the start, when what is in view looks right, and once more at the end."""
    deadline = view.now + duration
    while True:
        verdict = yield from _judge_past_dialogs(view, claim, 0) if claim.denied else judge(view, claim)
        unknown = verdict.holds is None or (verdict.holds and not verdict.seen)
        hopeless = unknown and claim.denied and not is_loading(view.screen)
        if verdict.passes or hopeless or view.now >= deadline:
            return verdict
        while (yield from changes_by(deadline)) and not glance(view, claim).passes and not is_nagging(view):
            if claim.comparison == "count":
                break


def _failure(view: View, claim: Claim, verdict: Verdict) -> StopError:
    if claim.comparison == "count":
        times = claim.state + " times" * claim.state[-1:].isdigit()
        return StopError(Reason(Cause.SHOULD_COUNT, target=view.target, state=times, detail=verdict.shows))
    if claim.comparison and verdict.seen:
        state = wanted(claim.comparison, quoted(claim.state))
        return StopError(Reason(Cause.SHOULD_COMPARE, target=view.target, state=state, detail=verdict.shows))
    if not verdict.seen:
        nearest = tuple(one.object.label for one in view.ground().candidates[:3] if one.object.label)
        return NotFoundError(Reason(Cause.SHOULD_BE_SHOWN, target=view.target, nearest=nearest))
    if not claim.state:
        cause = Cause.SHOULD_BE_ABSENT if claim.denied else Cause.SHOULD_BE_SHOWN
    else:
        cause = Cause.SHOULD_NOT_BE_IN_STATE if claim.denied else Cause.SHOULD_BE_IN_STATE
    return StopError(Reason(cause, target=view.target, state=claim.state, detail=verdict.shows))


def _expiry(view: View, claim: Claim, verdict: Verdict) -> StopError:
    name = awaited_name(view.target)
    if claim.comparison:
        failure = _failure(view, claim, verdict)
        return StopError(Reason(Cause.DID_NOT_COMPARE, detail=str(failure)))
    if verdict.seen and claim.state:
        state = claim.state if claim.denied else f"not {claim.state}"
        return StopError(Reason(Cause.DID_NOT_BECOME, target=name, state=state, detail=verdict.shows))
    if verdict.seen and not claim.denied and is_loading(view.screen):
        return StopError(Reason(Cause.STILL_LOADING))
    return StopError(
        Reason(Cause.DID_NOT_GO_AWAY if verdict.seen and claim.denied else Cause.DID_NOT_APPEAR, target=name)
    )

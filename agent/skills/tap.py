"""Taps and long presses."""

from dataclasses import dataclass, replace
from itertools import takewhile

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, Skip, StopError
from agent.finding.blank import blank_point
from agent.finding.choosing import with_target
from agent.finding.search import Search
from agent.finding.sweep import look_for
from agent.meaning.hops import cleared_as_hop
from agent.skills.controls.link import hand_over_link, sentence_around
from agent.skills.open import open_app, to_main_page
from agent.speech import quoted
from agent.steps.moves import PATIENCE, Depart, Move, Moves, Result, attempt, hand_over
from agent.steps.view import View
from emulator.action import Action
from models.controls.switches import ticking_point
from models.controls.widgets import is_slider, is_wheel
from models.english.controls.settings import HALF_SAID, SETTING_VERB, setting_in
from models.english.controls.shown import WITH_ADVICE
from models.english.expectations import names_of
from models.english.instructions import is_called_app, is_double, repeats, seconds
from models.english.prompts import EXPANDER
from models.english.targets import BLANK_PLACE, ON_THE_SYSTEM, SETTINGS
from models.grounder.grounding import Candidate
from models.grounder.query import query_of
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, front_package, has_up_button, is_launcher, title
from models.step import Step, words
from models.wording import fold, wording

_BETWEEN_REPEATS = 0.5
"""The wait between repeated taps once a whole one has shown that they change nothing."""
_LONGEST_HOLD = 3.0
_SETTINGS = "Settings"


@dataclass(frozen=True, slots=True)
class _Tapped:
    thing: ScreenObject
    result: Result
    on_launcher: bool


def tap(view: View) -> Moves[None]:
    if view.step.kind == "hold" and is_launcher(view.screen) and BLANK_PLACE.fullmatch(fold(view.target)):
        return (yield from attempt(_hold_blank, view))
    view = yield from with_target(view)
    step, search = view.step, Search(_without_setting_verb(view))
    count = repeats(words(step.argument)) if step.kind == "tap" else 1
    if count is None or (seconds(words(step.argument)) or 0) > _LONGEST_HOLD:
        if _means_app(view):
            return (yield from open_app(_as_open(view)))
        return (yield from attempt(hand_over, "unclear", f"I can't do this as written: {quoted(view.quote)}."))
    double = is_double(words(step.verb))
    first = yield from attempt(_first_tap, search, None if double else PATIENCE)
    if not first:
        return (yield from open_app(_as_open(search.view)))
    last = (yield from attempt(_tap_again, search, PATIENCE)) if double else first
    for made in range(1, count):
        patience = _BETWEEN_REPEATS if made < count - 1 and not last.result.changed else PATIENCE
        if double:
            yield from attempt(_tap_again, search, None)
        last = yield from attempt(_tap_again, search, patience)
    if last.result.outcome == "unchanged":
        if not last.thing.touchable:
            raise StopError(Reason(Cause.ONLY_A_LABEL, label=last.thing.label))
        if not last.thing.enabled:
            raise StopError(Reason(Cause.DISABLED, label=last.thing.label))
        yield Depart(Reason(Cause.NOTHING_CHANGED, label=last.thing.label))
    # An icon brings its app back where it was left, and the next step assumes the main page.
    starts_app = step.kind == "tap" and view.later_steps and first.on_launcher
    if starts_app and has_up_button(view.screen) and view.package():
        yield from to_main_page(Search(_as_open(view)), front_package(view.screen), fresh=False)


def _without_setting_verb(view: View) -> View:
    """The "Set" of "Set Font to Serif" says nothing of either row, and would make a Save button pass for both."""
    step, before = view.step, view.step_before
    is_half = HALF_SAID.search(fold(view.clause)) or (before and before.verb == step.verb) or setting_in(view.clause)
    if not (is_half and SETTING_VERB.fullmatch(fold(words(step.verb)))) or view.can_tap(step):
        return view
    return replace(view, step=replace(step, verb=None))


def _hold_blank(view: View) -> Moves[None]:
    if dialog(view.screen) or not (point := blank_point(view.screen)):
        return (yield from hand_over("unclear", "I see no empty place on this page. Please touch and hold one."))
    if not (yield Move(Action("LONG_CLICK", point), view.target, does=view.step)).changed:
        yield Depart(Reason(Cause.NOTHING_CHANGED, label=view.target))


def _first_tap(search: Search, patience: float | None) -> Moves[_Tapped | None]:
    """None if the target is an app to open."""
    view = search.view
    if _means_app(view):
        return None
    if (
        _names_system(view)
        and may_mean_settings(view)
        and not (yield from look_for(view, lambda: view.sees(view.step)))
    ):
        search.view = view.of(view.step.aimed_at(_SETTINGS))
        return None
    if (bar := _named_with_advice(view)) and not view.can_tap(view.step):
        view = search.view = view.of(view.step.aimed_at(bar))
    yield from _leave_link_to_person(view)
    try:
        found = yield from search.reach()
    except NotFoundError:
        yield from _skip_if_passed(search.view, missing=True)
        if not may_mean_settings(search.view):
            raise
        search.view = view.of(view.step.aimed_at(_SETTINGS))
        return None
    if not (found.object.touchable and found.named):
        yield from _skip_if_passed(search.view, missing=False)
    if sentence := sentence_around(search.view, found.object):
        yield from hand_over_link(search.view, sentence)
    yield from _spare_control(search.view, found)
    found = yield from cleared_as_hop(search, found)
    yield from search.report_renaming(found)
    return (yield from _touch(search, found, patience))


def _named_with_advice(view: View) -> str | None:
    """The label of the one button whose description is the target, and then what a double tap does."""
    names = {wording(name).key for name in names_of(view.target, exact=view.step.exact)}
    labels = [
        thing.label
        for thing in app_objects(view.screen)
        if thing.touchable and (said := WITH_ADVICE.fullmatch(thing.node.description)) and wording(said[1]).key in names
    ]
    return labels[0] if len(labels) == 1 and not view.step.context else None


def _leave_link_to_person(view: View) -> Moves[None]:
    """Unless the page has a button of that name as well."""
    sentence = None if view.can_tap(view.step) else sentence_around(view)
    if sentence and not (yield from look_for(view, lambda: view.can_tap(view.step))):
        yield from _skip_if_passed(view, missing=True)
        yield from hand_over_link(view, sentence)


def _spare_control(view: View, found: Candidate) -> Moves[None]:
    """A tap sets a slider to wherever the finger lands, and turns a wheel to a line that only seems to be meant."""
    under = [node for node in view.screen.subtree(found.object.node) if node.bounds.holds(found.point)]
    is_line = not found.named and any(node.parent and is_wheel(node.parent) for node in under)
    if (is_line or any(map(is_slider, under))) and query_of(view.step).noun not in ("slider", "field"):
        yield from hand_over("unclear", f"I can't tell what to set {quoted(view.target)} to. Please set it.")
        raise Skip(Reason(Cause.DONE_BY_PERSON))


def _tap_again(search: Search, patience: float | None) -> Moves[_Tapped]:
    found = yield from search.locate()
    return (yield from _touch(search, found, patience))


def _touch(search: Search, found: Candidate, patience: float | None) -> Moves[_Tapped]:
    view, thing = search.view, found.object
    action = Action("LONG_CLICK" if view.step.kind == "hold" else "CLICK", ticking_point(thing, found.point))
    on_launcher = is_launcher(view.screen)
    result = yield Move(action, thing.label, thing, view.ground().candidates, does=view.step, patience=patience)
    return _Tapped(thing, result, on_launcher)


def _as_open(view: View) -> View:
    return view.of(replace(view.step, kind="open"))


def _means_app(view: View) -> bool:
    """ "Tap Settings" at the start names an app, whose icon need not be on the screen that the phone was left on."""
    if view.step.kind != "tap" or not (is_launcher(view.screen) or (view.index == 0 and is_called_app(view.target))):
        return False
    return not view.sees(view.step) and view.package() is not None


def may_mean_settings(view: View) -> bool:
    """Whether a tap is on Android's Settings if the page has no such object: it says so, or is the first to act."""
    step = view.step
    if step.kind != "tap" or step.when == "if_shown" or not SETTINGS.fullmatch(fold(view.target)):
        return False
    if view.is_in_app(_SETTINGS) or view.is_in_app(view.target.partition(" ")[0]):
        return False
    is_first = not (view.touched or step.context or any(later.unless for later in view.later_steps[:1]))
    return (is_first or _names_system(view)) and view.of(step.aimed_at(_SETTINGS)).package() is not None


def _names_system(view: View) -> bool:
    named = SETTINGS.fullmatch(fold(view.target))
    return bool(named and (named["system"] or ON_THE_SYSTEM.fullmatch(fold(words(view.step.context)))))


def _skip_if_passed(view: View, *, missing: bool) -> Moves[None]:
    """Skip a tap that would only lead to where the phone is already."""
    if view.step.kind != "tap" or dialog(view.screen):
        return
    heading = title(view.screen)
    path = [view.step, *takewhile(lambda later: later.kind == "tap", _hops_that_may_be_behind(view, heading))]
    arrived = [step for step in path if view.translation.is_name(words(step.target), heading)]
    if arrived and not view.can_tap(arrived[0]):
        reason = Reason(Cause.ON_THE_PAGE, target=view.target, heading=heading)
    elif missing and EXPANDER.fullmatch(fold(view.target)) and (yield from _has_next_target(view)):
        reason = Reason(Cause.MISSING_ROW, target=view.target)
    else:
        return
    yield Depart(reason)
    raise Skip(reason)


def _hops_that_may_be_behind(view: View, heading: str) -> tuple[Step, ...]:
    """A later hop's title is evidence if the run began on that inner page, or if the last tap led on to it."""
    if not view.touched:
        return view.later_steps if has_up_button(view.screen) else ()
    led_on = view.step_before and view.step_before.kind == "tap" and fold(heading) not in view.touched
    return view.later_steps[:1] if led_on else ()


def _has_next_target(view: View) -> Moves[bool]:
    following = next(iter(view.later_steps), None)
    if not following or not following.target or following.needs_input:
        return False
    return (yield from look_for(view, lambda: view.sees(following) or view.ground(following).status == "found"))

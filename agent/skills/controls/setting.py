"""Takes over a step that gives a control a value, if the page has that control. Any other step goes on as it was read.

No kind of step is for these: "Set Volume to 20%" is read as two taps, and "Turn it all the way up" as a manual step.
"""

from contextlib import suppress
from dataclasses import replace

from agent.codes import Cause
from agent.errors import NotFoundError, StopError
from agent.skills.controls.drop_down import choose, open_drop_down, open_plain
from agent.skills.controls.pickers import has_picker, is_whole, set_picker
from agent.skills.controls.seeking import control_for, is_elsewhere, tap_on, was_tapped, wheels_for
from agent.skills.controls.slider import set_slider
from agent.skills.controls.touching import latest, leave_to_person, not_set, touch
from agent.skills.controls.wheel import set_wheel
from agent.skills.tap import tap
from agent.skills.type import type_text
from agent.speech import quoted
from agent.steps.moves import Moves, attempt
from agent.steps.view import View
from models.controls.claims import number_in
from models.controls.named import Control, controls_of, plain_drop_down, stems_of
from models.controls.pickers import part
from models.controls.values import amount_of, date_of, is_same, rank_of, time_of
from models.controls.widgets import is_typed_in, said_by
from models.english.controls.settings import (
    ANY_TIME,
    DROP_DOWN,
    HALF_SAID,
    Setting,
    change_in,
    in_figures,
    setting_in,
)
from models.english.prompts import ANSWERS_PROMPT
from models.english.targets import INSIDE
from models.grounder.query import query_of
from models.screen.pages import app_objects, dialog, focused_field
from models.step import SWITCH_KINDS, Span, Step, words
from models.wording import fold


def with_controls(view: View, setting: Setting | None, as_read: Moves[None], *, guided: bool) -> Moves[None]:
    """`guided`: a person who is told where to touch can't be told how far."""
    if setting and (yield from _set(view, setting, guided=guided)):
        return
    if setting and _is_text_for_field(view, setting):
        typing = replace(view.step, kind="type", target=None, argument=view.step.target, readings=(), exact=False)
        return (yield from type_text(view.of(typing)))
    if control := _tapped_by_name(view):
        if control.sort == "drop-down":
            yield from open_drop_down(view, control)
        if not view.step.needs_input:
            return
    if control := _only_named(view):
        yield from leave_to_person(view, f"I can't tell what to set {quoted(control.label)} to.")
    try:
        yield from as_read
    except StopError as error:
        if not (yield from _set_after_all(view, error.reason.cause, guided=guided)):
            raise


def _set(view: View, setting: Setting, *, guided: bool) -> Moves[bool]:
    value = in_figures(setting.value)
    if (time_of(value) or date_of(value)) and not has_picker(view, setting) and _has_opener(view, setting):
        yield from tap(view.of(tap_on(setting.name)))
        setting = replace(setting, name=ANY_TIME[0])
        if not has_picker(view, setting):
            return False
    control, wheels = None, wheels_for(view, setting)
    if not (wheels or has_picker(view, setting) or (control := (yield from attempt(control_for, view, setting)))):
        return False
    if control and control.sort == "drop-down":
        written = (span.text for span in view.step.spans if fold(span.text) == setting.value)
        yield from choose(view, control, next(written, setting.value))
        return True
    if guided:
        yield from leave_to_person(view, "I can't guide you through this control.")
    if control:
        skill = set_slider if control.sort == "slider" else set_wheel
        yield from skill(view, control, _outright(control, setting.value))
    elif wheels:
        for wheel, number in wheels:
            if not is_same(wheel.shows, number):
                yield from set_wheel(view, latest(view, wheel), number)
    else:
        yield from set_picker(view, setting)
    if was_tapped(view, setting.name) if control or wheels else is_whole(setting):
        yield from _confirm(view, setting)
    return True


def _outright(control: Control, value: str) -> str:
    """ "30%" for "up by 10%", where the control tells that it is at 20%."""
    if not (change := change_in(value)) or not (amount := amount_of(in_figures(change[1]))):
        return value
    now = number_in(control, amount)
    return value if now is None else f"{now + change[0] * amount.number:g} {amount.unit}".strip()


def _set_after_all(view: View, cause: Cause, *, guided: bool) -> Moves[bool]:
    """A tap on a field has opened a picker, or what was not found may be in a picker or the page's one drop-down."""
    step = view.step
    is_missing = cause is Cause.NOT_FOUND and step.kind == "tap" and step.when != "if_shown" and not step.needs_input
    if (cause in (Cause.NO_FOCUS, Cause.DISABLED) and step.kind == "type") or is_missing:
        picked = Setting("", view.target) if is_missing else Setting(ANY_TIME[0], words(step.argument))
        if has_picker(view, picked):
            return (yield from _set(view, picked, guided=guided))
    closed = [one for one in controls_of(view.screen) if one.sort == "drop-down"]
    if is_missing and len(closed) == 1 and (said := setting_in(view.clause)) and not said.name:
        with suppress(NotFoundError):
            yield from choose(view, closed[0], view.target)
            return True
    if is_missing and (place := INSIDE.fullmatch(words(step.context))) and DROP_DOWN.search(place["place"]):
        if opened := (yield from open_plain(view, place["place"].strip('",'))):
            yield from tap(view.of(step.aimed_at(view.target)))
        return opened
    # Of "Set Country to Canada", the next step takes the choice.
    is_caption = (is_missing or cause is Cause.ONLY_A_LABEL) and not step.context
    names_it = is_caption and view.later_steps and HALF_SAID.search(fold(view.clause))
    return bool(names_it and plain_drop_down(view.screen, view.target) and (yield from open_plain(view, view.target)))


def _has_opener(view: View, setting: Setting) -> bool:
    """For "Pick 7:30 as the start time": a row of that name, where the page does not offer the value itself."""
    name, step = tap_on(setting.name), view.step
    if step.context or step.kind not in ("tap", "type") or was_tapped(view, setting.name) or not view.can_tap(name):
        return False
    return not view.ground(name).candidates[0].object.switch and not view.sees(tap_on(setting.value))


def _is_text_for_field(view: View, setting: Setting) -> bool:
    """The "Paris" of "Set City to Paris", where the tap on City has only focused a field. "blank" is no such text."""
    step, text = view.step, view.target
    is_literal = step.exact or any(map(str.isdigit, text)) or text[:1].isupper()
    if step.kind != "tap" or step.needs_input or not is_literal or fold(text) != setting.value or view.sees(step):
        return False
    if dialog(view.screen) or not was_tapped(view, setting.name) or not (field := focused_field(view.screen)):
        return False
    named = view.ground(Step("type", target=Span(setting.name)))
    return named.status == "found" and named.candidates[0].object.node is field


def _tapped_by_name(view: View) -> Control | None:
    """A control's name is often a label that takes no tap. That of a slider or a wheel only leads up to its value."""
    step, following = view.step, next(iter(view.later_steps), None)
    if step.kind != "tap" or step.argument or step.context:
        return None
    found = [one for one in controls_of(view.screen) if one.is_called(view.target)]
    if not found and DROP_DOWN.search(view.target) and (name := stems_of(view.target)):
        found = [one for one in controls_of(view.screen) if one.sort == "drop-down" and name <= stems_of(one.shows)]
    if len(found) != 1 or is_elsewhere(view, view.target):
        return None
    sets_next = following and (following.kind == "swipe" or rank_of(words(following.target))[0])
    return found[0] if found[0].sort == "drop-down" or (sets_next and not step.needs_input) else None


def _only_named(view: View) -> Control | None:
    """The slider or wheel of a step that gives it no value. As it was read, the step would miss it."""
    step = view.step
    if step.kind not in ("tap", "hold", "swipe", *SWITCH_KINDS):
        return None
    named = [one for one in controls_of(view.screen) if one.sort != "drop-down" and one.is_called(view.target)]
    if not named or is_elsewhere(view, view.target):
        return None
    if step.kind == "tap" and query_of(step).noun == "slider" and view.ground().status == "found":
        return None
    has_switch = view.sees(step) and view.ground().candidates[0].object.switch
    return None if has_switch else named[0]


def _confirm(view: View, setting: Setting) -> Moves[None]:
    """A value in a picker's dialog counts only after OK, which a text often leaves unsaid."""
    following = next(iter(view.later_steps), None)
    is_form = any(is_typed_in(thing.node) for thing in app_objects(view.screen))
    if is_form or not dialog(view.screen) or not (button := part(view.screen, "confirm")):
        return
    if _stays_in_dialog(view, following) if following else not setting.name:
        return
    if not (yield from touch(view, said_by(button), lambda: part(view.screen, "confirm"))).changed:
        raise not_set(setting.name or view.target)


def _stays_in_dialog(view: View, step: Step) -> bool:
    said = fold(words(step.target))
    return bool(not said or rank_of(said)[0] or view.sees(step) or (ANSWERS_PROMPT.fullmatch(said) and said != "save"))

"""Finds the slider, wheel or drop-down that a setting is for."""

from agent.codes import Cause, Reason
from agent.errors import NotFoundError
from agent.finding.sweep import look_for
from agent.runs.questions import Asking
from agent.speech import listed, quoted
from agent.steps.moves import Depart, Moves, ask_for_value
from agent.steps.view import View
from models.controls.named import Control, controls_of, stems_of
from models.controls.pickers import date_wheels
from models.controls.values import Amount, amount_of, is_definite, rank_of, seconds_in, several_in
from models.controls.widgets import captions_of
from models.english.controls.settings import Setting, change_in, in_figures, push_in
from models.english.controls.shown import TIME_UNITS
from models.screen.pages import dialog, texts_in, title
from models.step import Span, Step, words


def control_for(view: View, setting: Setting) -> Moves[Control | None]:
    """In view. The person is asked unless only one could be meant, and its name says so."""
    if not (found := (yield from candidates(view, setting))):
        return None
    control, name = found[0], stems_of(setting.name)
    is_named = not name or _bears(view, control, setting.name) or _is_heading(view, setting.name)
    may_be_namesake = setting.place and not (_is_heading(view, setting.place) or control.is_called(setting.place))
    if (
        len(found) > 1
        or may_be_namesake
        or not (is_named or name < stems_of(control.label) or _counts_in_unit(control, setting))
    ):
        control = yield from _ask_which(view, found)
    elif not is_named:
        yield Depart(Reason(Cause.RENAMED, target=setting.name, label=control.label))
    yield from look_for(view, lambda: control.on(view.screen) is not None, taps=False)
    return control.on(view.screen)


def candidates(view: View, setting: Setting) -> Moves[list[Control]]:
    """Those of that very name; or else the one under that heading; or else all on the page that may be meant."""
    name = stems_of(setting.name)
    alike: dict[str, Control] = {}

    def named() -> list[Control]:
        for one in _fitting(view, setting):
            if any(name < own or name > own for own in map(stems_of, one.names)):
                alike[one.label] = one
        return candidates_in_view(view, setting)

    def is_as_read() -> bool:
        return _is_as_read(view, setting)

    if not name:
        return candidates_in_view(view, setting)
    if not named() and _is_worth_seeking(view, setting):
        yield from look_for(view, lambda: bool(named()) or is_as_read(), taps=False)
    # Read as a tap, a name that is not on the page could be taken for some button.
    likely = list(alike.values()) or [
        one
        for one in _fitting(view, setting)
        if (one.sort == "wheel" and rank_of(setting.value)[0]) or _unit(setting) == "%"
    ]
    return named() or (likely if likely and not is_as_read() else [])


def candidates_in_view(view: View, setting: Setting) -> list[Control]:
    """Those that are surely meant, or one of which is."""
    here = _fitting(view, setting)
    if not stems_of(setting.name):
        return [one for one in here if one.sort != "drop-down" and not _is_as_read(view, setting)]
    exact = [one for one in here if _bears(view, one, setting.name)]
    return exact or (here if len(here) == 1 and _is_heading(view, setting.name) else [])


def wheels_for(view: View, setting: Setting) -> list[tuple[Control, str]]:
    """A wheel for each part of "1 hour 30 minutes", with its value. None of them unless each part has just one.

    "Set the timer to 5 minutes" is all of a duration, so the wheels for hours and seconds go to 0.
    """
    wheels, amounts = [one for one in controls_of(view.screen) if one.sort == "wheel"], several_in(setting.value)
    timing = [one for one in wheels if any(one.counts_in(Amount(0, unit)) for unit in TIME_UNITS)]
    in_parts = any(other and is_definite(words(other.target)) for other in (view.step_before, *view.later_steps[:1]))
    if not amounts and len(wheels) == len(timing) > 1 and not (in_parts or seconds_in(setting.name)):
        amounts = list(filter(None, [amount_of(in_figures(setting.value))]))
    fits = {amount: [one for one in wheels if one.counts_in(amount)] for amount in amounts}
    if not fits or any(len(own) != 1 for own in fits.values()) or is_elsewhere(view, setting.name):
        return []
    said = [(own[0], f"{amount.number:g}") for amount, own in fits.items()]
    unsaid = [one for one in timing if all(one is not wheel for wheel, _ in said)]
    return [*said, *((one, "0") for one in unsaid if len(unsaid) < len(timing))]


def _bears(view: View, control: Control, name: str) -> bool:
    """The wheels of a date have no names but what they show."""
    return control.is_called(name) or date_wheels(view.screen).get(name) == control


def _fitting(view: View, setting: Setting) -> list[Control]:
    return [one for one in controls_of(view.screen) if _may_take(view, one, setting)]


def _is_as_read(view: View, setting: Setting) -> bool:
    """As where the name is a row that opens a dialog."""
    return is_elsewhere(view, setting.name) or is_elsewhere(view, setting.value)


def is_elsewhere(view: View, label: str) -> bool:
    """Whether something of that very name takes a tap, and is no part of a control."""
    if not view.can_tap(step := tap_on(label)):
        return False
    node = view.ground(step).candidates[0].object.node
    # Where a dump marks nothing as clickable, a caption passes for a button.
    return not any(
        one.node.holds(node) or (not node.clickable and node in captions_of(view.screen, one.node))
        for one in controls_of(view.screen)
    )


def was_tapped(view: View, name: str) -> bool:
    """Whether the step before has opened what bears this name."""
    before = view.step_before
    is_before = before and before.kind == "tap" and stems_of(words(before.target)) == stems_of(name)
    return bool(name and is_before and any(stems_of(name) <= stems_of(label) for label in view.touched))


def tap_on(label: str) -> Step:
    return Step("tap", target=Span(label) if label else None)


def _may_take(view: View, control: Control, setting: Setting) -> bool:
    kind, value = view.step.kind, setting.value
    if control.sort == "slider":
        # "Swipe right to pay" is a gesture, and "Scroll to 15" is not about a slider.
        is_level = push_in(value) or change_in(value) or amount_of(in_figures(value)) or "until" in value
        is_gesture = kind in ("swipe", "find") and not is_level
        is_offered = kind == "tap" and is_elsewhere(view, value)
        return not (is_gesture or is_offered) and bool(setting.calls_slider or setting.name)
    if setting.calls_slider or push_in(value) or kind in ("on", "off"):
        return False
    if control.sort == "drop-down":
        return kind in ("tap", "type") and not (_unit(setting) == "%" and not control.is_called(setting.name))
    order = "number" if change_in(value) else rank_of(value)[0]
    is_others = not control.is_called(setting.name) and any(
        _counts_in_unit(one, setting) for one in controls_of(view.screen) if one != control
    )
    return order == rank_of(control.shows)[0] and not is_others and bool(order or setting.name or dialog(view.screen))


def _is_worth_seeking(view: View, setting: Setting) -> bool:
    """Most such steps are about no control at all, and the page is not scrolled for those."""
    is_level = (push_in(setting.value) or _unit(setting) == "%") and view.step.kind != "swipe"
    is_pair = any(other and other.verb == view.step.verb for other in (view.step_before, *view.later_steps[:1]))
    is_likely = setting.calls_slider or setting.calls_list or is_pair or is_level
    return bool(is_likely) and not was_tapped(view, setting.name)


def _is_heading(view: View, name: str) -> bool:
    holder = dialog(view.screen)
    headings = texts_in(view.screen, holder)[:1] if holder else [title(view.screen)]
    return stems_of(name) in map(stems_of, headings) or bool(holder and was_tapped(view, name))


def _counts_in_unit(control: Control, setting: Setting) -> bool:
    amount = amount_of(in_figures(setting.value))
    return amount is not None and control.counts_in(amount)


def _unit(setting: Setting) -> str:
    return amount.unit if (amount := amount_of(in_figures(setting.value))) else ""


def _ask_which(view: View, found: list[Control]) -> Moves[Control]:
    labels = [one.label for one in found]
    options = tuple(one if labels.count(one) == 1 else f"{one}, number {place}" for place, one in enumerate(labels, 1))
    which = f"Which one is that for? {listed(options, 'or')}." if len(found) > 1 else f"Is that for {listed(options)}?"
    options += ("yes",) * (len(found) == 1)
    message = f"The text says {quoted(view.clause)}. {which}"
    choice = yield from ask_for_value(Asking("choose", "ambiguous", message, options, about=options, lasting=True))
    if choice not in options:
        raise NotFoundError(Reason(Cause.NOT_FOUND, target=choice, nearest=tuple(labels[:3])))
    return found[min(options.index(choice), len(found) - 1)]

"""What a step asks of a control. "Set Volume to 20%" is read as two taps, so steps in a row may say it together."""

from dataclasses import replace

from agent.skills.controls.pickers import has_picker
from agent.skills.controls.seeking import candidates, candidates_in_view, wheels_for
from agent.steps.active import ActiveStep
from agent.steps.moves import Moves, attempt
from agent.steps.view import View
from models.controls.named import controls_of, stems_of
from models.controls.values import is_definite
from models.controls.widgets import is_typed_in
from models.english.controls.settings import HALF_SAID, PRONOUN, Setting, bare_name, setting_in
from models.screen.pages import app_objects
from models.step import SWITCH_KINDS, Step, words
from models.wording import fold

_KINDS = ("tap", "hold", "type", "swipe", "find", "manual", "on", "off", "toggle")
_MOST_STEPS = 3


class Settings:
    def __init__(self) -> None:
        self._leading: set[int] = set()
        self._said: dict[int, tuple[str, Setting]] = {}
        """For the last of such a row of steps, their words and what those ask for."""

    def only_leads_up(self, step: ActiveStep) -> Moves[bool]:
        """Whether the step only names a control that needs no tap, and a later one of its clause does it all."""
        view, request = step.view, step.run.control.request
        if _says_nothing_new(view):
            return True
        if step.index in self._leading or step.index in self._said or self.is_for_control(step):
            return step.index in self._leading
        clause = request.quotes.clause_of(step.index)
        row = step.stretch(lambda index: bool(clause) and request.quotes.clause_of(index) == clause)[:_MOST_STEPS]
        for count, last in enumerate(row[1:] if view.step.kind in _KINDS else (), 1):
            said = request.quotes.around(step.index, last)
            whole = replace(view.of(request.steps[last]), clause=said)
            setting = _setting(whole, goes_on=_goes_on(view))
            if not setting or not all(_only_names(request.steps[index], setting) for index in row[:count]):
                continue
            if (
                has_picker(whole, setting)
                or wheels_for(whole, setting)
                or (yield from attempt(candidates, whole, setting))
            ):
                self._leading.update(row[:count])
                self._said[last] = said, setting
                return True
        return False

    def of(self, view: View) -> tuple[View, Setting | None]:
        """The view with all the words that say it."""
        if view.index not in self._said:
            return view, _setting(view, goes_on=_goes_on(view))
        said, setting = self._said[view.index]
        return replace(view, clause=said), setting

    def is_for_control(self, step: ActiveStep) -> bool:
        """As far as the screen tells now."""
        view, setting = self.of(step.view)
        if not setting or view.index in self._said:
            return setting is not None
        return has_picker(view, setting) or bool(wheels_for(view, setting) or candidates_in_view(view, setting))


def _says_nothing_new(view: View) -> bool:
    """ "Drag the Bass slider to the left" may be read as a drag, and then as switching that same slider."""
    step, before = view.step, view.step_before
    if not before or before.kind != "swipe" or step.kind not in SWITCH_KINDS:
        return False
    is_slider = any(one.sort == "slider" and one.is_called(view.target) for one in controls_of(view.screen))
    return is_slider and (before.verb, before.target) == (step.verb, step.target)


def _goes_on(view: View) -> bool:
    return view.step_before is not None and view.step_before.verb == view.step.verb


def _only_names(step: Step, setting: Setting) -> bool:
    own = stems_of(words(step.target))
    return not own or own <= stems_of(setting.name) or PRONOUN.fullmatch(fold(words(step.target))) is not None


def _setting(view: View, *, goes_on: bool) -> Setting | None:
    step, before = view.step, view.step_before
    if step.kind not in _KINDS or HALF_SAID.search(fold(view.clause)):
        return None
    setting = setting_in(view.clause.replace(words(step.condition), "", 1), goes_on=goes_on)
    if not setting and step.kind in ("tap", "find") and not (step.context or step.argument):
        # "Tap 15", for a number that a wheel has yet to be turned to.
        setting = Setting("", fold(view.target)) if is_definite(view.target) else None
    if not setting or (step.needs_input and (view.input or not is_definite(setting.value))):
        return None
    if PRONOUN.fullmatch(setting.name):
        return replace(setting, name=bare_name(words(before.target)) if before else "")
    if not setting.name and any(one.is_called(setting.aim) for one in controls_of(view.screen)):
        return replace(setting, name=setting.aim)
    return None if step.kind == "type" and _has_field(view) else setting


def _has_field(view: View) -> bool:
    """A field that fits the step comes before a drop-down of the same name."""
    fields = [thing.node for thing in app_objects(view.screen) if is_typed_in(thing.node)]
    if not fields or not view.step.target:
        return bool(fields)
    return view.ground().status != "absent" and view.ground().candidates[0].object.node in fields

"""Leaves a switch or check box in a state, reading it before and after."""

from dataclasses import dataclass, replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, Skip, StopError
from agent.finding.apps import SETTINGS_PACKAGE
from agent.finding.choosing import with_target
from agent.finding.popups import decline_popups, refer_dialog
from agent.finding.search import Search
from agent.finding.sweep import LOAD_TIME, look_for
from agent.speech import describe_step, quoted
from agent.steps.moves import ON_THE_WAY, DeferSwitch, Depart, Move, Moves, attempt, changes_by, hand_over
from agent.steps.view import View
from emulator.action import Action
from emulator.geometry import Point
from emulator.screen import Node
from models.controls.switches import is_on, is_summarised, switch_named, ticking_point
from models.english.controls.shown import named_state
from models.english.expectations import names_of
from models.grounder.grounding import Candidate
from models.languages.labels import says_off, says_on
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, dialog, front_package, title
from models.wording import fold

_STATES = {True: "on", False: "off", None: None}


@dataclass(frozen=True, slots=True)
class Flip:
    """A switch that was tapped."""

    view: View
    touched: Point | None
    changed_screen: bool = False
    flagged: Node | None = None
    """A view that was checked without being checkable. Having shown that it uses the flag, it is off without it."""

    @staticmethod
    def of(view: View, move: Move, *, changed_screen: bool = False) -> "Flip | None":
        """None for any other move."""
        step, node = move.does, move.object and move.object.switch
        if not step or not node or step.kind not in ("on", "off", "toggle"):
            return None
        aim = view.of(replace(step, kind="off" if is_on(node) else "on"))
        return Flip(aim, move.action.point, changed_screen, node if node.checked and not node.checkable else None)

    @property
    def wanted(self) -> str:
        return self.view.step.kind

    def state(self) -> str | None:
        state, old = state_of(self.view, self.touched), self.flagged
        if state or not old or not self.view.sees(replace(self.view.step, kind="find")):
            return state
        twins = [new for new in self.view.screen.nodes if (new.class_name, new.bounds) == (old.class_name, old.bounds)]
        return None if not twins else "on" if any(twin.checked for twin in twins) else "off"


def switch(view: View) -> Moves[None]:
    view = yield from with_target(view)
    if flip := (yield from attempt(_flip, Search(view))):
        yield from attempt(confirm, flip, may_defer=bool(view.later_steps))
    elif not view.later_steps and view.sees(view.step) and view.ground().candidates[0].object.role == "radio":
        # A dialog of options that stays open still wants its Save.
        yield from attempt(refer_dialog, view)


def _is_other_option(found: Candidate) -> bool:
    """Whether it is one of the setting's options. That one of those is not selected does not show that it is off."""
    option = found.object
    if option.role != "radio" or not option.switch:
        return False
    return says_off(option.label) or not (found.named or option.switch.checked)


def _choose_off(view: View, found: Candidate) -> Moves[None]:
    option = found.object
    if says_off(option.label):
        yield Move(Action("CLICK", found.point), option.label, option, does=replace(view.step, kind="tap"))
    else:
        message = f"{quoted(view.target)} has options in place of a switch. Please {describe_step(view.step)}."
        yield from hand_over("no_switch", message)


def _flip(search: Search) -> Moves[Flip | None]:
    """None if the person has done it."""
    found = yield from _locate_switch(search)
    if search.view.step.kind == "off" and _is_other_option(found):
        yield from _choose_off(search.view, found)
        return None
    view, thing = search.view, found.object
    state = is_on(thing.switch) if thing.switch else None
    if state is None:
        message = f"{quoted(thing.label)} has no switch that I can read. Please {describe_step(view.step)}."
        yield from hand_over("no_switch", message)
        return None
    if view.step.kind == ("on" if state else "off"):
        raise Skip(Reason(Cause.ALREADY_SET, label=thing.label, state=view.step.kind))
    action = Action("CLICK", ticking_point(thing, thing.switch_point or found.point))
    move = Move(action, thing.label, thing, view.ground().candidates, does=view.step, checked=True)
    result = yield move
    flip = Flip.of(view, move, changed_screen=result.changed)
    if flip and is_summarised(thing) and result.changed and not view.sees_next_step():
        return (yield from _past_row(search, flip, thing))
    return flip


def _past_row(search: Search, flip: Flip, row: ScreenObject) -> Moves[Flip | None]:
    """A row that said "Off" may have opened the page with the switch, and not flipped."""
    if worded_switch(flip.view) or dialog(flip.view.screen) or flip.state() is None:
        return flip
    yield Depart(Reason(Cause.MOVED, target=flip.view.target, label=row.label))
    search.view = flip.view
    search.forget_page()
    return flip if flip.state() == flip.wanted else (yield from _flip(search))


def confirm(flip: Flip, *, may_defer: bool = False) -> Moves[None]:
    """Read the switch after its tap. Where a dialog asks first, the steps that follow may be the ones to answer it."""
    view, changed = flip.view, flip.changed_screen
    deadline = view.now + LOAD_TIME
    while (state := flip.state()) != flip.wanted:
        if not view.sees_next_step() and (declined := (yield from decline_popups(view))):
            changed = declined.changed
            continue
        holder = dialog(view.screen)
        if may_defer and (holder or (state is None and changed)):
            yield DeferSwitch()
            return
        if holder and state is None:
            yield from refer_dialog(view)
            deadline = view.now + LOAD_TIME
        elif not (yield from changes_by(deadline)):
            if state is None:
                raise StopError(Reason(Cause.SWITCH_HIDDEN, target=view.target, state=flip.wanted))
            raise StopError(Reason(Cause.SWITCH_UNCHANGED, target=view.target, state=state))


def state_of(view: View, touched: Point | None = None) -> str | None:
    """on or off, or None if the step's switch is not in view. `touched` tells it from its equals."""
    if (worded := worded_switch(view)) and worded.switch:
        return _STATES[is_on(worded.switch)]
    grounding = view.ground()
    if grounding.status == "absent" and not grounding.blocked:
        return None
    rivals = grounding.candidates if grounding.status == "ambiguous" else grounding.candidates[:1]
    if touched and len(rivals) > 1:
        rivals = tuple(one for one in rivals if one.object.bounds.holds(touched))
    node = rivals[0].object.switch if rivals else None
    return _STATES[is_on(node)] if node else None


def worded_switch(view: View) -> ScreenObject | None:
    """The step's switch, if it is in view and is no checkable view. In Settings, a row that says "On" is a page."""
    if bar := _bare_main_switch(view):
        return bar
    thing = switch_named(view.screen, _names(view))
    if not thing or (is_summarised(thing) and front_package(view.screen) == SETTINGS_PACKAGE):
        return None
    # A row with a summary is no rival to a real switch, such as "Use Bluetooth".
    grounding = view.ground()
    rival = grounding.candidates[0].object.switch if grounding.status == "found" else None
    return None if rival and rival.checkable and is_summarised(thing) else thing


def _bare_main_switch(view: View) -> ScreenObject | None:
    """In Samsung's Settings, the main switch of a page says only "On" or "Off". The page's title is its name."""
    if front_package(view.screen) != SETTINGS_PACKAGE or dialog(view.screen):
        return None
    bars = [one for one in app_objects(view.screen) if one.role == "switch" and says_on(one.label) is not None]
    if len(bars) != 1 or not any(view.translation.is_name(name, title(view.screen)) for name in _names(view)):
        return None
    return bars[0]


def is_split(thing: ScreenObject) -> bool:
    """Whether it is a row that opens a page beside having a switch."""
    return bool(thing.switch and thing.switch is not thing.node and thing.switch.clickable and thing.node.clickable)


def _locate_switch(search: Search) -> Moves[Candidate]:
    """In Settings, a row without a switch opens the page that has it. Elsewhere, tapping one would be a guess."""
    found = yield from _locate_however_worded(search)
    view, thing = search.view, found.object
    in_settings = front_package(view.screen) == SETTINGS_PACKAGE and not dialog(view.screen)
    if thing.switch or not (in_settings and found.named and thing.touchable and thing.role == "row"):
        return found
    yield Move(Action("CLICK", found.point), thing.label, thing, view.ground().candidates, does=ON_THE_WAY)
    yield Depart(Reason(Cause.MOVED, target=view.target, label=thing.label))
    search.forget_page()
    return _option_off(view) or (yield from _locate_however_worded(search))


def _option_off(view: View) -> Candidate | None:
    """In the dialog that the setting's row has just opened."""
    holder = dialog(view.screen) if view.step.kind == "off" else None
    options = [one for one in app_objects(view.screen) if holder and holder.holds(one.node) and one.role == "radio"]
    offs = [Candidate(one, one.point, 1.0, literal=False) for one in options if one.point and says_off(one.label)]
    return offs[0] if len(offs) == 1 else None


def _locate_however_worded(search: Search) -> Moves[Candidate]:
    view = search.view
    if found := _within_reach(view):
        return found
    try:
        found = yield from search.reach()
    except NotFoundError as missing:
        passed = {fold((named_state(label) or [label])[0]) for label in missing.reason.nearest}
        if not passed.isdisjoint(map(fold, _names(view))):
            yield from look_for(view, lambda: _within_reach(view) is not None, taps=False)
        if found := _within_reach(view):
            return found
        raise
    if worded := _within_reach(search.view):
        return worded
    yield from search.report_renaming(found)
    return found


def _within_reach(view: View) -> Candidate | None:
    thing = worded_switch(view)
    if not thing or not thing.switch_point or not thing.enabled or not view.holds_still(thing.node):
        return None
    return Candidate(thing, thing.switch_point, 1.0, literal=True)


def _names(view: View) -> list[str]:
    return names_of(view.target, exact=view.step.exact)

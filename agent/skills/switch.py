"""Leaves a switch or check box in a state, reading it before and after."""

from dataclasses import dataclass, replace

from agent.codes import Cause, Reason
from agent.errors import Skip, StopError
from agent.finding.apps import SETTINGS_PACKAGE
from agent.finding.choosing import with_target
from agent.finding.popups import decline_popups, refer_dialog
from agent.finding.search import Search
from agent.finding.sweep import LOAD_TIME
from agent.speech import describe_step, quoted
from agent.steps.moves import ON_THE_WAY, DeferSwitch, Depart, Move, Moves, attempt, changes_by, hand_over
from agent.steps.view import View
from emulator.action import Action
from emulator.geometry import Point
from models.grounder.grounding import Candidate
from models.languages.labels import says_off
from models.screen.objects import ScreenObject
from models.screen.pages import dialog, front_package


@dataclass(frozen=True, slots=True)
class Flip:
    """A switch that was tapped."""

    view: View
    touched: Point | None
    changed_screen: bool = False

    @staticmethod
    def of(view: View, move: Move, *, changed_screen: bool = False) -> "Flip | None":
        """None for any other move."""
        step, node = move.does, move.object and move.object.switch
        if not step or not node or step.kind not in ("on", "off", "toggle"):
            return None
        return Flip(view.of(replace(step, kind="off" if node.checked else "on")), move.action.point, changed_screen)

    @property
    def wanted(self) -> str:
        return self.view.step.kind

    def state(self) -> str | None:
        return state_of(self.view, self.touched)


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
    if not thing.switch:
        message = f"{quoted(thing.label)} has no switch that I can read. Please {describe_step(view.step)}."
        yield from hand_over("no_switch", message)
        return None
    if view.step.kind == ("on" if thing.switch.checked else "off"):
        raise Skip(Reason(Cause.ALREADY_SET, label=thing.label, state=view.step.kind))
    action = Action("CLICK", thing.switch_point or found.point)
    move = Move(action, thing.label, thing, view.ground().candidates, does=view.step, checked=True)
    result = yield move
    return Flip.of(view, move, changed_screen=result.changed)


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
    grounding = view.ground()
    if grounding.status == "absent" and not grounding.blocked:
        return None
    rivals = grounding.candidates if grounding.status == "ambiguous" else grounding.candidates[:1]
    if touched and len(rivals) > 1:
        rivals = tuple(one for one in rivals if one.object.bounds.holds(touched))
    node = rivals[0].object.switch if rivals else None
    return None if not node else "on" if node.checked else "off"


def is_split(thing: ScreenObject) -> bool:
    """Whether it is a row that opens a page beside having a switch."""
    return bool(thing.switch and thing.switch is not thing.node and thing.switch.clickable and thing.node.clickable)


def _locate_switch(search: Search) -> Moves[Candidate]:
    """In Settings, a row without a switch opens the page that has it. Elsewhere, tapping one would be a guess."""
    found = yield from search.locate()
    view, thing = search.view, found.object
    in_settings = front_package(view.screen) == SETTINGS_PACKAGE and not dialog(view.screen)
    if thing.switch or not (in_settings and found.named and thing.touchable and thing.role == "row"):
        return found
    yield Move(Action("CLICK", found.point), thing.label, thing, view.ground().candidates, does=ON_THE_WAY)
    yield Depart(Reason(Cause.MOVED, target=view.target, label=thing.label))
    search.forget_page()
    return (yield from search.locate())

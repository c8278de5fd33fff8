"""Leaves a switch or check box in a state, reading it before and after."""

from dataclasses import replace

from agent.errors import Skip, StopError
from agent.finding.choosing import choose_target
from agent.finding.popups import decline_popups, refer_dialog
from agent.finding.search import LOAD_TIME, locate
from agent.steps.context import Turn
from agent.steps.move import Move, Moves
from agent.steps.speech import describe_step, quoted
from emulator.action import Action
from models.grounder.grounding import Candidate
from models.screen.pages import dialog, front_package
from models.step import words


def switch(turn: Turn) -> Moves[None]:
    if not turn.sent:
        if turn.step.needs_input or not turn.step.target:
            choose_target(turn)
        found = yield from _locate_switch(turn)
        thing = found.object
        if not thing.switch:
            return turn.hand_over(
                "no_switch", f"{quoted(thing.label)} has no switch that I can read. Please {describe_step(turn.step)}."
            )
        if turn.step.kind == ("on" if thing.switch.checked else "off"):
            raise Skip(f"{quoted(thing.label)} is {turn.step.kind} already.")
        candidates = turn.ground().candidates
        yield Move(Action("CLICK", thing.switch_point or found.point), thing.label, thing, candidates, checked=True)
        turn.step = replace(turn.step, kind="off" if thing.switch.checked else "on")
    yield from confirm_switch(turn, may_defer=bool(turn.later_steps))


def confirm_switch(turn: Turn, *, may_defer: bool) -> Moves[None]:
    """Read the switch after its tap. Where a dialog asks first, the steps that follow may be the ones to answer it."""
    deadline = turn.now + LOAD_TIME
    name, wanted = quoted(words(turn.step.target)), turn.step.kind
    turn.unconfirmed = False
    while (state := state_of(turn)) != wanted:
        if not any(map(turn.sees, turn.later_steps[:1])) and (yield from decline_popups(turn)):
            continue
        holder = dialog(turn.screen)
        if may_defer and (holder or (state is None and turn.outcome == "changed")):
            turn.unconfirmed = True
            return
        if holder and state is None:
            yield from refer_dialog(turn)
            deadline = turn.now + LOAD_TIME
        elif not turn.await_change(deadline):
            if state is None:
                raise StopError("not_confirmed", f"I tapped {name}, but I can no longer see whether it is {wanted}.")
            raise StopError("switch_unchanged", f"I tapped {name}, but it is still {state}.")


def state_of(turn: Turn) -> str | None:
    """on or off, or None if the step's switch is not in view."""
    grounding = turn.ground()
    if grounding.status == "absent" and not grounding.blocked:
        return None
    rivals = grounding.candidates if grounding.status == "ambiguous" else grounding.candidates[:1]
    touched = turn.touched
    if touched and len(rivals) > 1:
        rivals = tuple(one for one in rivals if one.object.bounds.holds(touched))
    node = rivals[0].object.switch if rivals else None
    return None if not node else "on" if node.checked else "off"


def _locate_switch(turn: Turn) -> Moves[Candidate]:
    """In Settings, a row without a switch opens the page that has it. Elsewhere, tapping one would be a guess."""
    found = yield from locate(turn)
    thing = found.object
    in_settings = front_package(turn.screen) == "com.android.settings" and not dialog(turn.screen)
    if thing.switch or not (in_settings and found.literal and thing.touchable and thing.role == "row"):
        return found
    yield Move(Action("CLICK", found.point), thing.label, thing, turn.ground().candidates, aside=True)
    turn.run.depart("moved", f"The switch for {quoted(thing.label)} is on a page of its own.")
    turn.searched = False
    return (yield from locate(turn))

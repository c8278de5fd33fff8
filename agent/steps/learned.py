"""A learned policy in place of the coded search, inside the checks that no network may skip."""

from dataclasses import replace
from functools import cached_property

from agent.errors import StopError
from agent.finding.choosing import choose_target
from agent.finding.popups import decline_popups, prompt_in_front, refer_dialog
from agent.finding.scrolling import MAX_SWIPES, OPPOSITE, SCROLL_PATIENCE, Direction, scrollables, stroke
from agent.runs.request import Request
from agent.skills import SKILLS
from agent.skills.switch import state_of
from agent.steps.context import Turn
from agent.steps.move import Move, Moves, press
from agent.steps.speech import describe_step
from emulator.action import Action
from emulator.screen import Screen
from models.policy.policy import MODULES, START, Decision, Operation, Policy, Subgoal
from models.screen.layers import free_area, keyboard_box
from models.step import Kind

_DEEDS: dict[Kind, tuple[Operation, ...]] = {
    "open": ("LAUNCH", "CLICK"),
    "hold": ("LONG_CLICK",),
    "type": ("CLICK", "TEXT"),
    "swipe": ("up", "down", "left", "right"),
    "key": ("KEY",),
    "find": (),
}
"""The operations that are the step itself, where that is not a CLICK."""


class Pilot:
    """The policy finds its way to a step's object and says what to do with it, or that nothing is left to do.

    If the grounder agrees, the step's skill sends that one deed, so it is still asked about, kept secret and read back.
    """

    def __init__(self, policy: Policy, request: Request) -> None:
        self._policy, self._request, self._last = policy, request, START

    @cached_property
    def _subgoals(self) -> list[Subgoal]:
        return self._policy.subgoals(self._request.instruction, self._request.steps)

    def drive(self, turn: Turn) -> Moves[None]:
        step = turn.step
        # Only a full search may find that a target is not shown, since the run then goes on without the step.
        if turn.sent or step.kind not in MODULES or step.when == "if_shown":
            return (yield from SKILLS[step.kind](turn))
        if step.kind not in ("type", "swipe", "key") and (step.needs_input or not step.target):
            choose_target(turn)
        self._last = replace(self._last, operation="STOP")
        for _ in range(2 * MAX_SWIPES):
            yield from _clear_dialogs(turn)
            decision = self._decide(turn)
            if _concludes(turn, decision):
                yield from SKILLS[step.kind](turn)
                if decision.operation != "STOP":
                    # The module sees what its deed led to, as in training, but it gets no second deed.
                    self._decide(turn)
                return None
            yield _aside(turn, decision)
        raise _refusal(turn)

    def _decide(self, turn: Turn) -> Decision:
        self._last = self._policy.decide(self._subgoals[turn.index], turn.step, turn.screen, self._last)
        return self._last


def scroll(screen: Screen, finger: Direction) -> Action | None:
    """A swipe in the largest list that moves that way, if there is one."""
    lists = scrollables(screen, sideways=finger in ("left", "right"))
    area = free_area(screen, lists[0]) if lists else None
    return Action("SWIPE", *stroke(screen, area, finger)) if area else None


def _clear_dialogs(turn: Turn) -> Moves[None]:
    """A dialog that the text does not mention is never the policy's to answer."""
    if turn.step.kind not in ("open", "swipe", "key") and turn.ground().status == "absent":
        yield from decline_popups(turn)
        if prompt_in_front(turn.screen):
            yield from refer_dialog(turn)


def _concludes(turn: Turn, decision: Decision) -> bool:
    """Whether the decision is the step's own deed on the grounder's object, or a STOP that the screen bears out."""
    kind, operation = turn.step.kind, decision.operation
    if operation != "STOP" and operation not in _DEEDS.get(kind, ("CLICK",)):
        return False
    if operation not in ("STOP", "CLICK", "LONG_CLICK", "TEXT"):
        return True
    grounding = turn.ground()
    if grounding.status == "absent" and not grounding.blocked:
        return False
    if operation == "STOP":
        return kind == "find" or state_of(turn) == kind
    # Among equals, the skill asks the person which one.
    return grounding.status == "ambiguous" or grounding.candidates[0].object is decision.target


def _aside(turn: Turn, decision: Decision) -> Move:
    """On the way to its object a policy may scroll a list and close the keyboard, and nothing else."""
    if decision.operation == "KEY" and keyboard_box(turn.screen):
        return press("back", aside=True, checked=True)
    for finger in OPPOSITE:
        if decision.operation == finger and (swipe := scroll(turn.screen, finger)):
            return Move(swipe, aside=True, checked=True, patience=SCROLL_PATIENCE)
    raise _refusal(turn)


def _refusal(turn: Turn) -> StopError:
    deed = describe_step(turn.step)
    return StopError("policy_refused", f"The learned policy found no sure way to {deed}. Try the policy skills.")

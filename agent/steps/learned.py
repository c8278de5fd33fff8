"""A learned policy in place of the coded search, inside the checks that no network may skip."""

from dataclasses import replace
from functools import cached_property

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.finding.choosing import with_target
from agent.finding.landmarks import Direction
from agent.finding.lists import scrollables
from agent.finding.popups import decline_popups, prompt_in_front, refer_dialog
from agent.finding.scrolling import MAX_SWIPES, OPPOSITE, SCROLL_PATIENCE, stroke
from agent.runs.request import Request
from agent.skills import coded_skill
from agent.skills.switch import state_of
from agent.speech import describe_step
from agent.steps.fallbacks import has_fallback
from agent.steps.moves import (
    ON_THE_WAY,
    Move,
    Moves,
    attempt,
    press,
)
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Screen
from models.policy.policy import MODULES, START, Decision, Operation, Policy, Subgoal
from models.screen.layers import free_area, keyboard_box
from models.step import Kind

_OWN_OPERATIONS: dict[Kind, tuple[Operation, ...]] = {
    "open": ("LAUNCH", "CLICK"),
    "hold": ("LONG_CLICK",),
    "type": ("CLICK", "TEXT"),
    "swipe": ("up", "down", "left", "right"),
    "key": ("KEY",),
    "find": (),
}
"""The operations that are the step itself, where that is not a CLICK."""


class LearnedSkill:
    """The policy finds its way to a step's object and says what to do with it, or that nothing is left to do.

    If the grounder agrees, the coded skill sends that action, so it is still asked about, kept secret and read back.
    """

    def __init__(self, policy: Policy, request: Request) -> None:
        self._policy, self._request, self._last = policy, request, START

    @cached_property
    def _subgoals(self) -> list[Subgoal]:
        return self._policy.subgoals(self._request.instruction, self._request.steps)

    def __call__(self, view: View) -> Moves[None]:
        step = view.step
        # Only a full search may find that a target is not shown, since the run then goes on without the step.
        if step.kind not in MODULES or step.when == "if_shown" or step.unsure or has_fallback(view):
            return (yield from coded_skill(view))
        if step.kind not in ("type", "swipe", "key"):
            view = yield from with_target(view)
        decision = yield from attempt(self._approach, view)
        yield from coded_skill(view)
        if decision.operation != "STOP":
            # The module sees what its action led to, as in training, but it gets no second one.
            self._decide(view)

    def _approach(self, view: View) -> Moves[Decision]:
        self._last = replace(self._last, operation="STOP")
        for _ in range(2 * MAX_SWIPES):
            yield from _clear_dialogs(view)
            decision = self._decide(view)
            if _concludes(view, decision):
                return decision
            yield _move_on_the_way(view, decision)
        raise _refusal(view)

    def _decide(self, view: View) -> Decision:
        self._last = self._policy.decide(self._subgoals[view.index], view.step, view.screen, self._last)
        return self._last


def scroll(screen: Screen, finger: Direction) -> Action | None:
    """A swipe in the largest list that moves that way, if there is one."""
    lists = scrollables(screen, sideways=finger in ("left", "right"))
    area = free_area(screen, lists[0]) if lists else None
    return Action("SWIPE", *stroke(screen, area, finger)) if area else None


def _clear_dialogs(view: View) -> Moves[None]:
    """A dialog that the text does not mention is never the policy's to answer."""
    if view.step.kind not in ("open", "swipe", "key") and view.ground().status == "absent":
        yield from decline_popups(view)
        if prompt_in_front(view.screen):
            yield from refer_dialog(view)


def _concludes(view: View, decision: Decision) -> bool:
    """Whether the decision is the step's own action on the grounder's object, or a STOP that the screen bears out."""
    kind, operation = view.step.kind, decision.operation
    if operation != "STOP" and operation not in _OWN_OPERATIONS.get(kind, ("CLICK",)):
        return False
    if operation not in ("STOP", "CLICK", "LONG_CLICK", "TEXT"):
        return True
    grounding = view.ground()
    if grounding.status == "absent" and not grounding.blocked:
        return False
    if operation == "STOP":
        return kind == "find" or state_of(view) == kind
    # Among equals, the skill asks the person which one.
    return grounding.status == "ambiguous" or grounding.candidates[0].object is decision.target


def _move_on_the_way(view: View, decision: Decision) -> Move:
    """On the way to its object a policy may scroll a list and close the keyboard, and nothing else."""
    if decision.operation == "KEY" and keyboard_box(view.screen):
        return press("back", does=ON_THE_WAY)
    for finger in OPPOSITE:
        if decision.operation == finger and (swipe := scroll(view.screen, finger)):
            return Move(swipe, does=ON_THE_WAY, checked=True, patience=SCROLL_PATIENCE)
    raise _refusal(view)


def _refusal(view: View) -> StopError:
    return StopError(Reason(Cause.POLICY_REFUSED, detail=describe_step(view.step)))

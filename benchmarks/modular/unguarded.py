"""Sends whatever a policy decides to the phone, with no grounder, skill or check in between."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from agent.finding.scrolling import stroke
from agent.steps.learned import scroll
from benchmarks.modular.chains import Chain
from benchmarks.modular.trials import Handset, Route
from emulator.action import Action
from emulator.screen import Screen
from models.policy.policy import START, Decision, Policy, Subgoal

Sent = tuple[Action, ...]
"""Every action since the start of a chain, which is all that the state of its phone depends on."""

MOST_ACTIONS = 15


class Outcomes:
    """What actions lead to in one chain. Most policies send the same ones, so each outcome is worked out once."""

    def __init__(self, chain: Chain) -> None:
        self.chain, self._handset = chain, Handset(chain)
        self.screen_after, self.reaches = cache(self._screen_after), cache(self._reaches)

    def _screen_after(self, sent: Sent) -> Screen:
        return self._phone_after(sent).observe()

    def _reaches(self, index: int, before: Sent, actions: Sent) -> bool:
        return self._phone_after(before).reaches(self.chain.goals[index], actions)

    def _phone_after(self, sent: Sent) -> Handset:
        if tuple(self._handset.sent) != sent[: len(self._handset.sent)]:
            self._handset = Handset(self.chain)
        for action in sent[len(self._handset.sent) :]:
            self._handset.perform(action)
        return self._handset


class Unguarded:
    def __init__(self, outcomes: Outcomes, policy: Policy, subgoals: Sequence[Subgoal]) -> None:
        self._outcomes, self._chain, self._policy, self._subgoals = outcomes, outcomes.chain, policy, subgoals
        self._decided: dict[tuple[int, Sent, str, bytes], Decision] = {}

    def completed(self) -> int:
        """How many subgoals it does on its own, before the first that it misses."""
        sent, last = Sent(), START
        for index in range(len(self._subgoals)):
            success, actions, last = self._attempt(index, sent, last)
            if not success:
                return index
            sent += actions
        return len(self._subgoals)

    def single_subgoals(self, teacher: Route) -> Iterator[float]:
        """The path-weighted success of each step of the teacher's, begun with the phone and memory that it left."""
        sent, last = Sent(), START
        for index, taught in enumerate(teacher):
            success, actions, _ = self._attempt(index, sent, last)
            yield success * (len(taught) + 1) / (max(len(taught), len(actions)) + 1)
            for action in taught:
                last = replace(self._decide(index, sent, last), operation=_operation(action))
                sent += (action,)
            last = replace(self._decide(index, sent, last), operation="STOP")

    def _attempt(self, index: int, before: Sent, last: Decision) -> tuple[bool, Sent, Decision]:
        actions = Sent()
        for _ in range(MOST_ACTIONS):
            last = self._decide(index, before + actions, last)
            if last.operation == "STOP":
                return self._outcomes.reaches(index, before, actions), actions, last
            actions += (self._action(index, last, self._outcomes.screen_after(before + actions)),)
        return False, actions, last

    def _decide(self, index: int, sent: Sent, last: Decision) -> Decision:
        if (key := (index, sent, last.operation, last.memory.tobytes())) not in self._decided:
            screen = self._outcomes.screen_after(sent)
            self._decided[key] = self._policy.decide(self._subgoals[index], self._chain.steps[index], screen, last)
        return self._decided[key]

    def _action(self, index: int, decision: Decision, screen: Screen) -> Action:
        copied = {"KEY": "back", "TEXT": self._chain.goals[index].argument, "LAUNCH": self._chain.app.package}
        match operation := decision.operation:
            case "CLICK" | "LONG_CLICK":
                return Action(operation, decision.point or screen.bounds.centre)
            case "KEY" | "TEXT" | "LAUNCH":
                return Action(operation, text=copied[operation])
        return scroll(screen, operation) or Action("SWIPE", *stroke(screen, screen.bounds, operation))


def _operation(action: Action) -> str:
    return action.op if action.op != "SWIPE" else "down" if action.end.y > action.point.y else "up"

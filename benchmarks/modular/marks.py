"""Has the teacher and every trained policy do a chain, and marks each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from agent.runs.journal import Journal
from agent.runs.record import Run
from benchmarks.modular.chains import Chain
from benchmarks.modular.trials import Handset, Route, goals_reached, guarded
from benchmarks.modular.unguarded import Outcomes, Unguarded
from models.grounder.grounder import Grounder
from models.policy.policy import MODULES, Policy
from models.step import Kind

LEARNED = ("monolithic", "modular")
TOLD = "modular, told the kinds"
"""The modular policy with a controller that never errs, to tell the controller's errors from the modules'."""
ENDS = ("done", "stopped", "wrong touch", "false success")


@dataclass(frozen=True, slots=True)
class Attempt:
    """One policy's marks with the guards off."""

    design: str
    size: int
    seed: int
    completed: int
    single_subgoals: list[float]


@dataclass(frozen=True, slots=True)
class Marks:
    kinds: list[Kind]
    attempts: list[Attempt]
    guarded: dict[str, list[str]]
    """For each policy that ran with the guards on, those of `ENDS` that are true of its run."""


class Examiner:
    """Runs with the guards on cost most, so only the first seed's smallest and largest size get them."""

    def __init__(self, folders: Mapping[tuple[int, int], Path], grounder: Grounder, journal: Journal) -> None:
        self._grounder, self._journal = grounder, journal
        self._policies = {
            (size, seed, name): Policy(name, folder, "cpu")
            for (size, seed), folder in folders.items()
            for name in LEARNED
        }
        first, *others = self._policies.values()
        for policy in others:
            # All hold the same screen encoder, so one encoding of a screen serves all.
            policy.observer = first.observer
        self._guarded = {
            f"{name}, {size} tasks": self._policies[size, 0, name]
            for size in (max(folders)[0], min(folders)[0])
            for name in LEARNED
        }

    def marks_of(self, chain: Chain) -> Marks:
        run, route = guarded(chain, self._grounder, None, self._journal)
        reached = min(goals_reached(chain, route), len(route) - (run.status != "succeeded"))
        ends = {"skills": ends_of(chain, run, route)}
        for name, policy in self._guarded.items():
            ends[name] = ends_of(chain, *guarded(chain, self._grounder, policy, self._journal))
        # A subgoal that the teacher missed has no path to be weighed against, and leaves no start for later ones.
        return Marks([goal.kind for goal in chain.goals], list(self._attempts(chain, route[:reached])), ends)

    def _attempts(self, chain: Chain, teacher: Route) -> Iterator[Attempt]:
        outcomes, modules = Outcomes(chain), [MODULES.index(goal.kind) for goal in chain.goals]
        for (size, seed, name), policy in self._policies.items():
            subgoals = policy.subgoals(chain.text, chain.steps)
            marks = _unguarded(Unguarded(outcomes, policy, subgoals), teacher)
            yield Attempt(name, size, seed, *marks)
            if name == "modular":
                if [subgoal.module for subgoal in subgoals] != modules:
                    told = [replace(one, module=module) for one, module in zip(subgoals, modules, strict=True)]
                    marks = _unguarded(Unguarded(outcomes, policy, told), teacher)
                yield Attempt(TOLD, size, seed, *marks)


def _unguarded(policy: Unguarded, teacher: Route) -> tuple[int, list[float]]:
    return policy.completed(), list(policy.single_subgoals(teacher))


def ends_of(chain: Chain, run: Run, route: Route) -> list[str]:
    handset, succeeded = Handset(chain), run.status == "succeeded"
    right, wrong = True, False
    for goal, actions in zip(chain.goals, route, strict=False):
        before = len(handset.phone.record.taps)
        right &= handset.reaches(goal, actions)
        taps = handset.phone.record.taps[before:]
        wrong |= taps != [goal.label] * min(len(taps), max(goal.taps))
    truths = (succeeded and right, not succeeded, wrong, succeeded and not right)
    return [end for end, true in zip(ENDS, truths, strict=True) if true]

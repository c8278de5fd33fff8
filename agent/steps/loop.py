"""The step loop: observe until settled, ground, guard, write the intent, act, observe, write the outcome."""

from collections.abc import Callable
from contextlib import suppress

from agent.errors import LookAgain, Skip, StopError, unforeseen
from agent.finding.search import NotFoundError, Search
from agent.runs.control import RunControl
from agent.runs.questions import Person
from agent.safety import guard
from agent.skills import SKILLS
from agent.skills.switch import confirm_switch, state_of
from agent.steps.acting import act
from agent.steps.branches import Branches
from agent.steps.context import Turn
from agent.steps.learned import Pilot
from agent.steps.move import Moves
from agent.steps.settle import Watcher
from agent.steps.speech import describe_step, quoted
from agent.steps.waking import wake
from emulator.errors import TapwiseError
from models.grounder.grounder import Grounder
from models.policy.policy import Policy
from models.step import words


class Loop:
    def __init__(self, run: RunControl, person: Person, grounder: Grounder, policy: Policy | None = None) -> None:
        self._run, self._person, self._grounder = run, person, grounder
        self._pilot = Pilot(policy, run.request) if policy else None
        self._watcher = Watcher(run.phone.device, run.phone.clock)
        self._branches = Branches()
        self._unconfirmed: list[Turn] = []
        self._last_to_act: Turn | None = None

    def carry_out(self) -> None:
        """Take the run to its end, whatever happens."""
        run, failure = self._run, None
        try:
            run.set_status("running", "Starting.")
            for index in run.sequence:
                self._take_step(index)
            self._confirm_switches(at_end=True)
            if not self._branches.admitted:
                raise StopError("nothing_done", "Every step is optional, and none was asked for. Name one in inputs.")
        except TapwiseError as error:
            failure = error
        except Exception as error:
            failure = unforeseen(error)
        run.finish(failure, self._watcher.screen if self._watcher.looks else None)

    def _take_step(self, index: int) -> None:
        turn, branches = self._turn(index), self._branches
        self._attempt(turn, self._skill)
        if branches.missing not in (None, index) and not (turn.later_steps and turn.later_steps[0].unless):
            # The fallback either stood in for the missing target, or was the way to it.
            missing, branches.missing = self._turn(branches.missing or 0), None
            if not any(map(turn.sees, turn.later_steps[:1])):
                self._attempt(missing, _once_found)

    def _attempt(self, turn: Turn, skill: Callable[[Turn], Moves[None]]) -> None:
        run, branches, index = self._run, self._branches, turn.index
        run.set_step(index, "running", f"Step {index + 1}: {describe_step(turn.step)}.")
        try:
            self._play(turn, skill)
        except Skip as skip:
            run.set_step(index, "skipped", str(skip))
        except NotFoundError as missing:
            if branches.missing is not None or not (turn.step.when == "if_shown" or branches.falls_back(turn)):
                raise
            branches.missing = index if branches.falls_back(turn) else None
            run.set_step(index, "skipped", str(missing))
        else:
            run.set_step(index, "done", f"Step {index + 1} is done.")
        if turn.sent:
            self._last_to_act = turn
        if turn.unconfirmed:
            self._unconfirmed.append(turn)
        self._confirm_switches(at_end=False)

    def _skill(self, turn: Turn) -> Moves[None]:
        self._branches.admit(turn)
        yield from self._pilot.drive(turn) if self._pilot else SKILLS[turn.step.kind](turn)

    def _play(self, turn: Turn, skill: Callable[[Turn], Moves[None]]) -> None:
        while True:
            try:
                for moves in (wake(turn), skill(turn)):
                    for move in moves:
                        guard.approve(turn, move)
                        act(turn, move)
                return
            except LookAgain:
                self._watcher.stale = True

    def _confirm_switches(self, *, at_end: bool) -> None:
        """Read the switches that a dialog had hidden, once they are back in view or the run is about to end."""
        last = self._last_to_act
        if at_end and last and last.step.kind in ("on", "off") and last not in self._unconfirmed and state_of(last):
            # It may have sprung back since.
            self._unconfirmed.append(last)
        for turn in list(self._unconfirmed):
            if at_end or state_of(turn) == turn.step.kind:
                self._run.index = turn.index if at_end else self._run.index
                self._play(turn, lambda turn: confirm_switch(turn, may_defer=False))
                self._unconfirmed.remove(turn)

    def _turn(self, index: int) -> Turn:
        return Turn(self._run, self._person, self._watcher, self._grounder, index, self._run.request.steps[index])


def _once_found(turn: Turn) -> Moves[None]:
    """The skill, if its target turns out to be there by its very name."""
    if not turn.sent:
        with suppress(NotFoundError):
            yield from Search(turn).locate()
        if not turn.can_tap(turn.step):
            raise Skip(f"{quoted(words(turn.step.target))} is missing, and the next step stood in for it.")
    yield from SKILLS[turn.step.kind](turn)

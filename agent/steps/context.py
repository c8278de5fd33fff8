"""One step's turn at the phone: all that its skill can see, ask and remember."""

from dataclasses import dataclass, field
from typing import Literal

from agent.errors import LookAgain, Skip, StopError
from agent.runs.control import RunControl
from agent.runs.questions import Answer, Asking, Person, understand
from agent.runs.record import Outcome
from agent.steps.settle import Watcher
from emulator.device import Receipt
from emulator.geometry import Point
from emulator.screen import Screen
from models.grounder.grounder import Grounder
from models.grounder.grounding import Grounding
from models.screen.windows import once_per_screen
from models.step import Step


@once_per_screen
def _groundings(_: Screen) -> dict[Step, Grounding]:
    return {}


@dataclass(slots=True, eq=False)
class Turn:
    run: RunControl
    person: Person
    watcher: Watcher
    grounder: Grounder
    index: int
    step: Step
    """It differs from the plan's once the person has supplied its target or text."""
    sent: int = 0
    """The step's own actions so far. A skill that starts over reads this, so that it repeats none."""
    outcome: Outcome = "unchanged"
    receipt: Receipt | Literal["refused"] = "done"
    touched: Point | None = None
    outages: int = 0
    declines_left: int = 5
    """How many more pop-ups it may send away."""
    kept: dict[Asking, Answer] = field(default_factory=dict)
    """Choices and approvals, which hold for the rest of the step if the same question comes up again."""
    searched: bool = False
    """The whole page has been searched, so a loose match that is in view is the best there is."""
    unconfirmed: bool = False
    """Its switch was tapped, but a dialog that later steps answer hides whether it flipped."""
    _answers: dict[Asking, Answer] = field(default_factory=dict)
    _input_spent: bool = False

    @property
    def screen(self) -> Screen:
        return self.watcher.screen

    @property
    def now(self) -> float:
        return self.run.phone.clock.monotonic()

    @property
    def later_steps(self) -> list[Step]:
        place = self.run.sequence.index(self.index)
        return [self.run.request.steps[index] for index in self.run.sequence[place + 1 : place + 9]]

    @property
    def input(self) -> str | None:
        """The answer that was given in advance for this step, until it is spent."""
        key = self.run.input_keys.get(self.index)
        return None if key is None or self._input_spent else self.run.inputs[key]

    def spend_input(self) -> None:
        self._input_spent = True
        self.run.use_input(self.run.input_keys[self.index])

    def ground(self, step: Step | None = None) -> Grounding:
        step = step or self.step
        known = _groundings(self.screen)
        if step not in known:
            known[step] = self.grounder.ground(step, self.screen)
        return known[step]

    def sees(self, step: Step) -> bool:
        """Whether the step's target is here by its very name."""
        grounding = self.ground(step) if step.target else Grounding("absent", ())
        return (grounding.status != "absent" or grounding.blocked) and grounding.candidates[0].literal

    def can_tap(self, step: Step) -> bool:
        return self.sees(step) and self.ground(step).candidates[0].object.touchable

    def retarget(self, label: str) -> None:
        self.step = self.step.aimed_at(label)
        self.searched = False

    def await_change(self, deadline: float) -> bool:
        """Watch until the screen changes or the deadline passes, and tell which."""
        while (remaining := deadline - self.now) > 0:
            self.run.check()
            if self.watcher.settle(min(remaining, 0.25)):
                return True
        return False

    def ask(self, asking: Asking, *, foreseen: bool = True) -> Answer:
        """The answer, from `inputs` if the caller could have foreseen the question, or else from the person.

        The phone is theirs while they think, so the skill then starts over on a new screen, and gets
        the answer when it comes to the same question. `no` ends the run, and `skip` the step.
        """
        answer = self._answers.pop(asking, None)
        if not answer and foreseen and self.input is not None and (answer := understand(asking, self.input)):
            self.spend_input()
        if not answer:
            answer = self.person.ask(asking, self.screen)
            if answer.reply not in ("no", "skip"):
                self._answers = {asking: answer}
                raise LookAgain
            self.watcher.stale = True
        if answer.reply == "no":
            raise StopError("declined", "You said no, so the run has stopped.")
        if answer.reply == "skip":
            raise Skip("You chose to skip it.")
        return answer

    def hand_over(self, code: str, message: str) -> None:
        """Let the person do the step."""
        self.ask(Asking("manual", code, f"{message} Say done when you have."))

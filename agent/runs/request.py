"""What a caller asks for, and how its text becomes the steps of a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from agent.undo.changes import Undo
from models.step import PassedOver, Step

if TYPE_CHECKING:
    from agent.quotes import Quotes

Confirm = Literal["risky", "all", "none"]
Way = Literal["retry", "pick", "skip", "done"]
"""How to go on from a step that failed. With `done`, the person has done it."""

MAX_CHARACTERS = 50_000
MAX_STEPS = 5_000
OFFER_INPUT = "goal"
"""The key of the input that answers an offer in advance."""


@dataclass(frozen=True, slots=True)
class Offer:
    """The question that comes before a how-to of the library is followed."""

    message: str = field(repr=False)
    sure: bool


@dataclass(frozen=True, slots=True)
class Settled:
    """Why a step is skipped from the start."""

    code: str
    reason: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Mend:
    """The run that stopped, the step at which it did, and the way on."""

    run: str
    step: int
    way: Way


@dataclass(frozen=True, slots=True)
class Resumed:
    """What a run takes over from the one that it goes on from."""

    mend: Mend
    given: Mapping[int, str]
    outputs: Mapping[str, str] = field(repr=False)


@dataclass(frozen=True)
class Request:
    steps: Sequence[Step] = field(repr=False)
    instruction: str | None = field(default=None, repr=False)
    inputs: Mapping[str, str] = field(default_factory=dict, repr=False)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Inputs that are secret whatever their steps call them."""
    confirm: Confirm = "risky"
    timeout: float | None = None
    screenshots: bool = False
    guide: bool = False
    """Touch nothing: tell the person what to do, and watch."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What a phone of a fleet must have to take the run."""
    passed_over: Sequence[PassedOver] = field(default=(), repr=False)
    settled: Mapping[int, Settled] = field(default_factory=dict)
    """The steps that the run never comes to."""
    resumed: Resumed | None = None
    at_once: bool = False
    """It is meant for the screen as it is now, so it is refused rather than queued behind another run."""
    inputs_approve: bool = True
    """False where the same inputs go to many how-tos, so that no yes can have been meant for a step of this one."""
    undo: Undo | None = field(default=None, repr=False)
    """What its steps put back, if it undoes another run."""
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    """What a `${NAME}` stands for if no input or secret has that name. They answer no question."""
    offer: Offer | None = None
    may_be_goal: bool = False
    instead: "Request | None" = None
    """The library's how-to, for a goal whose first step proves to be no step."""

    @cached_property
    def quotes(self) -> "Quotes":
        # It brings the whole reader, which a command must not wait for just to declare its options.
        from agent.quotes import Quotes

        return Quotes(self.steps, self.instruction)

    def without_answers(self, is_dropped: Callable[[str], bool]) -> "Request":
        """Without the inputs and secrets that have such a key."""
        inputs, secrets = (
            {key: value for key, value in given.items() if not is_dropped(key)} for given in (self.inputs, self.secrets)
        )
        return replace(self, inputs=inputs, secrets=secrets)

    def quote(self, index: int) -> str:
        """The step in the text's own words. A manual step has only a verb, so it takes all its clause."""
        return self.quotes.around(index) if self.steps[index].kind == "manual" else self.quotes.of_step(index)

    def remark(self, index: int) -> str:
        """The first clause that was passed over between the step and the next."""
        end = max((span.end for span in self.steps[index].spans), default=0)
        following = (span.start for step in self.steps[index + 1 : index + 2] for span in step.spans)
        limit = min(following, default=MAX_CHARACTERS)
        return next((one.span.text for one in self.passed_over if 0 < end <= one.span.start < limit), "")

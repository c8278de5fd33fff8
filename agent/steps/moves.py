"""A step's contract: what a skill may yield, and the result that it is sent.

A skill is a generator. It reads its `View`, yields a move or another effect, and is sent a `Result` once the screen has
settled. It ends by returning, or by raising `Skip` or `StopError`. It changes nothing itself.

A move or a question can be overtaken: the person had the phone meanwhile, or the link was down. Nothing was sent, and
what the skill had seen may no longer hold. So a skill is a sequence of attempts, each of which ends with the first move
that must not be repeated, and only the attempt in hand is begun again:

    yield from attempt(_flip, search)       # find the switch and tap it
    yield from attempt(confirm, view)       # read it back; however often this is begun, it is tapped once
"""

from collections.abc import Callable, Generator
from dataclasses import KW_ONLY, dataclass, field
from typing import Final, Literal, ParamSpec, TypeVar

from agent.codes import Cause, QuestionCode, Reason
from agent.errors import Skip, StopError
from agent.runs.phone import Whereabouts
from agent.runs.questions import Answer, Asking
from agent.runs.record import Outcome
from emulator.action import Action
from emulator.device import Receipt
from models.grounder.grounding import Candidate
from models.screen.objects import ScreenObject
from models.step import Step

PATIENCE = 2.5
ON_THE_WAY: Final = None
"""What a move does that the text does not ask for: a scroll, or closing a keyboard or a pop-up."""


@dataclass(frozen=True, slots=True)
class Move:
    """An action that a skill proposes, with what the guard and the journal need to know about it."""

    action: Action
    label: str | None = None
    object: ScreenObject | None = None
    candidates: tuple[Candidate, ...] = ()
    _: KW_ONLY
    does: Step | None
    """The step that it carries out, with any target that the person has named, or ON_THE_WAY."""
    allowed: bool = False
    """The person named this very button, or it is a link to a page of Settings, so the guard need not ask."""
    checked: bool = False
    """The skill finds out for itself whether it worked, so a lost reply need not end the run."""
    declines_popup: bool = False
    """A step may do that only a few times."""
    patience: float | None = PATIENCE
    """How long the screen may take to start changing. None is the first half of a double tap: it goes with the next."""
    at_rest: Callable[[], bool] = field(default=lambda: False, compare=False)
    """Whether the screen shows all that the action can do, so that no second dump need confirm it."""

    @property
    def on_the_way(self) -> bool:
        return self.does is ON_THE_WAY


@dataclass(frozen=True, slots=True)
class Watch:
    """Wait until the screen changes, or until this time."""

    deadline: float


@dataclass(frozen=True, slots=True)
class Settle:
    """Wait for two dumps that agree."""


@dataclass(frozen=True, slots=True)
class Wake:
    """Wake the phone and read it anew, after an attempt was overtaken."""


@dataclass(frozen=True, slots=True)
class Depart:
    reason: Reason


@dataclass(frozen=True, slots=True)
class SpendInput:
    """The step's input was used, and answers nothing else in this step."""


@dataclass(frozen=True, slots=True)
class KeepSecret:
    value: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class LearnApp:
    name: str
    package: str


@dataclass(frozen=True, slots=True)
class LearnMainPage:
    package: str
    outline: object


@dataclass(frozen=True, slots=True)
class LearnWhereabouts:
    sought: int
    where: Whereabouts | None


@dataclass(frozen=True, slots=True)
class DeferSwitch:
    """The switch was tapped, but a dialog that later steps answer hides whether it flipped."""


@dataclass(frozen=True, slots=True)
class KeepValue:
    name: str
    value: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Photograph:
    name: str


Effect = (
    Move | Asking | Watch | Settle | Wake | Depart | SpendInput | KeepSecret | LearnApp | LearnMainPage | DeferSwitch
    | LearnWhereabouts | KeepValue | Photograph
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Result:
    outcome: Outcome = "unchanged"
    receipt: Receipt | Literal["refused"] = "done"
    """`refused` is for an app that can't be launched over adb, which leaves the launcher to try."""
    answer: Answer | None = None
    overtaken: bool = False
    """Only `attempt` and `try_once` are sent this."""

    @property
    def changed(self) -> bool:
        return self.outcome == "changed"


NOTHING = Result()
OVERTAKEN = Result(overtaken=True)

P = ParamSpec("P")
T = TypeVar("T")
Moves = Generator[Effect, Result, T]


def attempt(part: Callable[P, Moves[T]], *args: P.args, **kwargs: P.kwargs) -> Moves[T]:
    """Plays the part, from its start on a new screen each time that it is overtaken. Attempts do not nest."""
    while not (ending := (yield from try_once(part(*args, **kwargs)))):
        pass
    return ending[0]


def try_once(moves: Moves[T]) -> Moves[tuple[T] | None]:
    """What the moves return, in a tuple, or None if they were overtaken."""
    try:
        effect = next(moves)
        while not (result := (yield effect)).overtaken:
            effect = moves.send(result)
    except StopIteration as end:
        return (end.value,)
    yield Wake()
    return None


def press(key: str, *, does: Step | None, patience: float = PATIENCE) -> Move:
    """A key that is pressed on the way is always followed by a look at what it did."""
    return Move(Action("KEY", text=key), key, does=does, checked=does is ON_THE_WAY, patience=patience)


def changes_by(deadline: float) -> Moves[bool]:
    return (yield Watch(deadline)).changed


def ask(asking: Asking) -> Moves[Answer]:
    """The person's answer overtakes the attempt, which is given it on coming to the same question again."""
    answer = (yield asking).answer
    assert answer
    return heeded(answer)


def reply_to(asking: Asking) -> Moves[str | None]:
    """For a question on whether steps are to be done at all, where `no` does not end the run."""
    answer = (yield asking).answer
    assert answer
    return answer.reply


def heeded(answer: Answer) -> Answer:
    """`no` ends the run, and `skip` the step."""
    if answer.reply == "no":
        raise StopError(Reason(Cause.DECLINED))
    if answer.reply == "skip":
        raise Skip(Reason(Cause.SKIPPED_BY_PERSON))
    return answer


def ask_for_value(asking: Asking) -> Moves[str]:
    """`done` says that the person has chosen or typed it, which ends the step."""
    answer = yield from ask(asking)
    if answer.reply:
        raise Skip(Reason(Cause.DONE_BY_PERSON))
    return answer.value


def hand_over(code: QuestionCode, message: str) -> Moves[None]:
    """Let the person do the step."""
    yield from ask(Asking("manual", code, f"{message} Say done when you have."))

"""One step of a how-to, as spans of its text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

LearnedKind = Literal[
    "open", "tap", "hold", "type", "on", "off", "toggle", "swipe", "find", "key", "wait", "check", "manual"
]
"""Those that the networks know, in the order of their outputs."""
FlowKind = Literal[
    "save", "clear", "drag", "link", "stop", "clear_data", "grant", "revoke", "rotate", "panel", "hide_keyboard",
    "screenshot", "run",
]  # fmt: skip
"""Those that only the sentences of flows give."""
Kind = Literal[LearnedKind, FlowKind]
FLOW_KINDS: tuple[Kind, ...] = get_args(FlowKind)
SWITCH_KINDS: tuple[Kind, ...] = ("on", "off", "toggle")
ACTING_KINDS: tuple[Kind, ...] = ("tap", "hold", "type", *SWITCH_KINDS)
"""Those that act on one object of a page."""
APP_KINDS: tuple[Kind, ...] = ("stop", "clear_data", "grant", "revoke")
When = Literal["always", "if_shown", "if_wanted", "if_true"]
LearnedExpect = Literal["shown", "absent", "on", "off"]
Comparison = Literal[
    "equal", "unequal", "containing", "lacking", "starting", "ending", "empty", "filled", "number", "count"
]
"""Of what the target holds, or of how many there are, with the step's argument."""
Expect = Literal[LearnedExpect, Comparison]
COMPARISONS: tuple[Comparison, ...] = get_args(Comparison)
Role = Literal["step", "condition", "expectation", "prohibition", "title", "remark", "other_language"]
"""What a clause of a how-to does."""
Convention = Literal["steps", "seq2act"]
PolicyName = Literal["skills", "modular", "monolithic"]
"""What turns steps into actions: the coded skills, or a learned network."""
VALUE = re.compile(r"\$\{(?P<name>[A-Za-z_]\w{0,99})\}", re.A)
"""In a span, it stands for a value that is put in when the run comes to the step."""
ID_MARK = "id:"
"""Begins a target that is a resource id."""


@dataclass(frozen=True, slots=True)
class Span:
    """Words of the instruction, without any markup, and their place in it in code points."""

    text: str
    start: int = 0
    end: int = 0


@dataclass(frozen=True, slots=True)
class Reading:
    """Another way to read a step, which the screen may bear out."""

    kind: Kind
    target: Span | None = None
    needs_input: bool = False


@dataclass(frozen=True, slots=True)
class Step:
    kind: Kind
    when: When = "always"
    needs_input: bool = False
    verb: Span | None = None
    target: Span | None = None
    argument: Span | None = None
    context: Span | None = None
    option: Span | None = None
    """The alternative that it belongs to, in a list of which only one is to be done."""
    unless: Span | None = None
    """What makes it needless by being there: the X of "If you don't see X, tap Y"."""
    condition: Span | None = None
    """What must hold for it to be done, with its "If", "Unless" or "Otherwise"."""
    expect: Expect | None = None
    """What a `check` or a `wait` must find of its target."""
    exact: bool = False
    """Its target is quoted, so no label but that very one will do."""
    unsure: bool = False
    """The text may not ask for it at all, or only as an option."""
    readings: tuple[Reading, ...] = ()
    """The likeliest first."""
    repeats: tuple[Span, ...] = ()
    """The words of each repetition that it is part of, the outermost first: "3 times", or "until Done is shown"."""

    @property
    def spans(self) -> list[Span]:
        """The words that it was read from."""
        return [span for span in (self.verb, self.target, self.argument, self.context) if span]

    @property
    def place(self) -> int:
        """Where it is written: the start of its last span, as the hops of a path share their first."""
        return max((span.start for span in self.spans), default=0)

    @property
    def is_named_by_condition(self) -> bool:
        """Whether to choose its alternative is to say that its condition holds."""
        return bool(self.option and self.condition and self.condition.text in self.option.text)

    @property
    def is_unconditional(self) -> bool:
        return self.when == "always" and not self.unless

    def aimed_at(self, label: str) -> "Step":
        """The same step for a target that is not in the instruction."""
        return replace(self, target=Span(label), context=None, needs_input=False, readings=())


@dataclass(frozen=True, slots=True)
class PassedOver:
    """A clause that gave no step."""

    span: Span
    role: Role


@dataclass(frozen=True, slots=True)
class Plan:
    steps: list[Step]
    passed_over: list[PassedOver]


def words(span: Span | None) -> str:
    return span.text if span else ""


def resource_id(step: Step) -> str:
    """Empty unless its target is one."""
    target = words(step.target)
    return target.removeprefix(ID_MARK) if target.startswith(ID_MARK) and not step.exact and " " not in target else ""


def step_to_ground(text: str, steps: Iterable[Step]) -> Step:
    """The first of the text's steps that has a target or types, or else a tap on the whole text."""
    return next((step for step in steps if step.target or step.kind == "type"), Step("tap").aimed_at(text))

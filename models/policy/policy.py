"""The two learned policies of Modular Networks (Corona et al. 2021): from a how-to and screens to operations."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from emulator.geometry import Point
from emulator.screen import Screen
from models.grounder.fit import example_features, grounder_fit
from models.grounder.placement import Floats
from models.policy.controller import Pieces, pieces_of, segments_of, viterbi
from models.policy.observation import Observer, facts_of
from models.runtime.manifest import Fit, digest, verify
from models.runtime.sessions import SHIPPED_WEIGHTS, Graph, Provider
from models.runtime.tokens import load_tokens
from models.screen.objects import ScreenObject
from models.step import Kind, LearnedKind, PolicyName, Span, Step, words

Operation = Literal["STOP", "CLICK", "LONG_CLICK", "TEXT", "LAUNCH", "KEY", "up", "down", "left", "right"]
"""A direction is that of the finger in a swipe. The text, the app and the key are copied from the step."""

OPERATIONS: tuple[Operation, ...] = get_args(Operation)
KINDS: tuple[Kind, ...] = get_args(LearnedKind)
MODULES: tuple[Kind, ...] = ("open", "tap", "hold", "type", "on", "off", "toggle", "swipe", "find", "key")
CONTROLLER_FILE = "controller.onnx"
MEMORY = 96

_REACH = 128
"""The word pieces that are read on each side of a step, so that a decision costs the same in a text of any length."""


@dataclass(frozen=True, slots=True)
class Subgoal:
    module: int
    ids: NDArray[np.int64]
    current: Floats
    """For each of the word pieces `ids`, whether it is one of the step's own."""


@dataclass(frozen=True, slots=True)
class Decision:
    operation: Operation
    target: ScreenObject | None
    point: Point | None
    outline: object
    """Of the screen that it was made on."""
    memory: Floats
    """The LSTM's hidden state and cell, which the next decision takes over, whichever module makes it."""


START = Decision("STOP", None, None, None, np.zeros((1, MEMORY), np.float32))


def last_action(operation: Operation, *, changed: bool) -> int:
    """Its number among the network's embeddings. A swipe that changed nothing tells of the end of a list."""
    return 2 * OPERATIONS.index(operation) + (changed and operation != "STOP")


def own_pieces(pieces: Pieces, spans: Sequence[Span]) -> Floats:
    own = np.zeros(len(pieces.ids), np.float32)
    for span in spans:
        own[pieces.within(span.start, span.end)] = 1
    return own


def policies_fit() -> Fit:
    actions = [last_action(operation, changed=changed) for operation in OPERATIONS for changed in (False, True)]
    return grounder_fit() | {
        "operations and modules": digest(OPERATIONS, KINDS, MODULES, actions),
        "facts of objects": digest([facts_of(*example) for example in example_features()]),
    }


class Policy:
    def __init__(self, name: PolicyName, folder: Path = SHIPPED_WEIGHTS, provider: Provider = "auto") -> None:
        verify(folder, "policies", policies_fit)
        self.name = name
        self.observer = Observer(folder, provider)
        self._tokens, self._graph = load_tokens(folder), Graph(folder / f"{name}.onnx", provider)
        self._controller = Graph(folder / CONTROLLER_FILE, provider) if name == "modular" else None

    def subgoals(self, text: str | None, steps: Sequence[Step]) -> list[Subgoal]:
        """One for each step. Steps that come without their text are read one by one, by the modules of their kinds."""
        if text is None:
            return list(map(self._alone, steps))
        pieces, subgoals = pieces_of(self._tokens, text), []
        kinds = self._kinds_by_place(pieces)
        for step in steps:
            own, head = own_pieces(pieces, step.spans), step.target or step.verb
            chosen = (kinds[place] for place in range(head.start, head.end) if place in kinds) if head else iter(())
            near = slice(max(own.argmax() - _REACH, 0), own.argmax() + _REACH)
            subgoals.append(Subgoal(self._module(next(chosen, step.kind)), pieces.ids[near], own[near].copy()))
        return subgoals

    def decide(self, subgoal: Subgoal, step: Step, screen: Screen, last: Decision) -> Decision:
        seen = self.observer.observe(step, screen)
        operations, pointer, memory = self._graph(
            vectors=self._tokens.vectors(subgoal.ids[None]),
            current=subgoal.current[None],
            module=np.array([subgoal.module], np.int64),
            last=np.array([last_action(last.operation, changed=seen.outline != last.outline)], np.int64),
            rows=seen.rows[None],
            memory=last.memory,
        )
        row = int(pointer.argmax())
        thing, point = (seen.objects[row - 1], seen.points[row - 1]) if row else (None, None)
        return Decision(OPERATIONS[int(operations.argmax())], thing, point, seen.outline, memory)

    def _alone(self, step: Step) -> Subgoal:
        verb = f"turn {step.kind}" if step.kind in ("on", "off") else step.kind
        said = f"{verb} {words(step.argument)} {words(step.target)}"[:_REACH]
        pieces = pieces_of(self._tokens, f"{said}.")
        return Subgoal(self._module(step.kind), pieces.ids, own_pieces(pieces, [Span(said, 0, len(said))]))

    def _kinds_by_place(self, pieces: Pieces) -> dict[int, Kind]:
        """The controller's choice of module, for each code point that it puts in a segment."""
        if not self._controller:
            return {}
        scores, transitions = self._controller(vectors=self._tokens.vectors(pieces.ids[None]))
        segments = [one for one in segments_of(pieces, viterbi(scores[0], transitions)) if KINDS[one.type] in MODULES]
        return {place: KINDS[one.type] for one in segments for place in range(one.start, one.end)}

    def _module(self, kind: Kind) -> int:
        return MODULES.index(kind) if self._controller and kind in MODULES else 0


def load_policy(name: PolicyName, folder: Path = SHIPPED_WEIGHTS, provider: Provider = "auto") -> Policy | None:
    """None for the coded skills."""
    return None if name == "skills" else Policy(name, folder, provider)

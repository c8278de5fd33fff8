"""A task as a policy should have done it: for each step its actions and then STOP, with what was to be seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from emulator.screen import Screen
from models.policy.controller import pieces_of
from models.policy.observation import Observation, Observer
from models.policy.policy import MODULES, OPERATIONS, Operation, last_action, own_pieces
from models.records.tasks import RecordedAction, Task
from models.runtime.tokens import Tokens
from models.training.grounding.corpus import labelled_step

NO_OBJECT = -100


@dataclass(frozen=True, slots=True)
class Trajectory:
    """All but `vectors` have a row for each decision."""

    vectors: Tensor
    current: Tensor
    observations: list[Tensor]
    labels: Tensor
    """The module, the last action, the right operation and the right row of the observation."""


def trajectory_of(task: Task, observer: Observer, tokens: Tokens) -> Trajectory:
    pieces, screens = pieces_of(tokens, task.text), {name: Screen(xml) for name, xml in task.screens.items()}
    current, observations, labels = [], [], []
    last: Operation = "STOP"
    outline = None
    for index, labelled in enumerate(task.steps):
        step = labelled_step(task.text, labelled.model_dump())
        for action, shown in _decisions(task, index) if step.kind in MODULES else ():
            seen, operation = observer.observe(step, screens[shown]), _operation(action)
            before = last_action(last, changed=seen.outline != outline)
            labels.append((MODULES.index(step.kind), before, OPERATIONS.index(operation), _row(action, seen)))
            current.append(own_pieces(pieces, step.spans))
            observations.append(torch.from_numpy(seen.rows))
            last, outline = operation, seen.outline
    vectors = torch.from_numpy(tokens.vectors(pieces.ids))
    return Trajectory(vectors, torch.from_numpy(np.stack(current)), observations, torch.tensor(labels))


def _decisions(task: Task, index: int) -> Iterator[tuple[RecordedAction | None, str]]:
    """The step's actions and then None for STOP, each with the id of its screen."""
    own = [action for action in task.actions if action.step == index]
    later = (action.screen for action in task.actions if (action.step or 0) > index)
    after = next(later, task.end or task.actions[-1].screen)
    # A recording starts with its app in front. A run launches the app even then, to get to its main page.
    if not own and task.steps[index].kind == "open":
        own = [RecordedAction(screen=after, op="LAUNCH")]
    yield from ((action, action.screen) for action in own if action.op != "SWIPE" or action.direction)
    yield None, after


def _operation(action: RecordedAction | None) -> Operation:
    name = "STOP" if action is None else action.direction if action.op == "SWIPE" else action.op
    return OPERATIONS[OPERATIONS.index(name)]


def _row(action: RecordedAction | None, seen: Observation) -> int:
    """Of the objects that a touch in the recorded box would be right on, the one that the encoder believes in most."""
    box = action.box if action and action.op != "SWIPE" else None
    right = [row for row, point in enumerate(seen.points, 1) if box and box.holds(point)]
    return max(right, key=lambda row: seen.rows[row, 0], default=NO_OBJECT)

"""Reads switches after their steps have ended: those that a dialog hid, and the last, which may have sprung back."""

from collections.abc import Iterator

from agent.skills.switch import Flip, confirm
from agent.steps.active import ActiveStep
from agent.steps.moves import Moves, attempt

Check = tuple[ActiveStep, Moves[None]]


class SwitchChecks:
    def __init__(self) -> None:
        self._deferred: dict[ActiveStep, Flip] = {}
        self._last_to_act: ActiveStep | None = None

    def due_after(self, step: ActiveStep) -> Iterator[Check]:
        """Those of the switches that are back in view, as they should be."""
        if step.last_move:
            self._last_to_act = step
        if step.switch_deferred and (flip := _flip_of(step)):
            self._deferred[step] = flip
        for earlier, flip in list(self._deferred.items()):
            if flip.state() == flip.wanted:
                del self._deferred[earlier]
                yield earlier, attempt(confirm, flip)

    def due_at_end(self) -> Iterator[Check]:
        last = self._last_to_act
        if last and last not in self._deferred and (flip := _flip_of(last)) and flip.state():
            self._deferred[last] = flip
        for step, flip in self._deferred.items():
            # A failure is that step's, not the last one's.
            step.run.control.recorder.index = step.index
            yield step, attempt(confirm, flip)


def _flip_of(step: ActiveStep) -> Flip | None:
    return Flip.of(step.view, step.last_move) if step.last_move else None

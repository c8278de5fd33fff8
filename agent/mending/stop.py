"""Where a run stopped, and the ways in which it may go on from there."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from agent.codes import Cause
from agent.errors import AlreadyMendedError, NotMendableError, RunActiveError, UnknownRunError
from agent.runs.journal import Journal
from agent.runs.record import Event, Run, RunAction, RunStep
from agent.runs.request import Way
from agent.safety.secrets import MASK
from models.extractor.branches import order_of_doing
from models.step import SWITCH_KINDS, Span, words

_AIMED = ("open", "tap", "hold", "type", "find", *SWITCH_KINDS)
"""An expectation is not among them, as it would pass for whatever was picked."""


@dataclass(frozen=True, slots=True)
class Stop:
    run: Run
    order: list[int]
    """The indexes of its steps, in the order of doing."""
    step: int
    stretch: list[int]
    """The step, or all of the repetition that it is part of."""
    sent: list[RunAction]
    """The stretch's own actions, in this run and in those that it went on from."""
    touched: set[int]
    """The steps for which an action was sent, or directions were given."""
    guided: bool
    begun: bool
    """Whether some of the stretch may have been done."""

    @classmethod
    def of(cls, run: Run, journal: Journal) -> "Stop":
        """Refuses a run from which there is no safe way on."""
        _check(run)
        events = _since_offer(journal.events(run.id))
        order = order_of_doing([step.to_step() for step in run.steps])
        step = _stopped_at(run, order, events)
        repetition = run.steps[step].repeats[:1]
        stretch = [one for one in order if run.steps[one].repeats[:1] == repetition] if repetition else [step]
        own = [action for one in _with_earlier(run, journal) for action in one.actions if not action.aside]
        sent = [action for action in own if action.step in stretch]
        told = {event.step for event in events if event.type == "guide" and event.step is not None}
        went_round = bool(repetition) and any(one.step in stretch and one.step_status == "done" for one in events)
        touched = told | {action.step for action in own}
        return cls(run, order, step, stretch, sent, touched, run.guide or bool(told), bool(sent) or went_round)

    @property
    def ways(self) -> list[Way]:
        """What was sent for the step is never sent again, whatever came of it."""
        step = self.run.steps[self.step]
        hit_nothing = not step.repeats and all(one.op == "CLICK" and one.outcome == "unchanged" for one in self.sent)
        may_pick = step.kind in _AIMED and (not self.begun or (hit_nothing and step.kind not in SWITCH_KINDS))
        allowed: dict[Way, bool] = {"retry": not self.begun, "pick": may_pick, "skip": True, "done": True}
        return [way for way, may in allowed.items() if may]


def _check(run: Run) -> None:
    if not run.ended_at:
        raise RunActiveError("That run has not ended. Cancel it first.")
    if run.mended_by:
        raise AlreadyMendedError("Another run has gone on from this one already.")
    if not run.error:
        raise NotMendableError("That run succeeded, so there is nothing to mend.")
    if run.undoes:
        raise NotMendableError("An undo can't be mended. Ask for the undo again.")
    if run.error.code == Cause.WORKER_LOST.code:
        raise NotMendableError("Its worker was lost, so it may have done more than its record shows.")
    if run.error.code == Cause.NOTHING_DONE.code:
        raise NotMendableError("No step was asked for, so there is none to go on from.")
    if any(MASK in words(span) for step in run.steps if is_open(step) for span in _deciding(step)):
        raise NotMendableError("A step that is left depends on a secret, which was not kept.")


def is_open(step: RunStep) -> bool:
    return step.status not in ("done", "skipped")


def _deciding(step: RunStep) -> tuple[Span | None, ...]:
    return step.condition, step.unless, step.option, *step.repeats


def _since_offer(events: list[Event]) -> list[Event]:
    """What came before the offer of a how-to was about the steps of a goal."""
    offers = [place for place, event in enumerate(events) if event.question and event.question.code == "how_to"]
    return events[max(offers, default=0) :]


def _stopped_at(run: Run, order: list[int], events: list[Event]) -> int:
    reached = [event.step for event in events if event.type == "step" and event.step is not None]
    if not reached and not run.mends:
        raise NotMendableError("It stopped before its first step, so there is none to go on from.")
    failed = [index for index in order if run.steps[index].status == "failed"]
    # Between two rounds, every step of a repetition is marked done.
    between_rounds = [index for index in reached[-1:] if run.steps[index].repeats]
    if not (stops := failed or between_rounds or [index for index in order if is_open(run.steps[index])]):
        raise NotMendableError("No step is left to go on from.")
    return stops[0]


def _with_earlier(run: Run, journal: Journal) -> Iterator[Run]:
    yield run
    with suppress(UnknownRunError):
        while run.mends:
            yield (run := journal.run(run.mends.run))

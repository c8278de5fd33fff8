"""Where a run stopped, and the ways in which it may go on from there."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from agent.codes import Cause
from agent.errors import AlreadyMendedError, NotMendableError, RunActiveError, UnknownRunError
from agent.mending.moved import has_acted
from agent.runs.journal import Journal
from agent.runs.record import Event, Run, RunAction, RunStep
from agent.runs.request import Way
from agent.safety.secrets import MASK
from agent.undo.starting import undo_keys
from models.extractor.branches import order_of_doing
from models.step import ACTING_KINDS, SWITCH_KINDS, Span, words

_AIMED = ("open", "find", *ACTING_KINDS)
"""An expectation is not among them, as it would pass for whatever was picked."""
_BEFORE_ADMISSION = ("condition", "alternatives", "how_to", "ambiguous")
"""The questions that may come while a step's condition is still open. It may have to be told which row it is about."""
_BY_PERSON = (Cause.SKIPPED_BY_PERSON.code, Cause.DONE_BY_PERSON.code)
ALREADY_MENDED = "Another run has gone on from this one already."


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
    asked: set[int]
    """The steps that reached a question which only a step that is to be done can reach."""
    guided: bool
    begun: bool
    """Whether some of the stretch may have been done."""

    @classmethod
    def of(cls, run: Run, journal: Journal) -> "Stop":
        """Refuses a run from which there is no safe way on."""
        _check(run)
        chain = list(_with_earlier(run, journal))
        if any(_was_undone(one, journal) for one in chain):
            raise NotMendableError("Its steps were undone, so there is nothing to go on from. Run it again.")
        events = _since_offer(journal.events(run.id))
        order = order_of_doing([step.to_step() for step in run.steps])
        step = _stopped_at(run, order, events)
        repetition = run.steps[step].repeats[:1]
        stretch = [one for one in order if run.steps[one].repeats[:1] == repetition] if repetition else [step]
        own = [action for one in chain for action in one.actions if not action.aside]
        sent = [action for action in own if action.step in stretch]
        told = {event.step for event in events if event.type == "guide" and event.step is not None}
        went_round = bool(repetition) and any(one.step in stretch and one.step_status == "done" for one in events)
        touched = told | {action.step for action in own}
        questions = (event.question for event in events if event.question)
        asked = {question.step for question in questions if question.code not in _BEFORE_ADMISSION}
        return cls(run, order, step, stretch, sent, touched, asked, run.guide or bool(told), bool(sent) or went_round)

    def outputs(self, *, passing: bool) -> dict[str, str]:
        """Less those that are stale, as their last saving was skipped or done by hand. `passing`: so is the stretch."""
        stale: set[str] = set()
        for index in self.order:
            if (step := self.run.steps[index]).kind != "save":
                continue
            if step.reason_code in _BY_PERSON or (passing and index in self.stretch):
                stale.add(words(step.argument).casefold())
            elif step.status == "done" or step.reason_code == Cause.DONE_EARLIER.code:
                stale.discard(words(step.argument).casefold())
        return {name: value for name, value in self.run.outputs.items() if name.casefold() not in stale}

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
        raise AlreadyMendedError(ALREADY_MENDED)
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


def _was_undone(run: Run, journal: Journal) -> bool:
    """If only in part. An undo that found everything put back already has succeeded without an action."""
    undos = map(journal.run, filter(None, takewhile(bool, map(journal.run_with_key, undo_keys(run.id)))))
    return any(not undo.error or has_acted(undo, journal) for undo in undos)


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

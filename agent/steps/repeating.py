"""The order in which steps are played when some are repeated, and the test that ends an "until"."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.meaning.conditions import by_screen
from agent.runs.admission import rounds_of
from agent.runs.request import MAX_STEPS
from agent.speech import LONG_QUOTE, quoted
from agent.steps.active import ActiveRun, ActiveStep
from agent.steps.moves import Moves, attempt, hand_over
from models.english.flows.repeating import repetition_of
from models.step import Span, Step


@dataclass(frozen=True, slots=True)
class Play:
    place: int
    needless: Reason | None = None
    """Why it is skipped, if its repetition has no round at all."""


@dataclass(frozen=True, slots=True)
class NewRound:
    """What was decided in the last one does not hold."""

    keeps_condition: bool


@dataclass(frozen=True, slots=True)
class Look:
    """Moves between two rounds, which begin and end no step."""

    step: ActiveStep
    moves: Moves[None]


class Repeating:
    """`begun` are the steps whose conditions were met so far. It is the caller's to add to."""

    def __init__(self, run: ActiveRun, begun: set[int]) -> None:
        self._run, self._begun, self._played = run, begun, 0

    def turns(self) -> Iterator[Play | NewRound | Look]:
        return self._turns(range(len(self._run.sequence)), 0)

    def _step(self, place: int) -> Step:
        return self._run.control.request.steps[self._run.sequence[place]]

    def _turns(self, places: range, depth: int) -> Iterator[Play | NewRound | Look]:
        for repeat, group in groupby(places, lambda place: self._step(place).repeats[depth : depth + 1]):
            own = list(group)
            if repeat:
                yield from self._rounds(range(own[0], own[-1] + 1), repeat[0], depth + 1)
                continue
            for place in own:
                if (played := self._played + 1) > MAX_STEPS:
                    raise StopError(Reason(Cause.TOO_MANY_ROUNDS))
                self._played = played
                yield Play(place)

    def _rounds(self, places: range, repeat: Span, depth: int) -> Iterator[Play | NewRound | Look]:
        first, run = self._step(places[0]), self._run
        run.control.recorder.index = run.sequence[places[0]]
        rounds, goal = rounds_of(repeat, run.values), _Goal(repeat)
        # "If X, repeat …" is decided once. "Repeat …: if X, …" is decided in each round.
        governed = first.when != "always" and (first.condition.start if first.condition else first.place) < repeat.start
        for made in range(rounds + 1):
            if goal.condition:
                step = ActiveStep(run, places[-1] if made else places[0])
                yield Look(step, goal.test(step))
            if goal.over or (made == rounds and not goal.condition):
                reason = goal.over or Reason(Cause.NO_ROUNDS)
                return (yield from (Play(place, reason) for place in places if not made))
            if made == rounds:
                raise StopError(
                    Reason(Cause.NEVER_CAME_TRUE, target=run.values.filled(repeat.text), detail=str(rounds))
                )
            if made:
                yield NewRound(governed)
            yield from self._turns(places, depth)
            if governed and self._begun.isdisjoint(run.sequence[place] for place in places):
                return None
        return None


class _Goal:
    def __init__(self, repeat: Span) -> None:
        self._repeat, self.condition = repeat, repetition_of(repeat.text).condition
        self.over: Reason | None = None

    def test(self, step: ActiveStep) -> Moves[None]:
        """One that the screen can't settle is never guessed at: the person does the rest."""
        holds = yield from attempt(by_screen, step.view, self.condition, ends_loop=True)
        if holds is None:
            said = quoted(step.run.control.request.quotes.of_clauses([step.index]), LONG_QUOTE)
            message = f"I can't tell {quoted(self._repeat.text)} from the screen, so this is yours: {said}."
            self.over = Reason(Cause.SKIPPED_BY_PERSON)
            yield from attempt(hand_over, "manual_step", message)
            self.over = Reason(Cause.DONE_BY_PERSON)
        elif holds:
            self.over = Reason(Cause.SO_ALREADY, target=self._repeat.text)

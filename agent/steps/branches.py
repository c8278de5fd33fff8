"""Decides which steps are to be done at all, and in what order: options, conditions, alternatives and fallbacks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile

from agent.codes import Cause, Reason
from agent.errors import Skip, StopError
from agent.meaning.conditions import Conditions
from agent.meaning.doubts import Doubts, allowing_for_doubt
from agent.meaning.readings import as_the_screen_reads
from agent.runs.questions import Asking
from agent.skills import coded_skill
from agent.skills.controls.reading import Settings
from agent.skills.controls.setting import with_controls
from agent.speech import listed
from agent.steps.active import ActiveRun, ActiveStep
from agent.steps.detours import Detours
from agent.steps.fallbacks import Fallbacks
from agent.steps.moves import KeepSecret, Moves, ask, attempt
from agent.steps.repeating import Look, NewRound, Repeating
from agent.steps.view import Skill, View
from models.english.instructions import reply_in
from models.extractor.branches import announces_options
from models.step import FLOW_KINDS, resource_id
from models.wording import fold


class Branches:
    def __init__(self, run: ActiveRun, skill: Skill) -> None:
        self._run, self._skill = run, skill
        self._fallbacks, self._conditions, self._doubts = Fallbacks(), Conditions(), Doubts()
        self._settings, self._detours = Settings(), Detours()
        self._chosen: dict[int, bool] = {}
        """For each step of the alternatives that have come up."""
        self._admitted: set[int] = set()
        """The steps that were to be done, if only under a condition or after a question."""
        self._begun: set[int] = set()
        """Those of them whose conditions were met."""

    def steps(self) -> Iterator[tuple[ActiveStep, Moves[None]] | Look]:
        """Each step with its moves, which must be played before the next is asked for."""
        for turn in Repeating(self._run, self._begun).turns():
            if isinstance(turn, Look):
                yield turn
            elif isinstance(turn, NewRound):
                self._fallbacks, self._settings, self._detours = Fallbacks(), Settings(), Detours()
                self._conditions = self._conditions if turn.keeps_condition else Conditions()
            else:
                step = ActiveStep(self._run, turn.place)
                self._conditions.come_to(step)
                yield step, self._fallbacks.allowing_for_absence(step, self._moves(step, turn.needless))
                if second_try := self._fallbacks.second_try_after(step):
                    yield second_try
        if not self._admitted:
            raise StopError(Reason(Cause.NOTHING_DONE))

    def _moves(self, step: ActiveStep, needless: Reason | None) -> Moves[None]:
        if reason := (yield from self._reason_to_skip(step)):
            raise Skip(reason)
        self._admitted.add(step.index)
        if needless:
            raise Skip(needless)
        yield from self._conditions.admit(step)
        # It raises if a value is still lacking.
        self._run.values.in_step(step.view.written)
        for word in self._run.values.joined_to(step.view.written, self._run.control.recorder.is_secret):
            yield KeepSecret(word)
        self._begun.add(step.index)
        if step.view.step.kind in FLOW_KINDS or resource_id(step.view.step):
            # There is no other way to read these.
            yield from self._doubts.admit(step, sets=False)
            self._detours.come_to(step)
            return (yield from coded_skill(step.view))
        if (yield from self._settings.only_leads_up(step)):
            return
        yield from self._doubts.admit(step, sets=self._settings.is_for_control(step))
        yield from step.asking_again(partial(self._do, step))

    def _do(self, step: ActiveStep) -> Moves[None]:
        # The input may have gone on admitting the step.
        yield from self._detours.take(step, replace(step.view, input=step.input), self._on_this_page)

    def _on_this_page(self, view: View) -> Moves[None]:
        as_read = allowing_for_doubt(view.step, as_the_screen_reads(view, self._skill))
        yield from with_controls(*self._settings.of(view), as_read, guided=self._run.control.request.guide)

    def _reason_to_skip(self, step: ActiveStep) -> Moves[Reason | None]:
        view, planned = step.view, step.view.step
        if planned.option:
            if step.index not in self._chosen:
                yield from self._choose_alternative(step.index)
            return None if self._chosen[step.index] else Reason(Cause.OTHER_ALTERNATIVE)
        if view.later_steps and view.later_steps[0].option and announces_options(view.quote):
            return Reason(Cause.ANNOUNCES_ALTERNATIVES)
        if planned.when == "if_wanted" and not planned.unsure:
            return None if step.is_wanted() else Reason(Cause.NOT_ASKED_FOR)
        if planned.unless and not (yield from self._fallbacks.is_needed(step, planned.unless.text, self._admitted)):
            return Reason(Cause.FALLBACK_NOT_NEEDED, target=planned.unless.text)
        return None

    def _choose_alternative(self, first: int) -> Moves[None]:
        steps, inputs = self._run.control.request.steps, self._run.inputs
        group = takewhile(lambda pair: pair[1].option, enumerate(steps[first:], first))
        names = {index: step.option.text for index, step in group if step.option}
        wanted = {index: given for index in names if (given := inputs.of(index)) and reply_in(given.value) == "yes"}
        if len({names[index] for index in wanted}) == 1:
            index, given = wanted.popitem()
            choice = names[index]
            inputs.use_up(given)
        else:
            # Each was meant to choose, and must not be left over to approve.
            for given in wanted.values():
                inputs.use_up(given)
            choice = yield from attempt(_ask_which, tuple(dict.fromkeys(names.values())))
        self._chosen |= {index: name == choice for index, name in names.items()}


def _ask_which(options: tuple[str, ...]) -> Moves[str]:
    message = f"The text gives alternatives. Which do you want: {listed(options, 'or')}?"
    try:
        choice = (yield from ask(Asking("choose", "alternatives", message, options))).value
    except Skip:
        choice = ""
    fitting = [option for option in options if choice == option] or [
        option for option in options if choice and fold(choice) in fold(option)
    ]
    if len(fitting) != 1:
        raise StopError(Reason(Cause.NO_ALTERNATIVE))
    return fitting[0]

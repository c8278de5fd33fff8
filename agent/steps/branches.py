"""Decides which steps are to be done at all: asides, alternatives, and fallbacks for a missing target."""

from itertools import takewhile

from agent.errors import Skip, StopError
from agent.runs.questions import Asking, reply_in
from agent.steps.context import Turn
from agent.steps.speech import listed, quoted
from models.extractor.branches import announces_options, refers_back
from models.step import Step
from models.wording import fold


class Branches:
    def __init__(self) -> None:
        self._taken: dict[int, bool] = {}
        self.admitted = False
        self.missing: int | None = None
        """A step whose target was not found, while its fallback is being tried."""

    def admit(self, turn: Turn) -> None:
        """Raises Skip for a step that is not to be done. It may be asked again when the step starts over."""
        step, index = turn.step, turn.index
        if step.option:
            if index not in self._taken:
                self._choose(turn)
            if not self._taken[index]:
                raise Skip("It belongs to an alternative that was not chosen.")
        elif turn.later_steps and turn.later_steps[0].option and announces_options(turn.run.request.quote(index)):
            raise Skip("It only announces the alternatives.")
        elif step.when == "if_wanted" and index not in self._taken:
            reply = reply_in(turn.input or "")
            if turn.input is not None and (reply or not step.needs_input):
                turn.spend_input()
            elif turn.input is None:
                reply = "no"
            if reply in ("no", "skip"):
                raise Skip("It is optional, and was not asked for.")
            self._taken[index] = True
        if step.unless and index not in self._taken:
            self._admit_fallback(turn, step.unless.text)
        self.admitted = True

    def falls_back(self, turn: Turn) -> bool:
        """Whether the next step says what to do if this one's target is missing."""
        following = next(iter(turn.later_steps), None)
        return bool(following and following.unless and refers_back(following.unless.text, turn.step))

    def _admit_fallback(self, turn: Turn, unless: str) -> None:
        place = turn.run.sequence.index(turn.index)
        before = turn.run.sequence[place - 1]
        earlier = turn.run.request.steps[before] if place else None
        if earlier and earlier.unless == turn.step.unless:
            needed = self._taken.get(before, False)
        elif earlier and refers_back(unless, earlier):
            needed = self.missing is not None
        else:
            needed = not turn.sees(Step("find").aimed_at(unless))
        if not needed:
            raise Skip(f"It is only for when {quoted(unless)} is missing.")
        self._taken[turn.index] = True

    def _choose(self, turn: Turn) -> None:
        run = turn.run
        group = dict(takewhile(lambda pair: pair[1].option, enumerate(run.request.steps[turn.index :], turn.index)))
        names = {index: step.option.text for index, step in group.items() if step.option}
        options = tuple(dict.fromkeys(names.values()))
        wanted = {
            index: key for index in group if (key := run.input_keys.get(index)) and reply_in(run.inputs[key]) == "yes"
        }
        if len({names[index] for index in wanted}) == 1:
            index, key = wanted.popitem()
            choice = names[index]
            run.use_input(key)
            run.input_keys = {index: other for index, other in run.input_keys.items() if other != key}
        else:
            message = f"The text gives alternatives. Which do you want: {listed(options, 'or')}?"
            try:
                choice = turn.ask(Asking("choose", "alternatives", message, options)).value
            except Skip:
                choice = ""
            fitting = [option for option in options if choice == option] or [
                option for option in options if choice and fold(choice) in fold(option)
            ]
            if len(fitting) != 1:
                raise StopError("no_alternative", "None of the alternatives was chosen, so the task is not done.")
            choice = fitting[0]
        self._taken |= {index: name == choice for index, name in names.items()}

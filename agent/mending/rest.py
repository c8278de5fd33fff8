"""The steps of a run that goes on from a stop: which are settled, and what the first run had decided of the others.

Every step keeps its index, so that its words, its neighbours and its secrets are known as they were.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from agent.codes import Cause, meaning_of_error
from agent.mending.settled import needless_fallbacks, referents, settled_by
from agent.mending.stop import Stop, is_open
from agent.runs.request import Settled, Way
from agent.safety.secrets import MASK
from models.english.conditions import after_otherwise
from models.step import Span, Step, words

_AFTER_ADMISSION = {
    cause.code for cause in (Cause.DONE_EARLIER, Cause.DONE_BY_PERSON, Cause.ALREADY_SET, Cause.ON_THE_PAGE)
}
"""Reasons to skip a step that show its condition to have held."""


class Rest:
    def __init__(self, stop: Stop, way: Way, label: str | None) -> None:
        self._stop, self._run = stop, stop.run
        self.steps = [step.to_step() for step in stop.run.steps]
        self.settled: dict[int, Settled] = {}
        # Whoever did the step by hand has taken its branch.
        self._reached = stop.touched | stop.asked | ({stop.step} if way == "done" else set())
        self._carry_over()
        self._keep_fallbacks()
        self._keep_alternative()
        self._keep_conditions()
        if way in ("skip", "done"):
            cause = Cause.SKIPPED_BY_PERSON if way == "skip" else Cause.DONE_BY_PERSON
            self.settled |= dict.fromkeys(stop.stretch, settled_by(cause))
        else:
            self._reopen_leading_steps()
        self.settled |= needless_fallbacks(self.steps, {*self.settled, *[stop.step] * (way == "pick")} - self._missed)
        if label:
            self._aim(label)
        for index in self._open(stop.order):
            self.steps[index] = _without_lost_values(self.steps[index], self._run.given.get(index))

    def _carry_over(self) -> None:
        for index, step in enumerate(self._run.steps):
            if not is_open(step) and index not in self._stop.stretch:
                was_skipped = step.reason_code and step.reason and Settled(step.reason_code, step.reason)
                self.settled[index] = was_skipped or settled_by(Cause.DONE_EARLIER)

    def _keep_alternative(self) -> None:
        for is_group, group in self._groups(lambda step: step.option is not None):
            chosen = next((self.steps[index].option for index in group if self._was_admitted(index)), None)
            for index in self._open(group) if is_group and chosen else ():
                step = self.steps[index]
                if words(step.option) != words(chosen):
                    self.settled[index] = settled_by(Cause.OTHER_ALTERNATIVE)
                    continue
                taken = replace(step, option=None, when="always" if step.when == "if_wanted" else step.when)
                self.steps[index] = _unconditional(taken) if step.is_named_by_condition else taken

    def _keep_conditions(self) -> None:
        """The steps under a condition may have made it false, so one that held is not judged again."""
        taken = one_held = False
        for is_group, group in self._groups(lambda step: step.condition or step.when == "if_true"):
            is_otherwise = after_otherwise(words(self.steps[group[0]].condition)) is not None
            held = is_group and any(map(self._was_admitted, group))
            codes = {self._run.steps[index].reason_code for index in group}
            for index in self._open(group) if is_group else ():
                if held:
                    self.steps[index] = _unconditional(self.steps[index])
                elif (is_otherwise and taken) or Cause.CONDITION_NOT_MET.code in codes:
                    self.settled[index] = settled_by(Cause.OTHER_BRANCH)
                elif is_otherwise and one_held:
                    # After "If A. If B.", it may mean not B or neither. Without its words the person is asked.
                    self.steps[index] = replace(self.steps[index], condition=None, when="if_true")
            taken, one_held = held or (is_otherwise and taken), is_group and (held or one_held)

    def _keep_fallbacks(self) -> None:
        """A target that was missing is sought again, since its fallback may only be the way to it."""
        earlier = referents(self.steps)
        for unless, group in self._groups(lambda step: step.unless):
            if not unless or not self._open(group):
                continue
            if (missed := earlier.get(group[0])) is not None:
                if missed in self._missed:
                    del self.settled[missed]
            elif any(map(self._was_admitted, group)):
                for index in group:
                    self.steps[index] = replace(self.steps[index], unless=None)

    def _reopen_leading_steps(self) -> None:
        """The "Set Volume" of "Set Volume to 20%" counts as done, but only names the control for the next step."""
        stop = self._stop
        for index in reversed(stop.order[: stop.order.index(stop.step)]):
            step = self._run.steps[index]
            same_verb = step.verb is not None and step.verb.end and step.verb == self.steps[stop.step].verb
            if not same_verb or step.status != "done" or step.kind == "manual" or index in stop.touched:
                return
            del self.settled[index]
            self.steps[index] = _unconditional(self.steps[index])

    def _aim(self, label: str) -> None:
        """The label takes the place of the text's words, so that the step is still quoted from its sentence."""
        step = self.steps[self._stop.step]
        self.steps[self._stop.step] = replace(
            step.aimed_at(label),
            target=replace(step.target, text=label) if step.target else Span(label),
            when="always" if step.when == "if_shown" else step.when,
            needs_input=step.needs_input and step.kind == "type",
            exact=True,
            unsure=False,
        )

    @property
    def _missed(self) -> set[int]:
        return {index for index, one in self.settled.items() if one.code == Cause.NOT_FOUND.code}

    def _was_admitted(self, index: int) -> bool:
        step, error = self._run.steps[index], self._run.error
        found_wrong = step.status == "failed" and error is not None and meaning_of_error(error.code) == "wrong"
        came_to_it = step.status == "done" or step.reason_code in _AFTER_ADMISSION
        return came_to_it or found_wrong or index in self._reached

    def _groups(self, key: Callable[[Step], object]) -> Iterator[tuple[bool, list[int]]]:
        """The stretches of steps that agree in it, each with whether they have it. A new round decides anew."""
        steps, stretch = list(self.steps), self._stop.stretch
        for shared, indexes in groupby(self._stop.order, lambda index: key(steps[index])):
            group = list(indexes)
            yield bool(shared) and not all(steps[index].repeats and index in stretch for index in group), group

    def _open(self, indexes: list[int]) -> list[int]:
        return [index for index in indexes if index not in self.settled]


def _unconditional(step: Step) -> Step:
    return replace(step, condition=None, when="always" if step.when == "if_true" else step.when)


def _without_lost_values(step: Step, given: str | None) -> Step:
    """Neither inputs nor secrets are kept. So the run asks for a text, and leaves a masked label to the person."""
    if step.when == "if_wanted" and given in ("yes", "done", "value"):
        step = replace(step, when="always")
    step = replace(step, readings=tuple(one for one in step.readings if MASK not in words(one.target)))
    is_typed = step.kind == "type"
    if any(MASK in words(span) for span in (step.target, step.context, None if is_typed else step.argument)):
        return replace(step, kind="manual", expect=None, needs_input=False, readings=())
    return replace(step, needs_input=True) if is_typed and (given == "value" or MASK in words(step.argument)) else step

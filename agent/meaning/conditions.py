"""Decides each condition once, for all the steps under it: by the screen where that is sure, and else by the person."""

from dataclasses import replace

from agent.codes import Cause, Reason
from agent.errors import NotFoundError, Skip
from agent.finding.popups import is_nagging, prompt_in_front
from agent.finding.sweep import OPTIONAL_TIME, look_for
from agent.meaning.claims import Verdict, joined, judge
from agent.meaning.readings import rivals_of
from agent.runs.questions import Asking
from agent.speech import LONG_QUOTE, quoted, shall_i
from agent.steps.active import ActiveStep
from agent.steps.moves import Moves, attempt, reply_to
from agent.steps.view import View
from models.english.conditions import Statement, after_otherwise, is_likewise, screen_test
from models.english.expectations import Claim
from models.english.instructions import reply_in
from models.screen.pages import is_loading
from models.step import ID_MARK, VALUE, Span, Step, resource_id, words

_SPINNER_ONLY = 0.001
"""Any patience at all waits for a page that is loading."""


class Conditions:
    def __init__(self) -> None:
        self._under: list[int] = []
        """The steps that share the condition in hand."""
        self._decided = False
        self._refusal: Reason | None = None
        self._branches: list[bool | None] = []
        """Whether each of the last conditions in a row was met, for an "Otherwise". None where that is not known."""
        self._earlier: list[bool | None] = []
        """The same, before the condition in hand."""

    def come_to(self, step: ActiveStep) -> None:
        """To be told of every step, even one that is skipped for another reason."""
        planned, steps = step.view.written, step.run.control.request.steps
        if step.index in self._under:
            return
        follows_one, self._under = bool(self._under), []
        if _is_conditional(planned):
            self._under = step.stretch(
                lambda index: _is_conditional(steps[index]) and steps[index].condition == planned.condition
            )
            self._decided, self._earlier = False, self._branches
            self._branches = [*self._branches, None] if follows_one else [None]
        elif planned.when != "always":
            # An "Otherwise" after "If prompted" is not about an older condition.
            self._branches = []

    def admit(self, step: ActiveStep) -> Moves[None]:
        """Raises `Skip` unless the step's condition, if it has one, is met."""
        if step.index not in self._under:
            return
        if not self._decided:
            if step.view.step.when == "if_shown":
                yield from attempt(_require_target, step.view)
            self._refusal, self._decided = (yield from self._decide(step)), True
        if self._refusal:
            raise Skip(self._refusal)

    def _decide(self, step: ActiveStep) -> Moves[Reason | None]:
        said = words(step.view.written.condition)
        rest, refusal = after_otherwise(said), Reason(Cause.OTHER_BRANCH)
        if is_likewise(said):
            met = self._earlier[-1] if self._earlier else None
        else:
            met = True if rest is None else _is_left_over(self._earlier)
            if met and rest != "":
                met = yield from attempt(by_screen, step.view, rest or said)
                refusal = Reason(Cause.CONDITION_NOT_MET, detail=said)
        if met is None:
            reply = yield from self._ask(step)
            met = None if reply == "skip" else reply == "yes"
            refusal = Reason(Cause.SKIPPED_BY_PERSON) if met is None else Reason(Cause.CONDITION_NOT_MET, detail=said)
        self._branches[-1] = met
        if rest is not None:
            # After "If A. Otherwise, if B.", a further "Otherwise" is for neither.
            self._branches = [True if self._earlier[-1:] == [True] else met]
        return None if met else refusal

    def _ask(self, step: ActiveStep) -> Moves[str | None]:
        request, inputs, condition = step.run.control.request, step.run.inputs, step.view.written.condition
        if condition and (given := inputs.of_condition(condition)) and reply_in(given.value) != "done":
            inputs.use(given)
            return reply_in(given.value)
        coming = [request.steps[index] for index in self._under[self._under.index(step.index) :]]
        said = quoted(words(condition) or request.quotes.of_clauses([step.index]), LONG_QUOTE)
        message = f"The text says {said}, which I can't tell from the screen. {shall_i(coming)}"
        return (yield from attempt(reply_to, Asking("approve", "condition", message)))


def _is_conditional(step: Step) -> bool:
    return bool(step.condition or step.when == "if_true") and not step.is_named_by_condition


def _is_left_over(branches: list[bool | None]) -> bool | None:
    """After "If A. If B.", "Otherwise" may mean not B, or neither."""
    if branches and branches[-1]:
        return False
    return True if set(branches) == {False} else None


def _require_target(view: View) -> Moves[None]:
    step = view.step
    if not step.target or step.needs_input or step.kind in ("open", "key", "swipe", "wait", "check", "manual"):
        return
    rivals = rivals_of(step)
    seen = yield from look_for(view, lambda: any(map(view.may_see, rivals)), patience=OPTIONAL_TIME, taps=False)
    if not seen and not (view.translation.needed and prompt_in_front(view.screen)):
        raise NotFoundError(Reason(Cause.NOT_FOUND, target=view.target))


def by_screen(view: View, condition: str, *, ends_loop: bool = False) -> Moves[bool | None]:
    """`ends_loop`: it is tested after each round, so a label that is missing is not waited for."""
    if not (test := screen_test(condition)):
        return None
    verdicts = []
    for statement in test.statements:
        verdicts.append(Verdict((yield from _is_so(view, _filled(view, statement), ends_loop=ends_loop))))
    holds = joined(verdicts, either=test.either).holds
    return None if holds is None else holds != test.inverted


def _filled(view: View, statement: Statement) -> Statement:
    """Values go in once it has been read, and are taken to the letter."""
    claim, subject = statement.claim, view.fill(statement.subject)
    if not claim.comparison and VALUE.search(claim.state):
        claim = Claim(claim.state, comparison="unequal" if claim.denied else "equal")
    exact = statement.exact or (subject != statement.subject and not statement.subject.startswith(ID_MARK))
    return Statement(subject, exact, replace(claim, state=view.fill(claim.state)))


def _is_so(view: View, statement: Statement, *, ends_loop: bool) -> Moves[bool | None]:
    """None unless it is sure. Where "it" may be either of two things, those that tell must agree."""
    answers = set()
    for subject in _subjects(view, statement):
        patience = _SPINNER_ONLY if ends_loop else OPTIONAL_TIME
        verdict = yield from judge(view.of(subject), statement.claim, patience=patience, taps=False)
        is_label = subject.exact or bool(resource_id(subject)) or ends_loop
        surely_missing = is_label and not is_nagging(view) and not is_loading(view.screen)
        if verdict.holds is not None and verdict.sure and (verdict.seen or surely_missing):
            answers.add(verdict.holds)
    return answers.pop() if len(answers) == 1 else None


def _subjects(view: View, statement: Statement) -> list[Step]:
    """ "It" is the step's own target, or before that is named, perhaps that of the step before."""
    if statement.subject:
        return [Step("check", target=Span(statement.subject), exact=statement.exact)]
    own, before = view.step, view.step_before
    named = [step for step in (own, before) if step and step.target and not step.needs_input]
    trails = own.target and own.condition and own.condition.start > own.target.start
    subjects = named[:1] if trails or not statement.claim.state else named
    return [Step("check", target=step.target, context=step.context, exact=step.exact) for step in subjects]

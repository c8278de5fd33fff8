"""Types into a field, and reads it back."""

import dataclasses
import re
from dataclasses import dataclass, replace

from agent.codes import Cause, Reason
from agent.errors import Skip, StopError
from agent.finding.choosing import choose_field
from agent.finding.popups import decline_popups
from agent.finding.search import Search
from agent.finding.sweep import LOAD_TIME
from agent.runs.questions import Asking
from agent.safety.secrets import MASK, is_for_secret
from agent.skills.controls import code
from agent.skills.controls.results import await_results, offered
from agent.skills.controls.search_bar import open_search
from agent.speech import quoted
from agent.steps.moves import (
    ON_THE_WAY,
    KeepSecret,
    Move,
    Moves,
    Result,
    SpendInput,
    ask_for_value,
    attempt,
    changes_by,
    press,
)
from agent.steps.view import View
from emulator.action import Action
from emulator.screen import Node
from models.english.controls.shown import OPENS_SEARCH
from models.english.guards.secrets import names_secret
from models.english.instructions import appends, naming_words, reply_in, searches
from models.grounder.grounding import Candidate
from models.languages.labels import opens_field
from models.screen.pages import dialog, focused_field, focused_fields, texts_in
from models.step import Span, Step, words

_TYPING_PATIENCE = 0.5


@dataclass(frozen=True, slots=True)
class _Typed:
    label: str
    field: Node
    text: str = dataclasses.field(repr=False)
    result: Result
    page: frozenset[str]
    """The labels that were there before the text."""


def type_text(view: View) -> Moves[None]:
    if code.means_boxes(view):
        return (yield from code.fill_boxes(view, (yield from attempt(_secret_code, view))))
    if (yield from attempt(open_search, view)):
        view = view.of(replace(view.step, target=None, context=None))
    search = Search(view)
    typed = yield from attempt(_fill, search)
    yield from attempt(_read_back, view, typed)
    if view.later_steps:
        yield from await_results(search.view, typed.page, typed.text)
    elif searches(words(view.step.verb)):
        yield from attempt(_submit, search.view)


def clear_field(view: View) -> Moves[None]:
    typing = view.of(replace(view.step, kind="type", argument=None))
    typed = yield from attempt(_empty, Search(typing), view.step)
    yield from attempt(_read_back, typing, typed)


def _empty(search: Search, step: Step) -> Moves[_Typed]:
    found = yield from search.locate()
    view, thing = search.view, found.object
    if thing.role != "field":
        raise StopError(Reason(Cause.NOT_A_FIELD, label=thing.label))
    if not thing.node.content and not thing.node.password:
        raise Skip(Reason(Cause.ALREADY_SET, label=thing.label, state="empty"))
    field = yield from _focus(view, found, secret=False)
    action = Action("TEXT", field.bounds.centre, text="")
    result = yield Move(action, thing.label, thing, does=step, checked=True, patience=_TYPING_PATIENCE)
    return _Typed(thing.label, field, "", result, frozenset())


def _secret_code(view: View) -> Moves[str]:
    text = words((yield from _with_text(view, code.LABEL, secret=True)).step.argument)
    yield KeepSecret(text)
    return text


def _fill(search: Search) -> Moves[_Typed]:
    """What it finds out of the field and the text goes into the search, so that neither is asked for twice."""
    if not search.view.step.target:
        search.view = yield from _with_field(search.view)
    found = yield from search.locate()
    thing, candidates = found.object, search.view.ground().candidates
    secret = search.view.types_secret or thing.node.password
    hidden = secret or (thing.node.editable and is_for_secret(search.view.screen, thing.node))
    view = search.view = yield from _with_text(search.view, thing.label, secret=hidden)
    text = words(view.step.argument)
    if hidden:
        yield KeepSecret(text)
    field = yield from _focus(view, found, secret=secret)
    if appends(words(view.step.verb)) and field.content:
        if field.password:
            raise StopError(Reason(Cause.PASSWORD_UNREADABLE))
        text = (view.focused_text() or field.content) + text
    action, page = Action("TEXT", field.bounds.centre, text=text), offered(view)
    result = yield Move(action, thing.label, thing, candidates, does=view.step, checked=True, patience=_TYPING_PATIENCE)
    return _Typed(thing.label, field, text, result, page)


def _read_back(view: View, typed: _Typed) -> Moves[None]:
    deadline, result = view.now + LOAD_TIME, typed.result
    while not _reads_back(view, typed.field, typed.text, result):
        if declined := (yield from decline_popups(view)):
            result = declined
        elif not (yield from changes_by(deadline)):
            raise StopError(Reason(Cause.TEXT_MISMATCH, label=typed.label))


def _submit(view: View) -> Moves[None]:
    yield press("enter", does=view.step)


def _with_field(view: View) -> Moves[View]:
    """With no field named, it is the focused one, unless the value's name fits another or that was just filled."""
    step, focused = view.step, focused_field(view.screen)
    if step.needs_input and step.argument:
        grounding = view.ground(named := replace(step, target=step.argument))
        if (grounding.status == "found" or grounding.blocked) and grounding.candidates[0].object.role == "field":
            return view.of(named)
    if focused and focused.content and view.step_before and view.step_before.kind == "type":
        return view.of(replace(step, target=Span((yield from choose_field(view)))))
    return view


def _with_text(view: View, label: str, *, secret: bool) -> Moves[View]:
    """The view of a step whose argument is the very text to type."""
    step, given = view.step, view.input
    text = words(step.argument)
    # The steps of a stored run hold masks where its secrets were.
    wanting = step.needs_input or not text or MASK * min(len(text), 3) in text
    if given and (wanting or (not reply_in(given.value) and naming_words(given.key) != naming_words(view.target))):
        yield SpendInput()
        if given.value == "skip":
            raise Skip(Reason(Cause.SKIPPED_BY_PERSON))
        text, given = given.value, None
    elif wanting:
        place = f" in {quoted(label)}" if label else ""
        message = f"The text says {quoted(view.quote)}. What shall I type{place}?"
        text = yield from ask_for_value(Asking("text", "needs_input", message, secret=secret, about=label))
    return replace(view, step=replace(step, argument=Span(text), needs_input=False), input=given)


def _focus(view: View, found: Candidate, *, secret: bool) -> Moves[Node]:
    """Text goes to whichever field has the focus, so that must be the one that was meant."""
    thing, before = found.object, focused_fields(view.screen)
    if field := next(filter(thing.node.holds, before), None):
        return field
    if thing.role not in ("field", "row") and not opens_field(f"{thing.label} {thing.node.resource_id}"):
        raise StopError(Reason(Cause.NOT_A_FIELD, label=thing.label))
    known = [node for node in view.screen.nodes if node.editable]
    is_search = not secret and OPENS_SEARCH.search(f"{thing.label} {thing.identifier}")
    yield Move(Action("CLICK", found.point), thing.label, thing, does=ON_THE_WAY, checked=True)
    deadline = view.now + LOAD_TIME
    while True:
        for field in focused_fields(view.screen):
            # A search bar may be a dummy that stays in view when the real field appears.
            stands_in = is_search and not (dialog(view.screen) or any(_same_field(field, old) for old in known))
            if stands_in or _is_meant(view, field, thing.node, before, secret=secret):
                return field
        if not (yield from decline_popups(view)) and not (yield from changes_by(deadline)):
            raise StopError(Reason(Cause.NO_FOCUS if thing.enabled else Cause.DISABLED, label=thing.label))


def _is_meant(view: View, field: Node, tapped: Node, before: list[Node], *, secret: bool) -> bool:
    twins = [node for node in view.screen.nodes if tapped.editable and node.editable and _same_field(node, tapped)]
    if len(twins) > 1 and view.sees(view.step) and view.ground().status == "found":
        return view.ground().candidates[0].object.node.holds(field)
    if twins and tapped.enabled:
        return field in twins and (len(twins) == 1 or field.bounds == tapped.bounds)
    # A search bar opens a page with a field of its own, and a row a dialog with one.
    new = not any(_same_field(field, old) and field.bounds == old.bounds for old in before)
    around = texts_in(view.screen, holder)[:2] if (holder := dialog(view.screen)) else []
    fit_for_secret = field.password or names_secret(f"{field.hint} {field.resource_id} {' '.join(around)}")
    return new and not (tapped.editable and holder) and (fit_for_secret or not secret)


def _same_field(one: Node, other: Node) -> bool:
    """Flutter's hint is the label and the placeholder, which comes with the focus and goes with the first letter."""
    if (one.class_name, one.resource_id) != (other.class_name, other.resource_id):
        return False
    fewer, more = sorted((set(re.split(r"\n|, ", node.hint)) - {""} for node in (one, other)), key=len)
    return one.hint == other.hint or (fewer < more and bool(fewer or one.bounds.overlap(other.bounds).area))


def _reads_back(view: View, field: Node, text: str, last: Result) -> bool:
    focused = [node for node in focused_fields(view.screen) if _same_field(node, field)]
    # A box that is full may have passed the focus on to its neighbour.
    in_place = (node for node in view.screen.nodes if node.bounds == field.bounds and _same_field(node, field))
    if any(node.content == text for node in in_place):
        return True
    if now := max(focused, key=lambda node: node.bounds.overlap(field.bounds).area, default=None):
        if field.password:
            return len(now.content) in (len(text), len(text.encode("utf-16-le")) // 2) or (
                not now.text and last.outcome != "unknown"
            )
        if now.content == text:
            return True
        held = view.focused_text() or ""
        # A field for a phone or card number sets its own spaces and dashes.
        number = re.fullmatch(r"[\d\s()+/-]+", text) and re.fullmatch(r"[\d\s()+/-]+", held)
        return held == text or bool(number and re.sub(r"\D", "", held) == re.sub(r"\D", "", text))
    twins = [node for node in view.screen.nodes if node.editable and _same_field(node, field)]
    if twins:
        return any(node.content == text or (node.password and len(node.content) == len(text)) for node in twins)
    # A field for a code may send itself once it is full.
    return last.changed and not dialog(view.screen)

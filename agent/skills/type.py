"""Types into a field, and reads it back."""

import re
from dataclasses import replace

from agent.errors import Skip, StopError
from agent.finding.choosing import BY_PERSON, choose_field
from agent.finding.popups import decline_popups
from agent.finding.search import LOAD_TIME, locate
from agent.runs.inputs import naming_words
from agent.runs.questions import Asking, reply_in
from agent.safety.secrets import MASK, names_secret, types_secret
from agent.steps.context import Turn
from agent.steps.move import Move, Moves, press
from agent.steps.speech import quoted
from emulator.action import Action
from emulator.screen import Node
from models.grounder.grounding import Candidate
from models.screen.pages import dialog, focused_field, texts_in
from models.step import Span, words

_TYPING_PATIENCE = 0.5
_OPENS_FIELD = re.compile(r"search|find|type|enter|write", re.I)


def type_text(turn: Turn) -> Moves[None]:
    verb = words(turn.step.verb).casefold()
    if not turn.sent:
        yield from _fill(turn, append=verb.startswith("append"))
    # Where steps follow, they say how the search is to be sent or which suggestion to take.
    if verb.startswith("search") and not turn.later_steps and turn.sent == 1:
        yield press("enter")


def _fill(turn: Turn, *, append: bool) -> Moves[None]:
    if not turn.step.target:
        _settle_field(turn)
    found = yield from locate(turn)
    thing, candidates = found.object, turn.ground().candidates
    secret = types_secret(turn.run.request, turn.index) or thing.node.password
    text = _text_for(turn, thing.label, secret=secret)
    if secret:
        turn.run.keep_secret(text)
    field = yield from _focus(turn, found, secret=secret)
    if field.password:
        turn.run.keep_secret(text)
    if append and field.content:
        if field.password:
            raise StopError("text_mismatch", "I can't read what a password field holds, so I can't add to it.")
        text = (turn.run.phone.device.focused_text() or field.content) + text
    action = Action("TEXT", field.bounds.centre, text=text)
    yield Move(action, thing.label, thing, candidates, checked=True, patience=_TYPING_PATIENCE)
    deadline = turn.now + LOAD_TIME
    while not _reads_back(turn, field, text):
        if not (yield from decline_popups(turn)) and not turn.await_change(deadline):
            name = quoted(thing.label) if thing.label else "The field"
            raise StopError("text_mismatch", f"{name} does not hold what I typed. It may limit or change its text.")


def _settle_field(turn: Turn) -> None:
    """With no field named, it is the focused one, unless the value's name fits another or that was just filled."""
    step, focused = turn.step, focused_field(turn.screen)
    if step.needs_input and step.argument:
        grounding = turn.ground(named := replace(step, target=step.argument))
        if (grounding.status == "found" or grounding.blocked) and grounding.candidates[0].object.role == "field":
            turn.step = named
            return
    if focused and focused.content and turn.index and turn.run.request.steps[turn.index - 1].kind == "type":
        choose_field(turn)


def _text_for(turn: Turn, label: str, *, secret: bool) -> str:
    step, given = turn.step, turn.input
    written = words(step.argument)
    # The steps of a stored run hold masks where its secrets were.
    wanting = step.needs_input or not written or MASK * min(len(written), 3) in written
    key = turn.run.input_keys.get(turn.index, "")
    if given is not None and (
        wanting or (not reply_in(given) and naming_words(key) != naming_words(words(step.target)))
    ):
        turn.spend_input()
        if given == "skip":
            raise Skip("You chose to skip it.")
        written = given
    elif wanting:
        place = f" in {quoted(label)}" if label else ""
        message = f"The text says {quoted(turn.run.request.quote(turn.index))}. What shall I type{place}?"
        answer = turn.ask(Asking("text", "needs_input", message, secret=secret, about=label))
        if answer.reply:
            raise Skip(BY_PERSON)
        written = answer.value
    turn.step = replace(step, argument=Span(written), needs_input=False) if written else step
    return written


def _focus(turn: Turn, found: Candidate, *, secret: bool) -> Moves[Node]:
    """Text goes to whichever field has the focus, so that must be the one that was meant."""
    thing, before = found.object, focused_field(turn.screen)
    if before and thing.node.holds(before):
        return before
    name = quoted(thing.label) if thing.label else "the field"
    if thing.role not in ("field", "row") and not _OPENS_FIELD.search(f"{thing.label} {thing.node.resource_id}"):
        raise StopError("not_a_field", f"{name} is not something to type in.")
    yield Move(Action("CLICK", found.point), thing.label, thing, aside=True, checked=True)
    deadline = turn.now + LOAD_TIME
    while True:
        field = focused_field(turn.screen)
        if field and _is_meant(turn, field, thing.node, before, secret=secret):
            return field
        if not (yield from decline_popups(turn)) and not turn.await_change(deadline):
            raise StopError("no_focus", f"I tapped {name}, but it did not take the focus, so I typed nothing.")


def _is_meant(turn: Turn, field: Node, tapped: Node, before: Node | None, *, secret: bool) -> bool:
    twins = [node for node in turn.screen.nodes if tapped.editable and node.editable and _same_field(node, tapped)]
    if len(twins) > 1 and turn.sees(turn.step) and turn.ground().status == "found":
        return turn.ground().candidates[0].object.node.holds(field)
    if twins:
        return field in twins and (len(twins) == 1 or field.bounds == tapped.bounds)
    # A search bar opens a page with a field of its own, and a row a dialog with one.
    new = not (before and _same_field(field, before) and field.bounds == before.bounds)
    around = texts_in(turn.screen, holder)[:2] if (holder := dialog(turn.screen)) else []
    fit_for_secret = field.password or names_secret(f"{field.hint} {field.resource_id} {' '.join(around)}")
    return new and not (tapped.editable and holder) and (fit_for_secret or not secret)


def _same_field(one: Node, other: Node) -> bool:
    return (one.class_name, one.resource_id, one.hint) == (other.class_name, other.resource_id, other.hint)


def _reads_back(turn: Turn, field: Node, text: str) -> bool:
    now = focused_field(turn.screen)
    if now and _same_field(now, field):
        if field.password:
            return len(now.content) in (len(text), len(text.encode("utf-16-le")) // 2) or (
                not now.text and turn.outcome != "unknown"
            )
        if now.content == text:
            return True
        held = turn.run.phone.device.focused_text() or ""
        # A field for a phone or card number sets its own spaces and dashes.
        number = re.fullmatch(r"[\d\s()+/-]+", text) and re.fullmatch(r"[\d\s()+/-]+", held)
        return held == text or bool(number and re.sub(r"\D", "", held) == re.sub(r"\D", "", text))
    twins = [node for node in turn.screen.nodes if node.editable and _same_field(node, field)]
    if twins:
        return any(node.content == text or (node.password and len(node.content) == len(text)) for node in twins)
    # A field for a code may send itself once it is full.
    return turn.outcome == "changed" and not dialog(turn.screen)

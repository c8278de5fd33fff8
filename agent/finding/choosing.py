"""Questions about which object is meant, with options taken from the screen."""

import re
from collections import Counter
from collections.abc import Sequence

from agent.finding.offering import labels_to_offer
from agent.runs.questions import Asking
from agent.speech import listed, quoted
from agent.steps.moves import (
    Moves,
    ask_for_value,
    attempt,
)
from agent.steps.view import View
from emulator.screen import Screen
from models.english.instructions import parts_of
from models.grounder.grounding import Candidate, Grounding
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects
from models.wording import fold, wording

_MOST_OPTIONS = 30
_MOST_SPOKEN = 6
_MARK = re.compile(r"(?<=\d)[a-z]\b|(?<=\b[a-z])\d\b|(?<=\w)[+#♯♭]+(?!\w)")


def with_target(view: View) -> Moves[View]:
    """The view, aimed at the person's choice if the step leaves that to them: "the app you want", "Day or Night"."""
    if view.step.target and not view.step.needs_input:
        return view
    return view.of(view.step.aimed_at((yield from attempt(_choose_target, view))))


def _choose_target(view: View) -> Moves[str]:
    options = tuple(labels_to_offer(view)[:_MOST_OPTIONS])
    message = f"The text says {quoted(view.quote)}. Which one? {_spoken(options)}"
    return (yield from ask_for_value(Asking("choose", "needs_input", message.strip(), options)))


def choose_field(view: View) -> Moves[str]:
    options = tuple(
        dict.fromkeys(thing.label for thing in app_objects(view.screen) if thing.role == "field" and thing.label)
    )
    message = f"The text does not say which field this goes in. Which one? {_spoken(options)}"
    return (yield from ask_for_value(Asking("choose", "ambiguous", message.strip(), options, foreseen=False)))


def choose_among_equals(view: View, grounding: Grounding) -> Moves[Candidate | str]:
    """The one that the person means, or the label that they named in its place."""
    best = grounding.candidates[0]
    rivals = [one for one in grounding.candidates if one.score >= best.score / 5]
    rivals.sort(key=lambda one: (one.object.bounds.top, one.object.bounds.left))
    options = tuple(_told_apart([one.object for one in rivals], view.screen))
    name = quoted(view.target) if view.step.target else "the field"
    if len(rivals) == 1:
        message = _doubt(name, options[0])
        options += ("yes",)
    else:
        message = f"More than one thing could be {name}. Which one? {_spoken(options)}"
    foreseen = view.step.kind != "type"
    asking = Asking("choose", "ambiguous", message, options, about=options, foreseen=foreseen, lasting=True)
    choice = yield from ask_for_value(asking)
    return rivals[min(options.index(choice), len(rivals) - 1)] if choice in options else choice


def choose_row(view: View, labels: Sequence[str], places: Sequence[str]) -> Moves[int | str]:
    """The index of the row that the person means, or the label that they named in its place."""
    names = [f"{label} ({place})" if place else label for label, place in zip(labels, places, strict=True)]
    options = tuple(_numbered(names)[:_MOST_OPTIONS])
    if len(options) == 1:
        message = (
            f"The text says {quoted(view.clause)}, and I found only {quoted(options[0])}. Say yes, or name another."
        )
        options += ("yes",)
    else:
        message = f"More than one thing could be {quoted(view.target)}. Which one? {_spoken(options)}"
    foreseen = view.step.kind != "type"
    asking = Asking("choose", "ambiguous", message, options, about=options, foreseen=foreseen, lasting=True)
    choice = yield from ask_for_value(asking)
    return min(options.index(choice), len(labels) - 1) if choice in options else choice


def leave_counting(view: View) -> Moves[str]:
    """The label of the row that is meant, unless the person does the step."""
    message = f"I can't tell which row of this list {quoted(view.clause)} means. Name it, or do the step and say done."
    return (yield from ask_for_value(Asking("choose", "ambiguous", message, foreseen=view.step.kind != "type")))


def confirm_label(view: View, label: str) -> Moves[str]:
    """That label, or the one that the person named in its place."""
    options, foreseen = (label, "yes"), view.step.kind != "type"
    message = _doubt(quoted(view.target), label)
    asking = Asking("choose", "ambiguous", message, options, about=options, foreseen=foreseen, lasting=True)
    choice = yield from ask_for_value(asking)
    return label if choice in options else choice


def _doubt(name: str, label: str) -> str:
    return f"I am not sure that {name} means {quoted(label)}. Say yes, or name another."


def is_other_model(view: View, found: Candidate) -> bool:
    """Whether the label differs only in a mark that makes another thing of it, as in "Pixel 8a" or "C#"."""
    ours, theirs = fold(view.target), fold(found.object.label)
    return ours != theirs and _MARK.sub("", ours) == _MARK.sub("", theirs)


def is_part(view: View, found: Candidate) -> bool:
    """Whether the target is like "A and B", and this is only A. A row that says B in its summary is both."""
    parts, thing = parts_of(view.target), found.object
    translation, said = view.translation, wording(" ".join((thing.label, *thing.details)))
    named = any(translation.is_name(one, thing.label) or translation.is_main_switch(one, thing.label) for one in parts)
    return named and not found.named and not all(wording(part).key in said.key for part in parts)


def choose_part(view: View, found: Candidate) -> Moves[str]:
    """The label that is to stand for the whole target, unless the person does the step."""
    label = found.object.label
    message = (
        f"The text says {quoted(view.quote)}, and {quoted(label)} is only a part of that. "
        "Name it if it is all that is meant, or do the step and say done."
    )
    return (yield from ask_for_value(Asking("manual", "unclear", message, (label,), about=label, lasting=True)))


def _told_apart(things: Sequence[ScreenObject], screen: Screen) -> list[str]:
    names = [thing.label or f"unnamed {thing.role}" for thing in things]
    repeated = Counter(names)
    names = [
        f"{name} ({beside})" if repeated[name] > 1 and (beside := _beside(thing, screen)) else name
        for name, thing in zip(names, things, strict=True)
    ]
    return _numbered(names)


def _numbered(names: list[str]) -> list[str]:
    repeated = Counter(names)
    return [
        f"{name}, number {names[: place + 1].count(name)}" if repeated[name] > 1 else name
        for place, name in enumerate(names)
    ]


def _beside(thing: ScreenObject, screen: Screen) -> str:
    """Its summary, or else the words nearest to it in the tree."""
    holder = thing.node.parent
    while holder and not thing.details:
        for node in screen.subtree(holder):
            if node.text and node.text != thing.label and not node.editable:
                return node.text
        holder = holder.parent
    return thing.details[0] if thing.details else ""


def _spoken(options: Sequence[str]) -> str:
    if len(options) > _MOST_SPOKEN:
        return f"There are {len(options)}, such as {listed(options[:3], 'or')}."
    return f"{listed(options, 'or')}." if options else ""

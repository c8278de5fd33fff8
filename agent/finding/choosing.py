"""Questions about which object is meant, with options taken from the screen."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from agent.errors import Skip
from agent.runs.questions import Asking
from agent.steps.context import Turn
from agent.steps.speech import listed, quoted
from emulator.screen import Screen
from models.grounder.grounding import Candidate, Grounding
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects
from models.step import Span, words
from models.wording import fold

_MOST_OPTIONS = 30
_MOST_SPOKEN = 6
BY_PERSON = "You did it yourself."


def choose_target(turn: Turn) -> None:
    """For a step that leaves its target to the person: "the app you want", "Day or Night"."""
    things = [thing for thing in app_objects(turn.screen) if thing.touchable and thing.enabled and thing.label]
    labels = list(dict.fromkeys(thing.label for thing in things if fold(thing.label) != "navigate up"))
    named = {fold(part) for part in re.split(r",|\bor\b|/", words(turn.step.target))}
    offered = [label for label in labels if fold(label) in named]
    options = tuple((offered if len(offered) > 1 else labels)[:_MOST_OPTIONS])
    message = f"The text says {quoted(turn.run.request.quote(turn.index))}. Which one? {_spoken(options)}"
    answer = turn.ask(Asking("choose", "needs_input", message.strip(), options))
    if answer.reply:
        raise Skip(BY_PERSON)
    turn.retarget(answer.value)


def choose_field(turn: Turn) -> None:
    options = tuple(
        dict.fromkeys(thing.label for thing in app_objects(turn.screen) if thing.role == "field" and thing.label)
    )
    message = f"The text does not say which field this goes in. Which one? {_spoken(options)}"
    answer = turn.ask(Asking("choose", "ambiguous", message.strip(), options), foreseen=False)
    if answer.reply:
        raise Skip(BY_PERSON)
    turn.step = replace(turn.step, target=Span(answer.value))


def choose_among_equals(turn: Turn, grounding: Grounding) -> Candidate | None:
    """The one that the person means, or None if they named something else, which is now the step's target."""
    best = grounding.candidates[0]
    rivals = [one for one in grounding.candidates if one.score >= best.score / 5]
    rivals.sort(key=lambda one: (one.object.bounds.top, one.object.bounds.left))
    options = tuple(_told_apart([one.object for one in rivals], turn.screen))
    name = quoted(words(turn.step.target)) if turn.step.target else "the field"
    if len(rivals) == 1:
        message = f"I am not sure that {name} means {quoted(options[0])}. Say yes, or name another."
        options += ("yes",)
    else:
        message = f"More than one thing could be {name}. Which one? {_spoken(options)}"
    asking = Asking("choose", "ambiguous", message, options, about=options)
    answer = turn.kept.get(asking) or turn.ask(asking, foreseen=turn.step.kind != "type")
    if answer.reply:
        raise Skip(BY_PERSON)
    if answer.value in options:
        turn.kept[asking] = answer
        return rivals[min(options.index(answer.value), len(rivals) - 1)]
    turn.retarget(answer.value)
    return None


def _told_apart(things: Sequence[ScreenObject], screen: Screen) -> list[str]:
    names = [thing.label or f"unnamed {thing.role}" for thing in things]
    repeated = Counter(names)
    names = [
        f"{name} ({beside})" if repeated[name] > 1 and (beside := _beside(thing, screen)) else name
        for name, thing in zip(names, things, strict=True)
    ]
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

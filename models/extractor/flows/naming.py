"""Checks a flow's doubtful commands against the rest of the text, and tells which app "it" is."""

from collections.abc import Sequence
from dataclasses import replace

from models.english.instructions import app_name, key_named, naming_words
from models.english.targets import NOUN, SETTINGS
from models.english.verbs import OPENING
from models.extractor.flows.found import Phrase
from models.step import APP_KINDS, VALUE, Plan, Span, Step, words
from models.wording import fold


def with_names_checked(plan: Plan, phrases: Sequence[Phrase], source: str) -> tuple[Plan, set[int]]:
    """With the starts of the phrases that the text does not bear out."""
    doubtful = {phrase.steps[0].verb: phrase for phrase in phrases if phrase.proof}
    opened = {app_name(words(step.target)) for step in plan.steps if _opens(step) and step.verb not in doubtful}
    fields = {_field(step) for step in plan.steps if step.kind in ("type", "check")}
    used = {value["name"].casefold() for value in VALUE.finditer(source)}
    steps, declined, app = list[Step](), set[int](), ""
    for step in plan.steps:
        phrase = doubtful.get(step.verb)
        if steps and steps[-1].kind in APP_KINDS and _opens(step) and app_name(words(step.target)) == app_name(app):
            step = replace(step, kind="open", readings=(), unsure=step.unsure and step.when != "always")
        match phrase and phrase.proof:
            case "same_app":
                # In Settings, "the app" is the one whose page is open.
                holds = bool(app) and not SETTINGS.fullmatch(fold(app))
                # After "Tap Install", "Open it" is another app.
                holds = holds and (step.kind != "open" or any(one.kind in APP_KINDS for one in steps[-1:]))
                step = replace(step, target=step.target and Span(app, step.target.start, step.target.end))
            case "opened_app":
                holds = app_name(words(step.target)) in opened
            case "typed_field":
                holds = _field(step) in fields
            case "used_value":
                holds = words(step.argument).casefold() in used
            case _:
                holds = True
        if phrase and not holds:
            declined.add(phrase.start)
        elif step.kind in APP_KINDS or _opens(step):
            app = words(step.target) if step.when == "always" or words(step.target) == app else ""
        elif step.kind == "link" or (step.kind == "key" and key_named(fold(words(step.target))) in ("home", "recent")):
            # Any app may come to the front now.
            app = ""
        steps.append(step)
    read = {step.verb for step in steps}
    return replace(plan, steps=steps), declined | {one.start for verb, one in doubtful.items() if verb not in read}


def _opens(step: Step) -> bool:
    """The reader may be unsure whether "Open Basket" means an app or a row."""
    may_open = fold(words(step.verb)) in OPENING and any(one.kind == "open" for one in step.readings)
    return step.kind == "open" or may_open


def _field(step: Step) -> frozenset[str]:
    return naming_words(NOUN.sub("", fold(words(step.target))))

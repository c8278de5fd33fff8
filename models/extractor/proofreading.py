"""Caution that is added to the network's steps, whatever it says. No rule here makes a step that acts."""

from collections.abc import Sequence
from dataclasses import replace

from models.english.meaning import AS_NEEDED, CONDITION, NEGATED_VERB, STATE_OF_VERB
from models.extractor.document import NAMELESS
from models.extractor.text.cleaning import Plain
from models.step import Step, words
from models.wording import fold

SWITCHING = ("on", "off", "toggle")


def proofread(plain: Plain, steps: Sequence[Step]) -> list[Step]:
    kept = [step for step in steps if not _is_forbidden(plain, step)]
    return [_with_condition(plain, _with_target(plain, _with_state(step))) for step in _switch_last(plain, kept)]


def _is_forbidden(plain: Plain, step: Step) -> bool:
    if not step.verb or step.kind in ("check", "wait"):
        return False
    return NEGATED_VERB.search(plain.text[max(0, step.verb.start - 20) : step.verb.start]) is not None


def _with_state(step: Step) -> Step:
    """A switch goes the way that its verb plainly says, and the screen is never offered the other way."""
    stated = STATE_OF_VERB.get(fold(words(step.verb)))
    kind = stated if stated and step.kind in SWITCHING else step.kind
    barred = {"on": "off", "off": "on"}.get(stated or kind)
    return replace(step, kind=kind, readings=tuple(one for one in step.readings if one.kind != barred))


def _switch_last(plain: Plain, steps: Sequence[Step]) -> list[Step]:
    """Only the last hop of a path is a switch."""
    mended = list(steps)
    for index, following in enumerate(steps[1:]):
        step = mended[index]
        if step.kind not in SWITCHING or not (step.target and following.target):
            continue
        arrow = plain.text[step.target.end : following.target.start].strip('" ') == ">"
        if arrow and following.verb in (None, step.verb) and following.kind in ("tap", step.kind):
            mended[index] = replace(step, kind="tap", readings=())
            mended[index + 1] = replace(following, kind=step.kind, verb=step.verb)
    return mended


def _with_target(plain: Plain, step: Step) -> Step:
    """A quoted target is exact, and a step with nothing to aim at is the person's."""
    target = step.target
    aimless = not target and not step.needs_input and step.kind not in ("type", "swipe", "wait", "manual")
    if aimless or words(target) == NAMELESS:
        return Step("manual", step.when, verb=step.verb or step.spans[0], condition=step.condition)
    return replace(step, exact=bool(target and plain.quote_at(target.start)))


def _with_condition(plain: Plain, step: Step) -> Step:
    """A condition before a step holds for it, unless it says no more than that the step's target may be there."""
    if step.condition or step.when == "if_wanted":
        return step
    start = plain.clauses[plain.clause_at(step.place)][0]
    found = [*CONDITION.finditer(plain.text[start : (step.verb or step.spans[-1]).start])]
    if not found or plain.quote_at(start + found[-1].start()):
        return step
    condition = plain.span(start + found[-1].start(), start + found[-1].end())
    names_target = step.target and fold(condition.text).strip('"').endswith(f"see {fold(step.target.text)}")
    if step.when == "if_shown" and (AS_NEEDED.search(condition.text) or names_target):
        return step
    return replace(step, condition=condition) if step.when == "if_shown" else step

"""Tells a match that the rest of a list could not better from one that only looks like the target.

The grounder's score can't tell: it gives over 0.99 to "See all apps" for "All apps", and Settings has both on one page.
"""

from agent.finding.lists import scrollable_around, scrollables
from agent.finding.popups import prompt_in_front
from agent.finding.rows.aim import aim_of
from agent.steps.view import View
from models.english.targets import CALLED, CONTENTS, THINGS
from models.english.verbs import MAIN_SWITCH_VERBS
from models.grounder.conflicts import is_action
from models.grounder.grounding import Candidate, Grounding
from models.grounder.pictures import is_pictorial
from models.grounder.query import query_of
from models.languages.labels import says_on
from models.screen.layers import keyboard_box
from models.step import SWITCH_KINDS, Step
from models.wording import Wording, fold, wording


def is_good_enough(step: Step, quote: str, grounding: Grounding) -> bool:
    """Whether the label is the target in another spelling, with its state, or without the word for what it is."""
    if grounding.status != "found" or not (thing := grounding.candidates[0].object).touchable or step.exact:
        return False
    query, label = query_of(step), wording(thing.label)
    names = [reading.name for reading in query.readings if reading.strictness]
    forms = [label]
    if step.kind not in SWITCH_KINDS:
        names += _bare_name(query.whole, quote) * (not is_action(label))
    elif thing.switch and len(label.words) > 1:
        forms += [wording(" ".join(label.words[1:]))] * (label.words[0] in MAIN_SWITCH_VERBS)
        forms += [wording(" ".join(label.words[:-1]))] * (says_on(label.words[-1]) is not None)
    return not set(map(_unspelt, names)).isdisjoint(map(_unspelt, forms))


def may_be_label_elsewhere(view: View, found: Candidate) -> bool:
    """Whether the words that mean this icon, field or bar's button may as well be the label of a row out of view."""
    thing, query = found.object, query_of(view.step)
    if found.named:
        return False
    if thing.source == "picture":
        return not is_pictorial(view.step)
    if not (query.readings and _may_hide_rows(view)) or query.sides or query.relation not in ("", "within", "below"):
        return False
    if scrollable_around(thing.node):
        # Each row may have such an icon, and only the place in the list tells which is meant.
        if thing.role == "icon" or query.anchor:
            return False
    elif view.step.kind == "type":
        # The list under a search box, or over a message box, holds no fields.
        return False
    name = aim_of(view).name
    if name.ordinal:
        return name.count_may_be_label
    if name.is_label:
        return query.noun == "button" or not is_pictorial(view.step)
    return not (query.noun or is_pictorial(view.step))


def _may_hide_rows(view: View) -> bool:
    screen = view.screen
    if prompt_in_front(screen) or (view.scope and view.scope.map):
        return False
    # With no upright list, a sweep would first close the keyboard.
    return bool(
        scrollables(screen, sideways=False) or (scrollables(screen, sideways=True) and not keyboard_box(screen))
    )


def _bare_name(target: Wording, quote: str) -> list[Wording]:
    """The "Camera" of "the Camera folder". Without its article, that may be a label as it stands."""
    if (called := CALLED.fullmatch(target.plain)) and called["thing"] in THINGS and called["loosely"] in (None, "with"):
        return [wording(called["name"])]
    name, _, noun = target.plain.rpartition(" ")
    return [wording(name)] if name and noun in CONTENTS and f"the {target.plain}" in fold(quote) else []


def _unspelt(name: Wording) -> object:
    """A plural stays one, as "Download" and "Downloads" may both be rows."""
    return name.stems, tuple(word.endswith("s") for word in name.words)

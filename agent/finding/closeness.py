"""Tells a match that the rest of a list could not better from one that only looks like the target.

The grounder's score can't tell: it gives over 0.99 to "See all apps" for "All apps", and Settings has both on one page.
"""

from models.english.targets import CALLED, CONTENTS
from models.english.verbs import MAIN_SWITCH_VERBS
from models.grounder.grounding import Grounding
from models.grounder.query import Query, query_of
from models.languages.labels import says_on
from models.step import SWITCH_KINDS, Step
from models.wording import wording


def is_good_enough(step: Step, grounding: Grounding) -> bool:
    """Whether the label is the target in another spelling, with its state, or without the word for what it is."""
    if grounding.status != "found" or not (thing := grounding.candidates[0].object).touchable or step.exact:
        return False
    query, label = query_of(step), wording(thing.label)
    forms = [label.stems]
    if thing.switch and step.kind in SWITCH_KINDS and len(label.words) > 1:
        forms += [label.stems[1:]] * (label.words[0] in MAIN_SWITCH_VERBS)
        forms += [label.stems[:-1]] * (says_on(label.words[-1]) is not None)
    return not _names(query).isdisjoint(forms)


def _names(query: Query) -> set[tuple[str, ...]]:
    names = {reading.name.stems for reading in query.readings if reading.strictness}
    names |= {name[:-1] for name in names if len(name) > 1 and name[-1] in CONTENTS}
    if (called := CALLED.fullmatch(query.whole.plain)) and called["thing"] in CONTENTS:
        names.add(wording(called["name"]).stems)
    return names

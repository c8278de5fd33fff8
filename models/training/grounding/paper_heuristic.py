"""The paper's baseline: the object whose name has the best BLEU score against the phrase."""

import math
from collections import Counter
from collections.abc import Sequence

from emulator.screen import Screen
from models.screen.objects import ScreenObject
from models.step import Step, words
from models.training.grounding.paper_inputs import choices_on, names_of
from models.wording import wording

_WEIGHTS_OF_NAMES = (1, 0.5, 0.5)


def bleu(phrase: Sequence[str], name: Sequence[str]) -> float:
    """Of the phrase against the name, up to 4-grams. Those above 1 are smoothed by adding one, as names are short."""
    if not set(phrase) & set(name):
        return 0.0
    logs = 0.0
    for size in range(1, 5):
        ours, theirs = (Counter(zip(*(text[i:] for i in range(size)), strict=False)) for text in (phrase, name))
        logs += math.log(((ours & theirs).total() + (size > 1)) / (ours.total() + (size > 1)))
    return math.exp(logs / 4 + min(0, 1 - len(name) / len(phrase)))


def best_by_bleu(step: Step, screen: Screen) -> ScreenObject:
    """A step that types takes a field. Ties go to the focused field, and then to what takes touches."""
    phrase = wording(words(step.target)).stems

    def rank(found: ScreenObject) -> tuple[bool, float, bool, bool]:
        names = zip(_WEIGHTS_OF_NAMES, names_of(found), strict=True)
        likeness = max(weight * bleu(phrase, wording(name).stems) for weight, name in names)
        takes_text = step.kind == "type" and found.role == "field"
        return takes_text, likeness, takes_text and found.node.focused, found.touchable

    return max(choices_on(screen), key=rank)

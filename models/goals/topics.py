"""Leads from everyday words to the phone's own: a screen that goes "sideways" is about auto-rotate."""

from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

import numpy as np

from models.english.goals import topics
from models.goals.phrasings import telling_words
from models.grounder.placement import Floats

Encode = Callable[[Sequence[str]], Floats]

_WORD_SHARE = 0.2
_SHARPNESS, _HALF_WAY = 20, 0.5
"""How far the nearest topic outweighs the next, and how near a lone one is when it counts half."""
_NEGLIGIBLE = 0.05


class NearTopic(NamedTuple):
    share: float
    vector: Floats
    """Of its name."""
    name: frozenset[str]
    words: frozenset[str]
    """Those of its name and of all its sayings."""


class Topics:
    def __init__(self, encode: Encode) -> None:
        self._sayings = encode([f"{name}. {', '.join(sayings)}" for name, sayings in topics()])
        self._names = encode([name for name, _ in topics()])
        self._words = [[_words(one) for one in (*name.split(", "), *sayings)] for name, sayings in topics()]

    def near(self, vector: Floats, words: Set[str]) -> list[NearTopic]:
        """Their shares come to less than 1, and to nothing for a goal that is about none of them."""
        shared = [max(len(one & words) / (len(one) + 1) for one in said) for said in self._words]
        odds = np.exp(_SHARPNESS * (self._sayings @ vector + _WORD_SHARE * np.array(shared) - _HALF_WAY))
        shares = odds / (1 + odds.sum())
        return [
            NearTopic(shares[at], self._names[at], _words(topics()[at].name), frozenset().union(*self._words[at]))
            for at in np.flatnonzero(shares > _NEGLIGIBLE)
        ]


def _words(text: str) -> frozenset[str]:
    return frozenset(telling_words(text))

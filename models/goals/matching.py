"""Ranks how-tos for a goal, by meaning, by shared words and by direction, and says whether the best will do."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.english.goals import FORBIDS
from models.goals.phrasings import Phrasing, phrasing_of
from models.goals.topics import Encode, NearTopic, Topics
from models.goals.values import as_said
from models.grounder.grounding import Status
from models.grounder.placement import Floats
from models.runtime.tokens import WIDTH
from models.wording import fold

_TOPIC_WORTH, _LABEL_WORTH, _WORD_SHARE = 0.45, 0.5, 0.2
_OPPOSITE, _ALIGNED, _BUILT_IN = -0.08, 0.03, -0.1
"""What is added to a phrasing's fit, for the order alone."""
_SURE, _MARGIN, _ALIKE = 0.6, 0.05, 0.85
_GOAL_COVERED, _PHRASING_COVERED = 0.8, 0.6
_PLAUSIBLE, _COVER_WORTH = 0.5, 0.15
_RIVALS, _AT_ONCE = 10, 200


class Match(NamedTuple):
    how_to: int
    score: float
    opposite: bool


class Matcher:
    """`owners` has the number of each phrasing's how-to. The first `built_in` phrasings give way to the user's own."""

    def __init__(self, phrasings: Sequence[Phrasing], owners: Sequence[int], built_in: int, encode: Encode) -> None:
        self._topics, self._owners = Topics(encode), np.array(owners)
        self._words = [one.words for one in phrasings]
        self._vectors = _vectors_of(phrasings, encode)
        self._directions = np.array([one.direction for one in phrasings], np.int8)
        self._is_built_in = np.arange(len(phrasings)) < built_in
        self._keys = np.array([hash(one.key) for one in phrasings])
        holders: dict[str, dict[int, float]] = defaultdict(dict)
        for row, one in enumerate(phrasings):
            for text, worth in ((one.labels, _LABEL_WORTH), (one.words, 1.0)):
                for word in text.split():
                    holders[word][row] = worth
        self._holders = {
            word: (np.fromiter(rows, np.int32), np.fromiter(rows.values(), np.float32))
            for word, rows in holders.items()
        }

    def match(self, goal: str, encode: Encode) -> tuple[Status, list[Match]]:
        """The best few, whatever the status."""
        said = phrasing_of(goal)
        vector, words = encode(said.passages)[0], set(said.words.split())
        topics = self._topics.near(vector, words)
        leaning = _unit(sum((_TOPIC_WORTH * topic.share * topic.vector for topic in topics), vector))
        overlap = sum((topic.share * self._overlap(topic.name) for topic in topics), self._overlap(words)) / 2
        fit = (1 - _WORD_SHARE) * (self._vectors @ leaning.astype(np.float32)) + _WORD_SHARE * overlap
        # A bare name asks for the thing, and not for its end.
        is_bare = not any(said.direction) and len(goal.split()) == len(words) <= 2
        agreement = self._directions @ np.array((1, 0) if is_bare else said.direction, np.int8)
        exact = self._keys == hash(said.key)
        order = fit + _BUILT_IN * self._is_built_in + np.where(agreement < 0, _OPPOSITE, _ALIGNED * (agreement > 0))
        order = np.where(exact, 1 - 0.01 * self._is_built_in, order.clip(0, 0.98))
        rows = self._best_rows(order)
        matches = [Match(int(self._owners[row]), float(order[row]), agreement[row] < 0) for row in rows]
        if said.direction[1] and FORBIDS.match(fold(as_said(goal))):
            return "absent", matches
        if not exact[rows[0]]:
            return self._verdict(said, topics, rows, fit, agreement), matches
        namesakes = (row for row in rows[1:] if exact[row] and not self._is_built_in[row])
        return "ambiguous" if any(self._margin(rows[0], row) > 0 for row in namesakes) else "found", matches

    def _verdict(
        self, said: Phrasing, topics: list[NearTopic], rows: list[int], fit: Floats, agreement: NDArray[np.int8]
    ) -> Status:
        best, *others = rows
        leeway = np.where(self._owners == self._owners[best], 0, 2 * _MARGIN)
        if ((agreement < 0) & (fit >= fit[best] + leeway)).any():
            return "absent"
        of_goal, of_phrasing = self._cover(best, set(said.words.split()), topics)
        is_covered = of_goal >= _GOAL_COVERED and of_phrasing >= _PHRASING_COVERED
        # A how-to that points no way most often turns something on.
        is_aligned = agreement[best] > 0 or said.direction in ((0, 0), (1, 0))
        is_clear = all(fit[best] - fit[row] >= self._margin(best, row) for row in others if agreement[row] >= 0)
        if fit[best] >= _SURE and is_covered and is_aligned and is_clear:
            return "found"
        return "ambiguous" if fit[best] + _COVER_WORTH * of_goal >= _PLAUSIBLE else "absent"

    def _cover(self, row: int, words: Set[str], topics: list[NearTopic]) -> tuple[float, float]:
        """How much of the goal's words the how-to accounts for, and the reverse. None accounts for "Netflix".

        A topic that the phrasing is on stands between the two.
        """
        own, rows = set(self._words[row].split()), np.flatnonzero(self._owners == self._owners[row])
        shared = [topic for topic in topics if self._share(topic.name, own) >= 0.3]
        held = {word for word in words if word in self._holders and np.isin(rows, self._holders[word][0]).any()}
        of_goal = self._share(words, held.union(*(topic.words for topic in shared)))
        return of_goal, self._share(own, set(words).union(*(topic.name for topic in shared)))

    def _best_rows(self, order: Floats) -> list[int]:
        """One for each how-to."""
        rows: dict[int, int] = {}
        for row in np.argsort(-order, kind="stable"):
            rows.setdefault(self._owners[row], int(row))
            if len(rows) == _RIVALS:
                break
        return list(rows.values())

    def _overlap(self, words: Collection[str]) -> Floats:
        """For each phrasing, the share of these words that it has."""
        overlap, total = np.zeros(len(self._owners), np.float32), sum(map(self._weight, words))
        for word in self._holders.keys() & words:
            rows, worths = self._holders[word]
            overlap[rows] += self._weight(word) / total * worths
        return overlap

    def _share(self, words: Set[str], known: Set[str]) -> float:
        return sum(map(self._weight, words & known)) / sum(map(self._weight, words)) if words else 0

    def _weight(self, word: str) -> float:
        """A rare word counts for more."""
        share = len(self._holders[word][0]) / len(self._owners) if word in self._holders else 0
        return -math.log(0.003 + 0.99 * share)

    def _margin(self, best: int, rival: int) -> float:
        """By how much the best must lead. It need not lead one that says the same."""
        if self._directions[best] @ self._directions[rival] < 0:
            return 3 * _MARGIN
        return -math.inf if self._vectors[best] @ self._vectors[rival] >= _ALIKE else _MARGIN


def _vectors_of(phrasings: Sequence[Phrasing], encode: Encode) -> Floats:
    """Each lies between those of its passages."""
    vectors = np.empty((len(phrasings), WIDTH), np.float32)
    for start in range(0, len(phrasings), _AT_ONCE):
        some = phrasings[start : start + _AT_ONCE]
        firsts = np.cumsum([0, *(len(one.passages) for one in some[:-1])])
        encoded = encode([passage for one in some for passage in one.passages])
        vectors[start : start + _AT_ONCE] = _unit(np.add.reduceat(encoded, firsts))
    return vectors


def _unit(vector: Floats) -> Floats:
    unit: Floats = vector / np.linalg.norm(vector, axis=-1, keepdims=True)
    return unit

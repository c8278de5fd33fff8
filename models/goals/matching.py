"""Ranks how-tos for a goal, by meaning, by shared words and by direction, and says whether the best will do."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.english.goals import FILLERS, LABEL, topics
from models.goals.direction import Direction, direction_of
from models.goals.values import as_said, without_values
from models.grounder.grounding import Status
from models.wording import wording

Floats = NDArray[np.float32]
Encode = Callable[[Sequence[str]], Floats]

_MOST_LABELS = 12
_TOPIC_SHARE, _TOPIC_SHARPNESS, _TOPIC_FLOOR = 0.45, 30, 0.35
"""How much a goal's topics count, how far the nearest outweighs the next, and how near one must be to count at all."""
_WORD_SHARE, _LABEL_WORTH = 0.15, 0.5
_OPPOSITE, _ALIGNED, _BUILT_IN = -0.1, 0.02, -0.08
_SURE, _COVERED, _MARGIN, _PLAUSIBLE, _SAME = 0.6, 0.7, 0.04, 0.5, 0.9
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|e)$")


class Phrasing(NamedTuple):
    """One way to ask for a how-to, reduced to what is compared. It is plain data, so that it can be stored."""

    key: str
    passage: str
    """What the encoder reads: the phrasing, and then the labels that the how-to goes through."""
    words: str
    labels: str
    direction: Direction


def phrasing_of(text: str, directions: str) -> Phrasing:
    said = _plain(text)
    labels = ", ".join(list(dict.fromkeys(LABEL.findall(directions)))[-_MOST_LABELS:]).casefold()
    words = (" ".join(sorted(_words(one))) for one in (said, labels))
    return Phrasing(wording(said).key, f"{said}. {labels}", next(words), next(words), direction_of(said))


@dataclass(frozen=True, slots=True)
class Match:
    how_to: int
    score: float
    opposite: bool


class Topics:
    """Leads from everyday words to the phone's own: "sideways" is about auto-rotate."""

    def __init__(self, encode: Encode) -> None:
        self._sayings = encode([f"{name}. {', '.join(sayings)}" for name, sayings in topics()])
        self._names = encode([name for name, _ in topics()])
        self._said = [[_words(one) for one in (*name.split(", "), *sayings)] for name, sayings in topics()]
        self.names = [_words(name) for name, _ in topics()]
        self.words = [frozenset().union(*said) for said in self._said]

    def shares(self, vector: Floats, words: frozenset[str]) -> Floats:
        """They come to less than 1 for a goal that is near no topic."""
        shared = [max(len(one & words) / (len(one) + 1) for one in said) for said in self._said]
        odds = np.exp(_TOPIC_SHARPNESS * (self._sayings @ vector + _WORD_SHARE * np.array(shared) - _TOPIC_FLOOR))
        shares: Floats = (odds / (1 + odds.sum())).astype(np.float32)
        return shares

    def vector(self, shares: Floats) -> Floats:
        return shares @ self._names


class Matcher:
    """`owners` has the number of each phrasing's how-to. Those below `built_in` give way to the user's own."""

    def __init__(
        self, phrasings: Sequence[Phrasing], owners: Sequence[int], vectors: Floats, built_in: int, topics: Topics
    ) -> None:
        self._topics, self._vectors, self._owners = topics, vectors, np.array(owners)
        self._directions = np.array([one.direction for one in phrasings], np.int8)
        self._handicaps = np.where(self._owners < built_in, _BUILT_IN, 0).astype(np.float32)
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

    def match(self, goal: str, encode: Encode, most: int) -> tuple[Status, list[Match]]:
        said = _plain(goal)
        vector, words = encode([said])[0], _words(said)
        shares = self._topics.shares(vector, words)
        near = [(int(topic), float(shares[topic])) for topic in np.flatnonzero(shares > 0.05)]
        own = self._overlap(words)
        overlap = sum((share * self._overlap(self._topics.names[topic]) for topic, share in near), own) / 2
        meaning = self._vectors @ ((1 - _TOPIC_SHARE) * vector + _TOPIC_SHARE * self._topics.vector(shares))
        agreement = self._directions @ np.array(direction_of(said), np.int8)
        exact = self._keys == hash(wording(said).key)
        fit = np.where(exact, 1, np.minimum(meaning + _WORD_SHARE * overlap, 0.9))
        order = fit + self._handicaps * np.where(exact, 0.1, 1)
        order += np.where(agreement < 0, _OPPOSITE, _ALIGNED * (agreement > 0)) * ~exact
        rows = self._best_rows(order, most + 5)
        best = rows[0]
        rivals = [row for row in rows[1:] if agreement[row] >= 0 and not self._are_alike(row, best)]
        is_clear = not rivals or order[best] - order[rivals[0]] >= _MARGIN
        is_contrary = agreement[best] < 0 or any(agreement[row] < 0 and fit[row] > fit[best] + _MARGIN for row in rows)
        status: Status = "absent" if is_contrary or fit[best] < _PLAUSIBLE else "ambiguous"
        if exact[best] or (status != "absent" and is_clear and fit[best] >= _SURE and self._covers(best, words, near)):
            status = "found"
        scores = np.clip(order, 0, 1)
        return status, [Match(int(self._owners[row]), float(scores[row]), agreement[row] < 0) for row in rows[:most]]

    def _best_rows(self, order: Floats, most: int) -> list[int]:
        """One for each how-to."""
        rows: dict[int, int] = {}
        for row in np.argsort(-order, kind="stable"):
            rows.setdefault(self._owners[row], int(row))
            if len(rows) == most:
                break
        return list(rows.values())

    def _overlap(self, words: frozenset[str]) -> Floats:
        """For each phrasing, the share of these words that it has. A rare word counts for more."""
        overlap, total = np.zeros(len(self._owners), np.float32), 1e-6
        for word in words:
            total += (weight := self._weight(word))
            if word in self._holders:
                rows, worths = self._holders[word]
                overlap[rows] += weight * worths
        return overlap / np.float32(total)

    def _weight(self, word: str) -> float:
        share = len(self._holders[word][0]) / len(self._owners) if word in self._holders else 0
        return -float(np.log(0.003 + 0.99 * share))

    def _covers(self, row: int, words: frozenset[str], near: Sequence[tuple[int, float]]) -> bool:
        """Whether the how-to, or a topic that it is on, accounts for the goal's words. None does for "Netflix"."""
        rows = np.flatnonzero(self._owners == self._owners[row])
        topical = (
            self._topics.words[topic] for topic, _ in near if self._overlap(self._topics.names[topic])[row] > 0.4
        )
        known = frozenset().union(*topical) | {
            word for word in words if word in self._holders and np.isin(rows, self._holders[word][0]).any()
        }
        return bool(words) and sum(map(self._weight, words & known)) >= _COVERED * sum(map(self._weight, words))

    def _are_alike(self, row: int, other: int) -> bool:
        same_way = (self._directions[row] * self._directions[other]).sum() >= 0
        return bool(same_way and self._vectors[row] @ self._vectors[other] >= _SAME)


def _plain(text: str) -> str:
    return without_values(as_said(text))


@lru_cache(maxsize=2048)
def _words(text: str) -> frozenset[str]:
    return frozenset(
        _ENDING.sub("", stem) for stem in wording(text).stems if stem not in FILLERS and not stem[0].isdigit()
    )

"""How likely it is that a label in another language is the translation of an English name."""

import json
import math
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from models.english.contraries import contraries, is_reversible
from models.english.labels import EVERY
from models.english.spelling import stem
from models.languages.encoder import MultilingualEncoder, load_encoder, readable
from models.languages.phrases import ALL
from models.runtime.sessions import Provider, loading
from models.wording import wording

JUDGE_FILE = "multilingual-judge.json"
SURE, LIKELY, PLAUSIBLE = 0.97, 0.85, 0.25
"""The chances from which a label counts as the very name, is touched unasked, and is offered."""

_ONLY_OFFERED = 0.5
_UNRELATED = 0.25
_CLEAR_LEAD = 0.05
_MOST_WORDS = 12
_SURELY_PERSONAL, _BOTH_PERSONAL, _MAYBE_PERSONAL = 0.55, 0.45, 0.25
_SPELT_ALIKE = 65
_PEOPLE = (
    *("anna", "john", "maria", "david", "emily", "michael", "sofia", "peter", "laura", "ahmed", "yuki", "ivan"),
    *("carlos", "priya", "sarah miller", "james brown", "tom", "lisa", "hans", "chen", "wilson", "garcia"),
)
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")


class Cosines(NamedTuple):
    """Of a label."""

    name: float
    contrary: float
    """With the nearest contrary of the name."""
    part: float
    """With the name less one word, whichever is nearest."""


def cosines_of(encoder: MultilingualEncoder, name: str, label: str) -> Cosines | None:
    """None where the label is surely something else: unrelated, or nearer to a contrary of the name."""
    if (own := _nearest(encoder, [name], label)) < _UNRELATED:
        return None
    if (contrary := _nearest(encoder, contraries(name), label)) > own:
        return None
    words = name.split()
    parts = [" ".join(words[:index] + words[index + 1 :]) for index in range(len(words))]
    parts = [part for part in parts if wording(part).key != wording(name).key]
    return Cosines(own, contrary, _nearest(encoder, [*parts, ""], label))


class Judge:
    def __init__(self, folder: Path, provider: Provider = "auto") -> None:
        self._encoder = load_encoder(folder, provider)
        with loading(folder / JUDGE_FILE):
            stored = json.loads((folder / JUDGE_FILE).read_bytes())
            self._bias, *self._weights = stored["weights"]
            self._stems = frozenset(stored["stems"].split())
        self.chance = lru_cache(maxsize=8192)(self._chance)

    def opposes(self, name: str, label: str) -> bool:
        """Whether the label has another number, or is rather a contrary of the name."""
        ours, theirs = _numbers(name, label)
        if ours - theirs and theirs - ours:
            return True
        if not _comparable(name, label):
            return False
        own, contrary = (_nearest(self._encoder, names, label) for names in ([name], contraries(name)))
        return contrary > max(own, _UNRELATED)

    def _chance(self, name: str, label: str) -> float:
        """As one of a list of eight. The rules here only ever lower it."""
        ours, theirs = _numbers(name, label)
        if (ours - theirs and theirs - ours) or not _comparable(name, label):
            return 0.0
        if not (cosines := cosines_of(self._encoder, name, label)):
            return 0.0
        logit = self._bias + sum(weight * one for weight, one in zip(self._weights, cosines, strict=True))
        doubtful = ours != theirs or cosines.name - cosines.contrary < _CLEAR_LEAD or self._is_proper(name, label)
        doubtful = doubtful or is_reversible(name) or _differs_in_scope(name, label)
        return min(1 / (1 + math.exp(-logit)), _ONLY_OFFERED if doubtful else 1)

    def _is_proper(self, name: str, label: str) -> bool:
        """Whether it may be a person's, a place's or a firm's. Those are not translated, and all lie close."""
        personal = _personal(self._encoder, name)
        if min(personal, _personal(self._encoder, label)) > _BOTH_PERSONAL:
            return True
        words, theirs = wording(name).words, wording(label).words
        strange = {word for word in words if stem(word) not in self._stems and not word[-1].isdigit()}
        if not strange.difference(theirs):
            return personal > (_MAYBE_PERSONAL if strange else _SURELY_PERSONAL)
        is_alike = fuzz.ratio(name, readable(label)) > _SPELT_ALIKE or not set(words).isdisjoint(theirs)
        return personal > _MAYBE_PERSONAL or is_alike


def _nearest(encoder: MultilingualEncoder, names: list[str], label: str) -> float:
    vectors = encoder.vectors([label, *names])
    return float((vectors[1:] @ vectors[0]).max())


def _personal(encoder: MultilingualEncoder, text: str) -> float:
    people = encoder.vectors(_PEOPLE).sum(axis=0)
    return float(encoder.vectors([text])[0] @ people / np.linalg.norm(people))


def _differs_in_scope(name: str, label: str) -> bool:
    """The encoder hardly tells "Mark as read" from "Mark all as read"."""
    return EVERY.isdisjoint(wording(name).words) == bool(ALL.search(readable(label)))


def _comparable(name: str, label: str) -> bool:
    """A paragraph is no translation of a name, and takes long to encode."""
    return 0 < len(name.split()) <= _MOST_WORDS and len(label) <= 4 * len(name) + 30


def _numbers(name: str, label: str) -> list[set[tuple[int, ...]]]:
    """Those of each, in any digits and with a comma or a point. The name's may be in words."""
    spelt = [number for number in wording(name).numbers if number not in name]
    texts = (" ".join((name, *spelt)), readable(label))
    return [{tuple(map(int, re.split("[.,:]", found))) for found in _NUMBER.findall(text)} for text in texts]


@cache
def load_judge(folder: Path, provider: Provider = "auto") -> Judge:
    return Judge(folder, provider)

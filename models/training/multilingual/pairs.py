"""English names with their translations and their look-alikes, as rows of one table of word pieces."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import torch

from models.english.contraries import contraries
from models.languages.encoder import MOST_TOKENS, readable
from models.runtime.encoding import first_ids
from models.runtime.tokens import Tokens
from models.training.multilingual.catalogues import LANGUAGES, Texts
from models.training.multilingual.tuning import PADDING, Pairs
from models.wording import wording

_MOST_WORDS = 12
_LOOK_ALIKES = 6
_ANDROID_WEIGHT = 2.5
_JOINED = 0.2


def pairs_of(android: Sequence[Texts], others: Sequence[Texts], tokens: Tokens, random: Random) -> Pairs:
    rows = {"": 0}

    def row_of(text: str) -> int:
        return rows.setdefault(readable(text), len(rows))

    names, labels, look_alikes, weights = [], [], [], []
    vocabulary = [word for texts in android for word in texts["en"].split()[:3] if word.isalpha() and len(word) > 3]
    joined = _joined([*android, *others], int(_JOINED * (len(android) + len(others))), random)
    for weight, source in ((_ANDROID_WEIGHT, android), (1, others), (1, joined)):
        for texts in source:
            name, words = texts["en"], len(texts["en"].split())
            translated = [texts[one] if texts.get(one, name) != name else "" for one in LANGUAGES]
            if 0 < words <= _MOST_WORDS and sum(map(bool, translated)) > 2:
                names.append(row_of(name))
                labels.append([row_of(text) for text in translated])
                look_alikes.append([row_of(text) for text in _look_alikes(name, vocabulary, random)])
                weights.append(weight * min(1, (4 / words) ** 2) * sum(map(bool, translated)))
    ids = np.full((len(rows), MOST_TOKENS), PADDING, np.int32)
    for text, row in rows.items():
        pieces = first_ids(tokens, text, MOST_TOKENS)
        ids[row, : len(pieces)] = pieces
    keys: dict[str, int] = {}
    groups = [keys.setdefault(wording(text).key, len(keys)) for text in rows]
    return Pairs(torch.from_numpy(ids), *map(torch.tensor, (groups, names, labels, look_alikes, weights)))


def _joined(source: Sequence[Texts], count: int, random: Random) -> Iterator[Texts]:
    """Twos of longer names that differ in one part, mostly by a contrary, so that no word of a label goes unheeded."""
    brief = [one for one in source if len(one) > len(LANGUAGES) and len(one["en"].split()) <= 2]
    by_name = {readable(one["en"]): one for one in brief}
    opposed = [(one, by_name[other]) for name, one in by_name.items() for other in contraries(name) if other in by_name]
    for _ in range(count if opposed else 0):
        shared, orders = random.choice(brief), {one: random.choice((1, -1)) for one in ("en", *LANGUAGES)}
        for part in random.choice(opposed) if random.random() < 0.6 else random.sample(brief, 2):
            yield {one: " ".join((part[one], shared[one])[::order]) for one, order in orders.items()}


def _look_alikes(name: str, vocabulary: Sequence[str], random: Random) -> list[str]:
    """Half are contraries. The others have a telling word more, less or changed."""
    opposed = contraries(name)
    found = [random.choice(opposed[:2]), *random.choices(opposed[2:] or opposed, k=_LOOK_ALIKES // 2 - 1)]
    while len(found) < _LOOK_ALIKES:
        words, word = name.split(), random.choice(vocabulary)
        telling = [index for index, one in enumerate(words) if len(one) > 3]
        if len(telling) > 1 and random.random() < 0.7:
            words[random.choice(telling)] = random.choice(("", word))
        else:
            words.insert(random.choice((0, len(words))), word)
        found.append(" ".join(words))
    return found

"""Fits the judge on apps that the encoder has not seen, where it is no surer than it will be on a user's."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch

from models.english.spelling import stem
from models.english.synonyms import groups
from models.grounder.conflicts import Conflict, conflict
from models.languages.encoder import MultilingualEncoder
from models.languages.judge import JUDGE_FILE, cosines_of
from models.training.multilingual.catalogues import LANGUAGES, Texts
from models.wording import wording

_OTHERS, _IN_A_LIST = 40, 7
_LOOK_ALIKES = 0.3
"""How many look-alikes a list is taken to hold, beside its random labels."""

Trial = tuple[tuple[float, ...], bool, float]
"""The inputs of a pair, whether it is a translation, and its weight."""


def is_label(english: str) -> bool:
    return 0 < len(english.split()) <= 4 and english[0].isupper() and "{" not in english


def write_judge(folder: Path, english: Sequence[str], unseen: Sequence[Sequence[Texts]], random: Random) -> None:
    """`english` shows which words are no proper names. `unseen` has the texts of each app that the encoder missed."""
    encoder = MultilingualEncoder(folder, "cpu", capacity=100_000)
    weights = _fit([trial for app in unseen for trial in _trials(encoder, app, random)])
    (folder / JUDGE_FILE).write_text(json.dumps({"weights": weights, "stems": " ".join(_common_stems(english))}))


def _common_stems(english: Sequence[str]) -> list[str]:
    """Of the words that some text, or the list of synonyms, has in lower case."""
    texts = [*english, *(name for group in groups() for name in group.names)]
    words = {word for text in texts for written in text.split() if written.islower() for word in wording(written).words}
    words |= {re.sub(r"(?<=\w{5})(?:ed|ing)$", "", word) for word in words}
    return sorted({stem(word) for word in words if word.isascii() and word.isalpha()})


def _trials(encoder: MultilingualEncoder, app: Sequence[Texts], random: Random) -> Iterator[Trial]:
    """A large app counts for more than a small one, but not in proportion."""
    labels = [texts for texts in app if is_label(texts["en"])]
    weight = max(len(labels), 1) ** -0.5
    for texts in labels:
        name = wording(texts["en"])
        rest = [other for other in labels if set(wording(other["en"]).words) != set(name.words)]
        alike = [other for other in rest if conflict(name, wording(other["en"])) is not Conflict.NONE]
        for language in (one for one in LANGUAGES if texts.get(one, texts["en"]) != texts["en"]):
            drawn = [(texts, 1.0)]
            for pool, share in ((rest, _IN_A_LIST), (alike, _LOOK_ALIKES)):
                others = random.sample(pool, min(_OTHERS, len(pool)))
                drawn += [(one, share / len(others)) for one in others if one.get(language) != texts[language]]
            for one, share in drawn:
                if language in one and (cosines := cosines_of(encoder, name.plain, one[language])):
                    yield (1, *cosines), one is texts, weight * share


def _fit(found: Sequence[Trial]) -> list[float]:
    """Logistic regression."""
    inputs, truths, shares = (torch.tensor(np.array(column, np.float32)) for column in zip(*found, strict=True))
    weights = torch.zeros(inputs.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss_of() -> torch.Tensor:
        optimiser.zero_grad()
        loss = torch.nn.functional.binary_cross_entropy_with_logits(inputs @ weights, truths, shares / shares.mean())
        loss = loss + 1e-5 * weights[1:].square().sum()
        loss.backward()
        return loss

    optimiser.step(loss_of)
    return [round(one, 3) for one in weights.tolist()]

"""Runs the risk network on one text at a time, and turns its probabilities into a verdict."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.languages.encoder import MOST_TOKENS, load_encoder, readable
from models.risk import CLASSES, RISKS, USES, Use
from models.risk.language import Strangeness, grams
from models.runtime.encoding import first_ids
from models.runtime.manifest import Fit, digest, verify
from models.runtime.sessions import Graph, Provider
from models.runtime.tokens import Tokens
from models.wording import wording

RISK_FILE = "risk.onnx"

KEEN, WARY, EVEN, SURE = 0.05, 0.1, 0.4, 0.6
"""Chances of any risk from which a touch is asked about. The more a risk is to be expected, the less it takes."""
_SAME_MEANING = 0.7


def risk_fit() -> Fit:
    example = "Löschen & zahlen: 5,99 €"
    return {"kinds of risk": digest(CLASSES, USES), "features of labels": digest(plain(example), grams(example))}


class RiskJudge:
    def __init__(self, folder: Path, provider: Provider = "auto") -> None:
        self._encoder = load_encoder(folder, provider)
        verify(folder, "risk", risk_fit)
        # So small a network is quicker on the CPU than the way to a GPU.
        self._graph = Graph(folder / RISK_FILE, "cpu")
        self._chances = lru_cache(maxsize=4096)(self._computed)
        self.is_foreign = Strangeness(folder).is_foreign

    def risk(self, text: str, use: Use, least: float = EVEN) -> str | None:
        """The likeliest of `RISKS`, if together they have at least that chance."""
        chances = self.chances(text, use)[: len(RISKS)]
        return RISKS[chances.argmax()] if chances.sum() >= least else None

    def confirms(self, label: str) -> bool:
        return self._chance(label, "confirms") >= WARY

    def refuses(self, label: str) -> bool:
        return self._chance(label, "refuses") + self._chance(label, "drops") >= 1 - EVEN

    def may_discard(self, label: str) -> bool:
        return self._chance(label, "drops") >= WARY

    def means(self, text: str, english: Sequence[str]) -> bool:
        """Whether it says one of these, in any language."""
        vectors = self._encoder.vectors([plain(text), *english])
        return bool((vectors[1:] @ vectors[0]).max() >= _SAME_MEANING)

    def chances(self, text: str, use: Use) -> NDArray[np.float32]:
        """Of each of `CLASSES`."""
        row: NDArray[np.float32] = self._chances(plain(text))[USES.index(use)]
        return row

    def _chance(self, label: str, name: str) -> float:
        return float(self.chances(label, "label")[CLASSES.index(name)])

    def _computed(self, text: str) -> NDArray[np.float32]:
        # A single letter is a word only in Chinese, Japanese or Korean.
        if not any(map(str.isalpha, text)) or (len(text) == 1 and text < "\u3040"):
            return np.zeros((len(USES), len(CLASSES)), np.float32)
        ids = np.array([piece_ids(self._encoder.tokens, text)])
        inputs = {"names": self._encoder.vectors([text]), "pieces": self._encoder.tokens.vectors(ids)}
        chances: NDArray[np.float32] = self._graph(**inputs, mask=np.ones(ids.shape, np.float32))[0][0]
        return chances


def plain(text: str) -> str:
    """A text as the network reads it."""
    return readable(wording(text).plain)


def piece_ids(tokens: Tokens, text: str) -> list[int]:
    return first_ids(tokens, text, MOST_TOKENS)

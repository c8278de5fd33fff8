"""Vectors of labels in sixteen languages, in which a label lies next to its translations."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.runtime.encoding import TextEncoder
from models.runtime.manifest import Fit, digest, verify
from models.runtime.sessions import Provider
from models.runtime.tokens import Tokens, load_tokens
from models.wording import LONGEST, fold

ENCODER_FILE, TABLE_FILE, TOKENIZER_FILE = "multilingual.onnx", "multilingual-tokens.npy", "multilingual-tokenizer.json"
MOST_TOKENS = 32


def multilingual_tokens(folder: Path) -> Tokens:
    """Its pieces are folded, so give the tokenizer `readable` text."""
    return load_tokens(folder, TABLE_FILE, TOKENIZER_FILE)


def readable(text: str) -> str:
    # Folding leaves the dot of a Turkish "İ" behind.
    return fold(text[:LONGEST]).replace("\u0307", "")


def multilingual_fit() -> Fit:
    return {"spellings of labels": digest(readable("İptal Größe Ёлка Đã Ｗi‑Fi 設定…"), MOST_TOKENS)}


class MultilingualEncoder(TextEncoder):
    def __init__(self, folder: Path, provider: Provider = "auto", capacity: int = 8192) -> None:
        verify(folder, "multilingual", multilingual_fit)
        super().__init__(folder / ENCODER_FILE, multilingual_tokens(folder), MOST_TOKENS, provider, capacity)

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return super().vectors([readable(text) for text in texts])


@cache
def load_encoder(folder: Path, provider: Provider = "auto") -> MultilingualEncoder:
    """One for all its users, who then share its memory and its cache."""
    return MultilingualEncoder(folder, provider)

"""A vocabulary of word pieces and its frozen vectors, of which each encoder has a table."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from models.runtime.sessions import loading

TOKENIZER_FILE, TABLE_FILE = "tokenizer.json", "tokens.npy"
WIDTH = 384
ROW = np.dtype([("scale", "<f4"), ("values", "i1", WIDTH)])
HALF_ROW = np.dtype([("scale", "<f4"), ("halves", "u1", WIDTH // 2)])
"""Four bits to a value: the low ones hold the first half of the vector, and the high ones the second."""
MIDDLE = 7.5


class Tokens:
    def __init__(self, folder: Path, table: str, tokenizer: str) -> None:
        self.tokenizer = _tokenizer(folder / tokenizer)
        with loading(folder / table):
            self._table = np.asarray(np.load(folder / table, mmap_mode="r"))

    def vectors(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        """What an encoder takes as input: the shape of `ids`, with a last axis of WIDTH."""
        rows = self._table[ids]
        if rows.dtype == HALF_ROW:
            values = np.concatenate([rows["halves"] & 15, rows["halves"] >> 4], axis=-1) - np.float32(MIDDLE)
        else:
            values = rows["values"]
        vectors: NDArray[np.float32] = values * rows["scale"][..., None]
        return vectors


@cache
def _tokenizer(path: Path) -> Tokenizer:
    with loading(path):
        return Tokenizer.from_file(str(path))


@cache
def load_tokens(folder: Path, table: str = TABLE_FILE, tokenizer: str = TOKENIZER_FILE) -> Tokens:
    return Tokens(folder, table, tokenizer)

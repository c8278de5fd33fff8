"""The word-piece vocabulary and its frozen vectors, of which the grounder and the extractor each have a table."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from models.runtime.sessions import loading

TOKENIZER_FILE, TABLE_FILE = "tokenizer.json", "tokens.npy"
WIDTH = 384
ROW = np.dtype([("scale", "<f4"), ("values", "i1", WIDTH)])


class Tokens:
    def __init__(self, folder: Path, table: str) -> None:
        self.tokenizer = _tokenizer(folder)
        with loading(folder / table):
            self._table = np.asarray(np.load(folder / table, mmap_mode="r"))

    def vectors(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        """What an encoder takes as input: the shape of `ids`, with a last axis of WIDTH."""
        rows = self._table[ids]
        vectors: NDArray[np.float32] = rows["values"] * rows["scale"][..., None]
        return vectors


@cache
def _tokenizer(folder: Path) -> Tokenizer:
    with loading(folder / TOKENIZER_FILE):
        return Tokenizer.from_file(str(folder / TOKENIZER_FILE))


@cache
def load_tokens(folder: Path, table: str = TABLE_FILE) -> Tokens:
    return Tokens(folder, table)

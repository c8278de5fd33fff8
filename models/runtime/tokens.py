"""The word-piece vocabulary and its frozen vectors, which the extractor and the grounder share."""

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
    def __init__(self, folder: Path) -> None:
        with loading(folder / TOKENIZER_FILE):
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        with loading(folder / TABLE_FILE):
            self._table = np.asarray(np.load(folder / TABLE_FILE, mmap_mode="r"))

    def vectors(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        """What an encoder takes as input: the shape of `ids`, with a last axis of WIDTH."""
        rows = self._table[ids]
        vectors: NDArray[np.float32] = rows["values"] * rows["scale"][..., None]
        return vectors


@cache
def load_tokens(folder: Path) -> Tokens:
    return Tokens(folder)

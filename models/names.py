"""Vectors of names from the pretrained encoder, cached by string."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.runtime import Graph, Provider
from models.tokens import WIDTH, Tokens, load_tokens

NAMES_FILE = "names.onnx"
MOST_TOKENS = 16


def token_ids(tokens: Tokens, text: str) -> list[int]:
    ids: list[int] = tokens.tokenizer.encode(text).ids
    return ids if len(ids) <= MOST_TOKENS else ids[: MOST_TOKENS - 1] + ids[-1:]


class Names:
    def __init__(self, folder: Path, provider: Provider = "auto", capacity: int = 8192) -> None:
        self._tokens = load_tokens(folder)
        self._graph = Graph(folder / NAMES_FILE, provider)
        self._capacity = capacity
        self._lock = threading.Lock()
        self.cache: OrderedDict[str, NDArray[np.float32]] = OrderedDict()

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text, and zeros for an empty one."""
        known = {"": np.zeros(WIDTH, np.float32)}
        with self._lock:
            for text in texts:
                if text in self.cache:
                    self.cache.move_to_end(text)
                    known[text] = self.cache[text]
        if fresh := {text: self._encode(text) for text in dict.fromkeys(texts) if text not in known}:
            known |= fresh
            with self._lock:
                self.cache.update(fresh)
                while len(self.cache) > self._capacity:
                    self.cache.popitem(last=False)
        return np.array([known[text] for text in texts], np.float32).reshape(-1, WIDTH)

    def _encode(self, text: str) -> NDArray[np.float32]:
        # Alone: in a batch the rounding depends on its size, and an answer would then depend on what was asked before.
        inputs = self._tokens.vectors(np.array([token_ids(self._tokens, text)], np.int64))
        vector: NDArray[np.float32] = self._graph(vectors=inputs, mask=np.ones(inputs.shape[:2], np.float32))[0][0]
        return vector

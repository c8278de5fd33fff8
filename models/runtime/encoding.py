"""Vectors of short texts from an encoder, cached by string."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from models.runtime.batching import Batcher
from models.runtime.sessions import CUDA, Graph, Provider
from models.runtime.tokens import WIDTH, Tokens


def first_ids(tokens: Tokens, text: str, most: int) -> list[int]:
    ids: list[int] = tokens.tokenizer.encode(text).ids
    return ids if len(ids) <= most else ids[: most - 1] + ids[-1:]


class TextEncoder:
    def __init__(self, path: Path, tokens: Tokens, most_tokens: int, provider: Provider, capacity: int) -> None:
        self.tokens, self._most_tokens = tokens, most_tokens
        self._graph = Graph(path, provider)
        self.encode: Callable[[list[str]], list[NDArray[np.float32]]] = (
            Batcher(self.encode_together) if self._graph.provider == CUDA else self._encode_apart
        )
        self._lock = threading.Lock()
        self.cache: LRUCache[str, NDArray[np.float32]] = LRUCache(capacity)

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text, and zeros for an empty one."""
        known, distinct = {"": np.zeros(WIDTH, np.float32)}, dict.fromkeys(texts)
        with self._lock:
            known |= {text: self.cache[text] for text in distinct if text in self.cache}
        if new := [text for text in distinct if text not in known]:
            fresh = dict(zip(new, self.encode(new), strict=True))
            known |= fresh
            with self._lock:
                self.cache.update(fresh)
        return np.array([known[text] for text in texts], np.float32).reshape(-1, WIDTH)

    def encode_together(self, texts: list[str], most_tokens: int | None = None) -> list[NDArray[np.float32]]:
        ids = [first_ids(self.tokens, text, most_tokens or self._most_tokens) for text in texts]
        mask = np.arange(max(map(len, ids))) < np.array([len(one) for one in ids])[:, None]
        padded = np.zeros(mask.shape, np.int64)
        padded[mask] = np.concatenate(ids)
        return list(map(np.copy, self._graph(vectors=self.tokens.vectors(padded), mask=mask.astype(np.float32))[0]))

    def _encode_apart(self, texts: list[str]) -> list[NDArray[np.float32]]:
        # In a batch, int8 rounding depends on its size, and an answer would then depend on what was asked before.
        return [self.encode_together([text])[0] for text in texts]

"""Vectors of short texts from an encoder, cached by string."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from models.runtime.batching import Batcher
from models.runtime.sessions import CUDA, Graph, Provider
from models.runtime.tokens import WIDTH, Tokens

_BATCH_TOKENS = 128
"""On a CPU a larger batch is no faster, and takes more memory."""


def first_ids(tokens: Tokens, text: str, most: int) -> list[int]:
    ids: list[int] = tokens.tokenizer.encode(text).ids
    return ids if len(ids) <= most else ids[: most - 1] + ids[-1:]


class TextEncoder:
    def __init__(self, path: Path, tokens: Tokens, most_tokens: int, provider: Provider, capacity: int) -> None:
        self.tokens, self._most_tokens = tokens, most_tokens
        self._graph = Graph(path, provider)
        self.encode: Callable[[list[str]], list[NDArray[np.float32]]] = (
            Batcher(self.encode_together) if self._graph.provider == CUDA else self.encode_by_length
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
        return self._encoded([first_ids(self.tokens, text, most_tokens or self._most_tokens) for text in texts])

    def encode_by_length(self, texts: list[str], lengths_together: int = 1) -> list[NDArray[np.float32]]:
        """Padding wastes time and changes the last bits of a vector, which would then depend on the other texts."""
        groups = defaultdict[int, dict[str, list[int]]](dict)
        for text in texts:
            ids = first_ids(self.tokens, text, self._most_tokens)
            groups[(len(ids) - 1) // lengths_together][text] = ids
        found: dict[str, NDArray[np.float32]] = {}
        for group in groups.values():
            waiting, size = list(group), _BATCH_TOKENS // max(map(len, group.values()))
            for start in range(0, len(waiting), size):
                batch = waiting[start : start + size]
                found.update(zip(batch, self._encoded([group[text] for text in batch]), strict=True))
        return [found[text] for text in texts]

    def _encoded(self, ids: list[list[int]]) -> list[NDArray[np.float32]]:
        mask = np.arange(max(map(len, ids))) < np.array([len(one) for one in ids])[:, None]
        padded = np.zeros(mask.shape, np.int64)
        padded[mask] = np.concatenate(ids)
        return list(map(np.copy, self._graph(vectors=self.tokens.vectors(padded), mask=mask.astype(np.float32))[0]))

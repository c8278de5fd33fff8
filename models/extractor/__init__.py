"""Reads a how-to into steps."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import numpy as np

from models.extractor.decoding import CONVENTIONS, ROLES, Floats, Found, Scores, decode, softmax
from models.extractor.document import Document
from models.extractor.fit import extractor_fit
from models.extractor.flows import read_with_flows
from models.extractor.markup import read_markup
from models.extractor.planning import plan_of
from models.extractor.text.cleaning import Plain, clean
from models.extractor.text.pieces import TextWindow, features_of, windows_of
from models.runtime.manifest import verify
from models.runtime.sessions import SHIPPED_WEIGHTS, Graph, Provider
from models.runtime.tokens import load_tokens
from models.step import Convention, Plan, Step

EXTRACTOR_FILE, EXTRACTOR_TABLE = "extractor.onnx", "extractor-tokens.npy"

_TWO_AT_ONCE = ThreadPoolExecutor(2, "reading")
"""For the windows of a long text. The network runs outside Python's lock."""
_WIDE, _WIDE_TURNS = 96, threading.Semaphore(2)
"""A window's scores grow with the square of its pieces, to some 30 MB, and the heap stays as large as all at once."""


class Extractor:
    def __init__(self, folder: Path = SHIPPED_WEIGHTS, provider: Provider = "auto") -> None:
        verify(folder, "extractor", extractor_fit)
        self._tokens = load_tokens(folder, EXTRACTOR_TABLE)
        self._graph = Graph(folder / EXTRACTOR_FILE, provider)
        self.provider: str = self._graph.provider

    def extract(self, text: str, convention: Convention = "steps") -> list[Step]:
        return self.read(read_markup(text), convention).steps

    def read(self, document: Document, convention: Convention = "steps") -> Plan:
        read = partial(self._read_plain, convention=convention)
        return read_with_flows(clean(document), read) if convention == "steps" else read(clean(document))

    def _read_plain(self, plain: Plain, convention: Convention) -> Plan:
        found = []
        windows = windows_of(plain, self._tokens.tokenizer)
        roles = np.zeros((len(plain.clauses), len(ROLES)), np.float32)

        def read_window(window: TextWindow) -> tuple[list[Found], Floats]:
            scores = self.score(window, convention)
            return decode(plain, window, scores, convention), softmax(scores.roles[window.owned])

        readings = _TWO_AT_ONCE.map(read_window, windows) if len(windows) > 2 else map(read_window, windows)
        for window, (steps, shares) in zip(windows, readings, strict=True):
            found += steps
            np.add.at(roles, window.clauses[window.owned], shares)
        return plan_of(plain, found, roles / np.maximum(roles.sum(-1, keepdims=True), 1e-9), convention)

    def score(self, window: TextWindow, convention: Convention) -> Scores:
        with _WIDE_TURNS if len(window.ids) > _WIDE else nullcontext():
            *heads, roles = self._graph(vectors=self._tokens.vectors(window.ids), features=features_of(window.bits))
        kinds, flags, pointers = (output[CONVENTIONS.index(convention)] for output in heads)
        return Scores(kinds, flags, pointers, roles)

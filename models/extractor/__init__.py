"""Reads a how-to into steps."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from models.extractor.decoding import CONVENTIONS, ROLES, Scores, decode, softmax
from models.extractor.document import Document
from models.extractor.markup import read_markup
from models.extractor.planning import plan_of
from models.extractor.text.cleaning import clean
from models.extractor.text.pieces import Window, features_of, windows_of
from models.runtime.sessions import SHIPPED_WEIGHTS, Graph, Provider
from models.runtime.tokens import load_tokens
from models.step import Convention, Plan, Step

EXTRACTOR_FILE, EXTRACTOR_TABLE = "extractor.onnx", "extractor-tokens.npy"

Scorer = Callable[[Window, Convention], Scores]


class Extractor:
    def __init__(self, folder: Path = SHIPPED_WEIGHTS, provider: Provider = "auto") -> None:
        self._tokens = load_tokens(folder, EXTRACTOR_TABLE)
        self._graph = Graph(folder / EXTRACTOR_FILE, provider)
        self.provider: str = self._graph.provider

    def extract(self, text: str, convention: Convention = "steps") -> list[Step]:
        return self.read(read_markup(text), convention).steps

    def read(self, document: Document, convention: Convention = "steps") -> Plan:
        return read_with(self.score, self._tokens.tokenizer, document, convention)

    def score(self, window: Window, convention: Convention) -> Scores:
        *heads, roles = self._graph(vectors=self._tokens.vectors(window.ids), features=features_of(window.bits))
        kinds, flags, pointers = (output[CONVENTIONS.index(convention)] for output in heads)
        return Scores(kinds, flags, pointers, roles)


def read_with(score: Scorer, tokenizer: Tokenizer, document: Document, convention: Convention) -> Plan:
    plain, found = clean(document), []
    roles = np.zeros((len(plain.clauses), len(ROLES)), np.float32)
    for window in windows_of(plain, tokenizer):
        scores = score(window, convention)
        found += decode(plain, window, scores, convention)
        clauses = [plain.clause_at(start) for start in window.starts[window.owned].tolist()]
        np.add.at(roles, clauses, softmax(scores.roles[window.owned]))
    return plan_of(plain, found, roles / np.maximum(roles.sum(-1, keepdims=True), 1e-9), convention)

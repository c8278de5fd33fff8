"""Reads a how-to into steps."""

from collections.abc import Callable
from pathlib import Path

from models.extractor.decoding import CONVENTIONS, Found, Scores, decode, in_order
from models.extractor.text.pieces import Reading, Window, read
from models.runtime.sessions import SHIPPED_WEIGHTS, Graph, Provider
from models.runtime.tokens import load_tokens
from models.step import Convention, Step

EXTRACTOR_FILE = "extractor.onnx"

Scorer = Callable[[Window, Convention], Scores]


class Extractor:
    def __init__(self, folder: Path = SHIPPED_WEIGHTS, provider: Provider = "auto") -> None:
        self._tokens = load_tokens(folder)
        self._graph = Graph(folder / EXTRACTOR_FILE, provider)
        self.provider: str = self._graph.provider

    def extract(self, text: str, convention: Convention = "steps") -> list[Step]:
        return in_order(find_steps(read(text, self._tokens.tokenizer), self.score, convention))

    def score(self, window: Window, convention: Convention) -> Scores:
        outputs = self._graph(vectors=self._tokens.vectors(window.ids), shapes=window.shapes)
        return Scores(*(output[CONVENTIONS.index(convention)] for output in outputs))


def find_steps(reading: Reading, score: Scorer, convention: Convention) -> list[Found]:
    return [one for window in reading.windows for one in decode(reading, window, score(window, convention), convention)]

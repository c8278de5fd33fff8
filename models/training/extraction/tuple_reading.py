"""Reads texts into steps with the paper's decoder, many at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from torch import Tensor

from models.extractor.markup import read_markup
from models.extractor.text.cleaning import Plain, clean
from models.extractor.text.pieces import TextWindow
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.step import Step
from models.training.extraction.batches import items_of
from models.training.extraction.evaluation import Extract
from models.training.extraction.examples import Example, with_spans
from models.training.extraction.frozen import FrozenEncoder, of_like_length
from models.training.extraction.tuples import TupleExtractor


class EncodedTexts:
    """Texts that are encoded once, for any number of decoders to read."""

    def __init__(self, texts: Iterable[str], encoder: FrozenEncoder, cache: Path | None = None) -> None:
        self._plains = {text: clean(read_markup(text)) for text in texts}
        self._items = [
            (text, item) for text in self._plains for item in items_of(Example(text, {"seq2act": []}), encoder.tokens)
        ]
        items = [item for _, item in self._items]
        windows = encoder.encode(items, cache)
        self._batches = [
            (indices, encoder.collate([windows[index] for index in indices])) for indices in of_like_length(items)
        ]

    def read_by(self, model: TupleExtractor) -> Extract:
        """An extractor that knows these texts alone."""
        tuples: dict[int, Tensor] = {}
        for indices, batch in self._batches:
            tuples.update(zip(indices, model.tuples(batch), strict=True))
        steps: dict[str, list[Step]] = {text: [] for text in self._plains}
        for index, (text, item) in enumerate(self._items):
            steps[text] += _steps(self._plains[text], item.window, tuples[index])
        return lambda text, _: steps[text]


def _steps(plain: Plain, window: TextWindow, tuples: Tensor) -> Iterator[Step]:
    """Every step is a `tap`: the paper leaves the operation to the grounder."""
    for phrases in tuples.tolist():
        verb, target, argument = (first for first, _ in phrases)
        if window.owned[target or argument or verb]:
            ranges = [(int(window.starts[first]), int(window.ends[last])) for first, last in phrases]
            spans = [plain.in_source(plain.span(start, end)) if end else None for start, end in ranges]
            yield with_spans(Step("tap"), [*spans, None, None])


def tuple_extract(model: TupleExtractor, weights: Path = SHIPPED_WEIGHTS) -> Extract:
    """An extractor for any text. `weights` are those that the model was trained over."""
    encoder = FrozenEncoder(weights)
    return lambda text, convention: EncodedTexts([text], encoder).read_by(model)(text, convention)

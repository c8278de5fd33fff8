"""Trains and loads the paper's tuple extractors, and makes its Table 1."""

import random
from itertools import count
from pathlib import Path
from typing import get_args

import torch

from models.extractor import Extractor
from models.extractor.markup import read_markup
from models.extractor.text.cleaning import clean
from models.extractor.text.pieces import windows_of
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import load_tokens
from models.step import Convention, Step
from models.training.extraction.batches import batches
from models.training.extraction.evaluation import Extract, Figures, tuple_match
from models.training.extraction.examples import paper_examples, with_spans
from models.training.extraction.fitting import fit
from models.training.extraction.tuples import Representation, TupleExtractor
from models.training.rows import read_rows

REPRESENTATIONS: tuple[Representation, ...] = get_args(Representation)
UPDATES, PIECES, RATE = 2000, 1024, 1e-3


def train_tuples(
    data: Path, representation: Representation, seed: int, *, checkpoints: Path, updates: int = UPDATES
) -> TupleExtractor:
    torch.manual_seed(seed)
    rng, examples, model = random.Random(seed), paper_examples(data), TupleExtractor(representation)
    stream = (example for _ in count() for example in rng.sample(examples, len(examples)))
    schedule = batches(stream, load_tokens(SHIPPED_WEIGHTS), PIECES, rng)
    fit(model, model.loss, schedule, updates, lambda _: RATE, _checkpoint(checkpoints, representation))
    return model


def load_tuples(checkpoints: Path, representation: Representation = "sum_pooling") -> TupleExtractor:
    """A trained extractor, frozen; by default the paper's best. It reads the ids of the shared tokenizer."""
    model = TupleExtractor(representation)
    model.load_state_dict(torch.load(_checkpoint(checkpoints, representation)))
    return model.eval().requires_grad_(False)


def _checkpoint(checkpoints: Path, representation: Representation) -> Path:
    return checkpoints / f"tuples-{representation}.pt"


def tuple_extract(model: TupleExtractor) -> Extract:
    """Every step is a `tap`: the paper leaves the operation to the grounder."""
    tokenizer = load_tokens(SHIPPED_WEIGHTS).tokenizer

    def extract(text: str, convention: Convention = "seq2act") -> list[Step]:
        steps, plain = [], clean(read_markup(text))
        for window in windows_of(plain, tokenizer):
            for phrases in model.tuples(torch.tensor(window.ids)).tolist():
                ranges = [(int(window.starts[first]), int(window.ends[last])) for first, last in phrases]
                spans = [plain.in_source(plain.span(start, end)) if end else None for start, end in ranges]
                if window.owned[phrases[1][0] or phrases[0][0]]:
                    steps.append(with_spans(Step("tap"), [*spans, None, None]))
        return steps

    return extract


def table_1(
    data: Path, seed: int, *, checkpoints: Path, weights: Path = SHIPPED_WEIGHTS, updates: int = UPDATES
) -> dict[str, Figures]:
    """Complete and partial match on `test` for each span representation, and for the one-pass head in `weights`."""
    test, table = read_rows(data, "howto/androidhowto", "test"), {}
    for name in REPRESENTATIONS:
        model = train_tuples(data, name, seed, checkpoints=checkpoints, updates=updates)
        table[str(name)] = tuple_match(tuple_extract(model), test)
    return table | {"one_pass": tuple_match(Extractor(weights).extract, test)}

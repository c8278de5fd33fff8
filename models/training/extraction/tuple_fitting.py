"""Trains the paper's decoder on AndroidHowTo until `dev` stops improving, and keeps each finished run."""

import logging
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from models.runtime.manifest import digest
from models.training.converging import converge
from models.training.extraction.batches import items_of
from models.training.extraction.evaluation import tuple_match
from models.training.extraction.examples import paper_examples
from models.training.extraction.frozen import BATCH, EncodedBatch, FrozenEncoder, of_like_length
from models.training.extraction.spans import Representation
from models.training.extraction.tuple_reading import EncodedTexts
from models.training.extraction.tuples import TupleExtractor
from models.training.keeping import kept, last_kept
from models.training.rows import read_rows

log = logging.getLogger(__name__)

ROUND, RATE, PATIENCE, CUTS = 150, 3e-3, 3, 1
"""A round is that many updates."""
DECAY = 0.99
"""Of the running average of the weights. The latest weights swing by several points on `dev`, and would stop early."""


class TupleTrainer:
    def __init__(self, data: Path, encoder: FrozenEncoder, checkpoints: Path) -> None:
        self._encoder, self._checkpoints = encoder, checkpoints
        examples, self._dev_rows = paper_examples(data), read_rows(data, "howto/androidhowto", "dev")
        repeats, distinct = Counter(one.text for one in examples), {one.text: one for one in examples}
        counted = [(item, repeats[text]) for text, one in distinct.items() for item in items_of(one, encoder.tokens)]
        items, self._repeats = [item for item, _ in counted], [count for _, count in counted]
        self._train = encoder.encode(items, checkpoints / "encoded-train.pt")
        self._dev = EncodedTexts((row["text"] for row in self._dev_rows), encoder, checkpoints / "encoded-dev.pt")
        self._key = digest(encoder.key(items), repr(examples), self._dev_rows)

    def trained(self, representation: Representation, seed: int) -> TupleExtractor:
        path = _checkpoint(self._checkpoints, representation, seed)
        return _frozen(representation, kept(path, lambda: self._fit(representation, seed), self._key))

    def _fit(self, representation: Representation, seed: int) -> dict[str, Tensor]:
        torch.manual_seed(seed)
        rng, model = random.Random(seed), TupleExtractor(representation)
        average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(DECAY))
        averaged = average.module
        assert isinstance(averaged, TupleExtractor)

        def next_round() -> Iterator[EncodedBatch]:
            windows = rng.choices(self._train, self._repeats, k=ROUND * BATCH)
            for indices in rng.sample(of_like_length([window.item for window in windows]), ROUND):
                yield self._encoder.collate([windows[index] for index in indices])
                average.update_parameters(model)

        def score() -> float:
            return mean(tuple_match(self._dev.read_by(averaged), self._dev_rows).values())

        both = nn.ModuleList([model, average])
        scores = converge(both, next_round, model.loss, score, RATE, patience=PATIENCE, cuts=CUTS)
        log.info("%s, seed %d: %.2f on dev, in %d updates", representation, seed, max(scores), len(scores) * ROUND)
        return averaged.state_dict()


def load_tuples(
    checkpoints: Path, representation: Representation = "sum_pooling", seed: int | None = None
) -> TupleExtractor:
    """A trained decoder, frozen. By default it has the paper's best representation, and the lowest seed kept."""
    if seed is None:
        paths = checkpoints.glob(_checkpoint(checkpoints, representation, "*").name)
        seed = min((int(path.stem.split("-", 2)[2]) for path in paths), default=0)
    return _frozen(representation, last_kept(_checkpoint(checkpoints, representation, seed)))


def _checkpoint(checkpoints: Path, representation: Representation, seed: int | str) -> Path:
    return checkpoints / f"tuples-{representation}-{seed}.pt"


def _frozen(representation: Representation, weights: dict[str, Tensor]) -> TupleExtractor:
    model = TupleExtractor(representation)
    model.load_state_dict(weights)
    return model.eval().requires_grad_(False)

"""The paper's Table 1: its three span representations, compared with each other and with the served extractor."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.extractor import Extractor
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training.extraction.evaluation import Extract, tuple_match
from models.training.extraction.frozen import FrozenEncoder
from models.training.extraction.spans import REPRESENTATIONS
from models.training.extraction.tuple_fitting import TupleTrainer
from models.training.extraction.tuple_reading import EncodedTexts
from models.training.grounding.evaluation import Figure, figures
from models.training.rows import Row, read_rows

MEASURES = "complete", "partial"

Shares = NDArray[np.float64]
"""(seeds, texts, MEASURES), from 0 to 1."""


def table_1(
    data: Path, seed: int, *, checkpoints: Path, weights: Path = SHIPPED_WEIGHTS, seeds: int = 3
) -> dict[str, dict[str, Figure | str]]:
    """Complete and partial match on `test`, as means over `seeds` runs from `seed` up, with 95% intervals over texts.

    There is a row for each span representation, one for the one-pass head in `weights`, and one for the difference
    of each pair on the same texts. Runs that `checkpoints` already holds are not trained again.
    """
    encoder, rows = FrozenEncoder(weights), read_rows(data, "howto/androidhowto", "test")
    trainer = TupleTrainer(data, encoder, checkpoints)
    test = EncodedTexts((row["text"] for row in rows), encoder, checkpoints / "encoded-test.pt")
    shares: dict[str, Shares] = {
        name: _shares([test.read_by(trainer.trained(name, one)) for one in range(seed, seed + seeds)], rows)
        for name in REPRESENTATIONS
    }
    return compared(shares | {"one_pass": _shares([Extractor(weights).extract], rows)})


def _shares(runs: Sequence[Extract], rows: Sequence[Row]) -> Shares:
    matches = [[tuple_match(extract, [row]) for row in rows] for extract in runs]
    return np.array([[[match[measure] / 100 for measure in MEASURES] for match in run] for run in matches])


def compared(shares: dict[str, Shares]) -> dict[str, dict[str, Figure | str]]:
    table = {name: _means(runs) | _ranges(runs) for name, runs in shares.items()}
    for first, second in combinations(shares, 2):
        table[f"{first} - {second}"] = _means(shares[first] - shares[second])
    return table


def _means(shares: Shares) -> dict[str, Figure | str]:
    texts = shares.mean(0).T.tolist()
    marks = {
        ("test", measure): [(str(text), mark) for text, mark in enumerate(column)]
        for measure, column in zip(MEASURES, texts, strict=True)
    }
    return dict(figures(marks)["test"])


def _ranges(shares: Shares) -> dict[str, Figure | str]:
    if len(shares) == 1:
        return {}
    runs = zip(MEASURES, 100 * shares.mean(1).T, strict=True)
    return {f"{measure} by seed": f"{min(means):.1f} to {max(means):.1f}" for measure, means in runs}

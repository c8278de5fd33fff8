"""Each design's score at each amount of data, and the difference between two designs with its interval."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import hypot, sqrt

import numpy as np
from numpy.typing import NDArray

from benchmarks.modular.marks import Attempt, Marks
from benchmarks.modular.sizes import SEEDS

Scores = NDArray[np.float64]
"""Percentages, with a row for each seed and a column for each chain."""
Score = Callable[[Marks, Attempt], float]

_NORMAL = 1.96
_STUDENT = {3: 4.303}[len(SEEDS)]


def _single_subgoals(chains: Sequence[Marks]) -> Score:
    """Weighed so that the mean over the chains is the mean over the kinds, which the paper reports."""
    counts = Counter(kind for chain in chains for kind in chain.kinds[: len(chain.attempts[0].single_subgoals)])
    scale = len(chains) / len(counts)
    return lambda chain, attempt: sum(
        scale * success / counts[kind] for kind, success in zip(chain.kinds, attempt.single_subgoals, strict=False)
    )


MEASURES: dict[str, Callable[[Sequence[Marks]], Score]] = {
    "whole tasks": lambda _: lambda chain, attempt: attempt.completed == len(chain.kinds),
    "subgoals completed": lambda _: lambda chain, attempt: attempt.completed / len(chain.kinds),
    "single subgoals": _single_subgoals,
}


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: float
    margin: float
    """Half the width of the 95% interval."""


def sizes_of(chains: Sequence[Marks]) -> list[int]:
    return sorted({attempt.size for attempt in chains[0].attempts})


def scores_of(chains: Sequence[Marks], measure: str, design: str, size: int) -> Scores:
    score, scores = MEASURES[measure](chains), np.zeros((len(SEEDS), len(chains)))
    for column, chain in enumerate(chains):
        for attempt in chain.attempts:
            if (attempt.design, attempt.size) == (design, size):
                scores[attempt.seed, column] = 100 * score(chain, attempt)
    return scores


def lead_of(chains: Sequence[Marks], measure: str, design: str, size: int) -> Estimate:
    """Over the monolithic policy of the same seed, on the same chains."""
    return estimate(scores_of(chains, measure, design, size) - scores_of(chains, measure, "monolithic", size))


def estimate(scores: Scores) -> Estimate:
    """Both the seeds and the chains are samples, so the interval adds the error of each in quadrature."""
    by_seed, by_chain = (means.std(ddof=1) / sqrt(len(means)) for means in (scores.mean(axis=1), scores.mean(axis=0)))
    return Estimate(float(scores.mean()), hypot(_STUDENT * by_seed, _NORMAL * by_chain))

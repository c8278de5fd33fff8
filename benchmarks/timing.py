"""Times two things side by side, and words the result as a row of the table."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Row:
    what: str
    ours: Sequence[float]
    beside: str
    theirs: Sequence[float]
    goal: float | None
    faster: bool = True
    """The goal is to be so many times faster. Otherwise it is to cost at most so many times as much."""
    unit: str = "ms"

    @property
    def ratio(self) -> float:
        ours, theirs = float(np.median(self.ours)), float(np.median(self.theirs))
        return theirs / ours if self.faster else ours / theirs

    @property
    def met(self) -> bool:
        return self.goal is None or (self.ratio >= self.goal if self.faster else self.ratio <= self.goal)

    def __str__(self) -> str:
        ratio = f"{self.ratio:.2f}× the cost"
        if self.faster:
            ratio = f"{self.ratio:.2f}× faster" if self.ratio >= 1 else f"{1 / self.ratio:.2f}× **slower**"
        goal = (
            f"{'≥' if self.faster else '≤'} {self.goal:g}×, {'met' if self.met else '**missed**'}" if self.goal else ""
        )
        cells = (self.what, self._spread(self.ours), self.beside, self._spread(self.theirs), ratio, goal)
        return f"| {' | '.join(cells)} |"

    def _spread(self, values: Sequence[float]) -> str:
        figures = np.percentile(values, [50, 95] if len(values) > 1 else [50])
        return " / ".join(f"{figure:.0f}" if figure >= 100 else f"{figure:.1f}" for figure in figures) + f" {self.unit}"


HEADER = "| what | tapwise, median / 95th | beside | median / 95th | ratio | goal |\n|" + " --- |" * 6


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def side_by_side(
    ours: Callable[[T], object], theirs: Callable[[T], object], inputs: Iterable[T]
) -> tuple[list[float], list[float]]:
    """They take turns on each input, so that a busy moment slows both. The first input only warms them up."""
    pairs = [(milliseconds(ours, one), milliseconds(theirs, one)) for one in inputs][1:]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]

"""The paper's three ways to turn a span into a vector, each scored against a query without being built."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from models.runtime.tokens import WIDTH

Representation = Literal["sum_pooling", "start_end", "lee"]

LONGEST_SPAN, LENGTH_SIZE, BARRED = 24, 32, -1e4


@dataclass(frozen=True, slots=True)
class Spans:
    """Span (b, d) is `[ends[b]; ends[d]; the sum of summed[b..d]; lengths[d - b]]`. An unused part has size 0.

    The span of [CLS] alone stands for no span.
    """

    ends: Tensor
    summed: Tensor
    lengths: Tensor
    mask: Tensor

    def vectors(self, places: Tensor) -> Tensor:
        """From the first and last piece of each span, (batch, spans, 2), to (batch, spans, size)."""
        first, last = places[..., None].unbind(-2)
        pieces = torch.arange(self.mask.shape[1])
        at_first, at_last, inside = pieces == first, pieces == last, (pieces >= first) & (pieces <= last)
        parts = [at_first.float() @ self.ends, at_last.float() @ self.ends, inside.float() @ self.summed]
        return torch.cat([*parts, self.lengths[(last - first)[..., 0]].to(parts[0].dtype)], -1)

    def scores(self, queries: Tensor, wanted: Tensor) -> Tensor:
        """The dot product of each `wanted` query of (batch, queries, size) with each span, in the order of `index`."""
        sizes = [part.shape[-1] for part in (self.ends, self.ends, self.summed, self.lengths)]
        of_first, of_last, of_sum, of_length = queries.split(sizes, -1)
        # In float32, as differences of running sums lose too much in bf16.
        each = (of_sum @ self.summed.mT).float()
        running = each.cumsum(-1)
        left = (of_first @ self.ends.mT + each - running)[wanted]
        right = (of_last @ self.ends.mT + running + (1 - self.mask[:, None]) * BARRED)[wanted]
        table: Tensor = pad(right, (0, LONGEST_SPAN - 1), value=BARRED).unfold(-1, left.shape[1], 1) + left[:, None]
        if self.lengths.numel():
            table += (of_length[wanted] @ self.lengths.T).float()[..., None]
        return table.flatten(1)

    def index(self, places: Tensor) -> Tensor:
        first, last = places.unbind(-1)
        return (last - first) * self.mask.shape[1] + first

    def places(self, index: Tensor) -> Tensor:
        first = index % self.mask.shape[1]
        return torch.stack([first, first + index // self.mask.shape[1]], -1)


class SumPooling(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.size = width

    def forward(self, states: Tensor, vectors: Tensor, mask: Tensor) -> Spans:
        return Spans(states[..., :0], states, torch.zeros(LONGEST_SPAN, 0), mask)


class StartEnd(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.size = 2 * width

    def forward(self, states: Tensor, vectors: Tensor, mask: Tensor) -> Spans:
        return Spans(states, states[..., :0], torch.zeros(LONGEST_SPAN, 0), mask)


class Lee(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.size = 3 * width + LENGTH_SIZE
        self.embed, self.weigh = nn.Linear(WIDTH, width), nn.Linear(width, 1)
        self.lengths = nn.Parameter(torch.randn(LONGEST_SPAN, LENGTH_SIZE))

    def forward(self, states: Tensor, vectors: Tensor, mask: Tensor) -> Spans:
        return Spans(states, self.weigh(states).sigmoid() * self.embed(vectors), self.lengths, mask)


REPRESENTATIONS: dict[Representation, type[SumPooling | StartEnd | Lee]] = {
    "sum_pooling": SumPooling,
    "start_end": StartEnd,
    "lee": Lee,
}

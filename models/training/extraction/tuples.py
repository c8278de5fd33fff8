"""The paper's encoder-decoder, which points at one tuple of spans at a time, with its three span representations."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from models.training.encoder import Layer, attend, padding_bias
from models.training.extraction.batches import PLACE, SPANS, Batch

Representation = Literal["sum_pooling", "start_end", "lee"]

VOCABULARY, SIZE, HEADS, LAYERS, DROPOUT = 30_522, 128, 8, 6, 0.1
PHRASES, LONGEST_SPAN, MOST_STEPS, WIDTH_SIZE = 3, 24, 20, 32
SPAN_SIZES: dict[Representation, int] = {"sum_pooling": SIZE, "start_end": 2 * SIZE, "lee": 3 * SIZE + WIDTH_SIZE}


@dataclass(frozen=True, slots=True)
class Spans:
    """Each representation of span (b, d) is `left[b] + right[d] + width[d - b]`: the paper's summed-area table."""

    left: Tensor
    right: Tensor
    width: Tensor

    def vectors(self, places: Tensor) -> Tensor:
        """From (batch, steps, PHRASES, 2) to (batch, steps, PHRASES, size)."""
        items, (first, last) = torch.arange(len(places))[:, None, None], places.unbind(-1)
        return self.left[items, first] + self.right[items, last] + self.width[last - first]

    def scores(self, queries: Tensor, mask: Tensor) -> Tensor:
        """(batch, queries, length * LONGEST_SPAN). Index 0, the span of [CLS] alone, stands for no span."""
        barred = (mask[:, None] - 1) * 1e4
        right = pad(queries @ self.right.mT + barred, (0, LONGEST_SPAN - 1), value=-1e4).unfold(-1, LONGEST_SPAN, 1)
        table: Tensor = (queries @ self.left.mT)[..., None] + right + (queries @ self.width.T)[:, :, None]
        return table.flatten(2)


class DecoderLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key_value, self.mix = nn.Linear(SIZE, SIZE), nn.Linear(SIZE, 2 * SIZE), nn.Linear(SIZE, SIZE)
        self.norm, self.dropout = nn.LayerNorm(SIZE), nn.Dropout(DROPOUT)
        self.layer = Layer(SIZE, HEADS, 4 * SIZE, DROPOUT)

    def forward(self, states: Tensor, encoded: Tensor, mask: Tensor) -> Tensor:
        query = self.query(states).unflatten(-1, (HEADS, -1)).transpose(1, 2)
        key, value = self.key_value(encoded).unflatten(-1, (2, HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = attend(query, key, value, padding_bias(mask)).transpose(1, 2).flatten(2)
        causal = torch.full((states.shape[1],) * 2, -1e4).triu(1)
        decoded: Tensor = self.layer(self.norm(states + self.dropout(self.mix(attended))), causal)
        return decoded


def _timing(length: int) -> Tensor:
    angles = torch.arange(length)[:, None] * 1e-3 ** torch.linspace(0, 1, SIZE // 2)
    return torch.cat([angles.sin(), angles.cos()], -1)


class TupleExtractor(nn.Module):
    def __init__(self, representation: Representation) -> None:
        super().__init__()
        self.representation, size = representation, SPAN_SIZES[representation]
        self.embeddings = nn.Embedding(VOCABULARY, SIZE)
        nn.init.normal_(self.embeddings.weight, std=SIZE**-0.5)
        self.encoder = nn.ModuleList(Layer(SIZE, HEADS, 4 * SIZE, DROPOUT) for _ in range(LAYERS))
        self.decoder = nn.ModuleList(DecoderLayer() for _ in range(LAYERS))
        self.previous = nn.Sequential(nn.Linear(PHRASES * size, SIZE), nn.LayerNorm(SIZE))
        self.queries = nn.ModuleList(
            nn.Sequential(nn.Linear(SIZE, SIZE), nn.ReLU(), nn.Linear(SIZE, size)) for _ in range(PHRASES)
        )
        if representation == "lee":
            self.weigh, self.widths = nn.Linear(SIZE, 1), nn.Parameter(torch.randn(LONGEST_SPAN, WIDTH_SIZE))

    def embed(self, ids: Tensor) -> Tensor:
        """The paper's e(t), which its grounders share."""
        vectors: Tensor = self.embeddings(ids) * SIZE**0.5
        return vectors

    def encode(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Spans]:
        embedded = self.embed(ids)
        states = embedded + _timing(ids.shape[1])
        for layer in self.encoder:
            states = layer(states, padding_bias(mask))
        states, width = states.float(), torch.zeros(LONGEST_SPAN, SPAN_SIZES[self.representation])
        if self.representation == "sum_pooling":
            return states, Spans(states - states.cumsum(1), states.cumsum(1), width)
        left, right = pad(states, (0, SIZE)), pad(states, (SIZE, 0))
        if self.representation == "lee":
            weighed = self.weigh(states).float().sigmoid() * embedded
            left = pad(torch.cat([left, weighed - weighed.cumsum(1)], -1), (0, WIDTH_SIZE))
            right = pad(torch.cat([right, weighed.cumsum(1)], -1), (0, WIDTH_SIZE))
            width = pad(self.widths, (3 * SIZE, 0))
        return states, Spans(left, right, width)

    def forward(self, encoded: Tensor, spans: Spans, mask: Tensor, before: Tensor) -> Tensor:
        """Equation 8: scores (batch, steps + 1, PHRASES, spans) for the tuple after each prefix of `before`."""
        states = pad(self.previous(spans.vectors(before).flatten(2)), (0, 0, 1, 0)) + _timing(before.shape[1] + 1)
        for layer in self.decoder:
            states = layer(states, encoded, mask)
        queries = torch.stack([query(states) for query in self.queries], 2).flatten(1, 2)
        # Differences of running sums lose too much in bf16.
        with torch.autocast("cpu", enabled=False):
            scores: Tensor = spans.scores(queries.float() * SIZE**-0.5, mask).unflatten(1, (-1, PHRASES))
        return scores

    def loss(self, batch: Batch) -> Tensor:
        """A tuple of no spans ends the sequence."""
        rows = batch.labels["seq2act"][1]
        first, last = rows[..., SPANS : SPANS + 2 * PHRASES].unflatten(-1, (PHRASES, 2)).unbind(-1)
        last = torch.minimum(last, first + LONGEST_SPAN - 1)
        scores = self(*self.encode(batch.ids, batch.mask), batch.mask, torch.stack([first, last], -1))
        counted = pad(rows[..., PLACE] > 0, (1, 0), value=True)
        truth = pad(first * LONGEST_SPAN + last - first, (0, 0, 0, 1))
        return cross_entropy(scores[counted].flatten(0, 1), truth[counted].flatten())

    @torch.no_grad()
    def tuples(self, ids: Tensor) -> Tensor:
        """Greedy decoding of one text: the first and last piece of each phrase, as (steps, PHRASES, 2)."""
        mask = torch.ones(1, len(ids))
        encoded, spans = self.encode(ids[None], mask)
        found = torch.zeros(1, 0, PHRASES, 2, dtype=torch.int64)
        while found.shape[1] < MOST_STEPS and (best := self(encoded, spans, mask, found)[:, -1:].argmax(-1)).any():
            first = best // LONGEST_SPAN
            found = torch.cat([found, torch.stack([first, first + best % LONGEST_SPAN], -1)], 1)
        return found[0]

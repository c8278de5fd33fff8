"""The paper's decoder, which points at one tuple of spans at a time in the frozen encoder's outputs."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from models.runtime.tokens import WIDTH
from models.training.encoder import Layer, attend, padding_bias
from models.training.extraction.batches import PLACE, SPANS
from models.training.extraction.frozen import EncodedBatch
from models.training.extraction.spans import BARRED, LONGEST_SPAN, REPRESENTATIONS, Representation, Spans

SIZE, HEADS, LAYERS = 64, 4, 2
PHRASES, MOST_STEPS = 3, 30
REACH, NEARNESS_GAIN = 48, 8


class DecoderLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key_value, self.mix = nn.Linear(SIZE, SIZE), nn.Linear(SIZE, 2 * SIZE), nn.Linear(SIZE, SIZE)
        self.norm, self.layer = nn.LayerNorm(SIZE), Layer(SIZE, HEADS, 4 * SIZE, dropout=0)
        # Not in the paper. A decoder that is trained this briefly on timing signals alone loses its place in the text.
        slopes = 0.5 ** torch.arange(1, HEADS + 1)[:, None]
        self.nearness = nn.Parameter(-slopes * torch.arange(-REACH, REACH + 1).abs() / NEARNESS_GAIN)

    def memory(self, text: Tensor) -> Tensor:
        """The text's keys and values, which are the same at every step."""
        memory: Tensor = self.key_value(text).unflatten(-1, (2, HEADS, -1)).permute(2, 0, 3, 1, 4).contiguous()
        return memory

    def forward(self, states: Tensor, memory: Tensor, mask: Tensor, distances: Tensor) -> Tensor:
        """`distances` is (batch, steps, length): how far each piece lies after the previous tuple."""
        query, (key, value) = self.query(states).unflatten(-1, (HEADS, -1)).transpose(1, 2), memory.unbind()
        columns = (distances.clamp(-REACH, REACH) + REACH).flatten().expand(HEADS, -1)
        nearness = (self.nearness * NEARNESS_GAIN).gather(1, columns).unflatten(1, distances.shape).transpose(0, 1)
        attended = attend(query, key, value, nearness + padding_bias(mask)).transpose(1, 2).flatten(2)
        causal = torch.full((states.shape[1],) * 2, BARRED).triu(1)
        decoded: Tensor = self.layer(self.norm(states + self.mix(attended)), causal)
        return decoded


def _timing(length: int) -> Tensor:
    angles = torch.arange(length)[:, None] * 1e-3 ** torch.linspace(0, 1, SIZE // 2)
    return torch.cat([angles.sin(), angles.cos()], -1)


def _perceptron(inner: int, outer: int) -> nn.Module:
    return nn.Sequential(nn.Linear(SIZE, inner), nn.ReLU(), nn.Linear(inner, outer))


class TupleExtractor(nn.Module):
    """Tuples are tensors of (batch, steps, PHRASES, 2): the first and last piece of each phrase.

    A tuple of no spans ends the sequence.
    """

    def __init__(self, representation: Representation) -> None:
        super().__init__()
        self.represent = REPRESENTATIONS[representation](SIZE)
        self.narrow, self.adapt, self.norm = nn.Linear(WIDTH, SIZE), _perceptron(2 * SIZE, SIZE), nn.LayerNorm(SIZE)
        self.decoder = nn.ModuleList(DecoderLayer() for _ in range(LAYERS))
        self.previous = nn.Sequential(nn.Linear(PHRASES * self.represent.size, SIZE), nn.LayerNorm(SIZE))
        self.queries = nn.ModuleList(_perceptron(SIZE, self.represent.size) for _ in range(PHRASES))

    def _read(self, batch: EncodedBatch) -> tuple[list[Tensor], Spans]:
        text = self.narrow(batch.states)
        text = text + _timing(text.shape[1]).to(text.dtype)
        text = self.norm(text + self.adapt(text))
        memories = [layer.memory(text) for layer in self.decoder if isinstance(layer, DecoderLayer)]
        return memories, self.represent(text, batch.vectors, batch.mask)

    def forward(self, memories: list[Tensor], spans: Spans, before: Tensor) -> Tensor:
        """Equation 8's queries, (batch, steps + 1, PHRASES, size), for the tuple after each prefix of `before`."""
        previous = spans.vectors(before.flatten(1, 2)).unflatten(1, (-1, PHRASES)).flatten(2)
        states = pad(self.previous(previous), (0, 0, 1, 0)) + _timing(before.shape[1] + 1)
        distances = torch.arange(spans.mask.shape[1]) - pad(before.amax((2, 3)), (1, 0))[..., None]
        for layer, memory in zip(self.decoder, memories, strict=True):
            states = layer(states, memory, spans.mask, distances)
        queries: Tensor = torch.stack([query(states) for query in self.queries], 2) * SIZE**-0.5
        return queries

    def loss(self, batch: EncodedBatch) -> Tensor:
        first, last = batch.rows[..., SPANS : SPANS + 2 * PHRASES].unflatten(-1, (PHRASES, 2)).unbind(-1)
        truth = torch.stack([first, torch.minimum(last, first + LONGEST_SPAN - 1)], -1)
        memories, spans = self._read(batch)
        counted = pad(batch.rows[..., PLACE] > 0, (1, 0), value=True).repeat_interleave(PHRASES, 1)
        scores = spans.scores(self(memories, spans, truth).flatten(1, 2), counted)
        return cross_entropy(scores, pad(spans.index(truth), (0, 0, 0, 1)).flatten(1)[counted])

    @torch.no_grad()
    def tuples(self, batch: EncodedBatch) -> Tensor:
        """Greedy decoding. After a text's last step, its tuples hold zeros."""
        memories, spans = self._read(batch)
        found = torch.zeros(len(batch.mask), 0, PHRASES, 2, dtype=torch.int64)
        every = torch.ones(len(batch.mask), PHRASES, dtype=torch.bool)
        going = every[:, :1]
        while going.any() and found.shape[1] < MOST_STEPS:
            best = spans.scores(self(memories, spans, found)[:, -1], every).argmax(-1).view_as(every)
            going = going & best.any(-1, keepdim=True)
            found = torch.cat([found, spans.places(best * going)[:, None]], 1)
        return found

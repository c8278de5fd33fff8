"""The paper's grounders, over the frozen token embeddings of the extractor."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from emulator.screen import Node
from models.runtime.tokens import WIDTH
from models.step import Kind
from models.training.grounding.network import ObjectEmbedding, ScreenEncoder

Encoding = Literal["filter_1_gcn", "distance_gcn", "transformer"]

OPERATIONS: tuple[Kind, ...] = ("tap", "type", "swipe")
SIZE, LAYERS, DROPOUT, SIGMA = 128, 6, 0.1, 2.0


def perceptron(outputs: int) -> nn.Module:
    """Equations 10 and 12: a perceptron and a projection, over the sum of a phrase's token embeddings."""
    return nn.Sequential(nn.Linear(WIDTH, 4 * SIZE), nn.ReLU(), nn.Linear(4 * SIZE, outputs))


def bleu(phrase: Sequence[str], name: Sequence[str]) -> float:
    """Of the phrase against the name, up to 4-grams. Those above 1 are smoothed by adding one, as names are short."""
    if not set(phrase) & set(name):
        return 0.0
    logs = 0.0
    for size in range(1, 5):
        ours, theirs = (Counter(zip(*(text[i:] for i in range(size)), strict=False)) for text in (phrase, name))
        logs += math.log(((ours & theirs).total() + (size > 1)) / (ours.total() + (size > 1)))
    return math.exp(logs / 4 + min(0, 1 - len(name) / len(phrase)))


def tree_distances(nodes: Sequence[Node]) -> Tensor:
    """The number of edges between each two. Windows hang from one root."""
    numbers = np.array([node.number for node in nodes])
    shared = np.zeros((len(nodes), len(nodes)), np.float32)
    for index, node in enumerate(nodes):
        holder: Node | None = node
        while holder:
            shared[index] += (holder.number <= numbers) & (numbers < holder.end)
            holder = holder.parent
    depths = shared.diagonal()
    return torch.from_numpy(depths[:, None] + depths[None, :] - 2 * shared)


class GraphEncoder(nn.Module):
    """Objects are mixed by a Gaussian of their distance in the tree (equation 13); with no `sigma`, not at all."""

    def __init__(self, sigma: float | None) -> None:
        super().__init__()
        self.sigma = sigma
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(SIZE, SIZE), nn.ReLU(), nn.Dropout(DROPOUT)) for _ in range(LAYERS)
        )
        self.norm = nn.LayerNorm(SIZE)

    def forward(self, states: Tensor, mask: Tensor, distances: Tensor) -> Tensor:
        adjacency = torch.eye(states.shape[1])
        if self.sigma:
            adjacency = torch.exp(-(distances**2) / (2 * self.sigma**2)) * mask[:, None]
            adjacency = adjacency / adjacency.sum(dim=2, keepdim=True).clamp(min=1e-6)
        for layer in self.layers:
            states = states + layer(adjacency @ states)
        encoded: Tensor = self.norm(states)
        return encoded


class PaperGrounder(nn.Module):
    def __init__(self, encoding: Encoding) -> None:
        super().__init__()
        self.name, self.place, self.phrase = nn.Linear(WIDTH, SIZE), ObjectEmbedding(SIZE), perceptron(SIZE)
        self.encoder = (
            ScreenEncoder(SIZE, LAYERS, DROPOUT)
            if encoding == "transformer"
            else GraphEncoder(SIGMA if encoding == "distance_gcn" else None)
        )

    def forward(self, phrases: Tensor, names: Tensor, cells: Tensor, mask: Tensor, distances: Tensor) -> Tensor:
        """Equation 11, from (screens, phrases, SIZE) to scores of (screens, phrases, objects)."""
        states = self.name(names) + self.place(cells)
        graph = isinstance(self.encoder, GraphEncoder)
        objects = self.encoder(states, mask, distances) if graph else self.encoder(states, mask)
        scores: Tensor = (self.phrase(phrases) @ objects.mT).float() * SIZE**-0.5 + (mask[:, None] - 1) * 1e4
        return scores

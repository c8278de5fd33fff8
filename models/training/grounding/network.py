"""The name encoder, and the Transformer over a screen's objects."""

import torch
from torch import Tensor, nn

from models.grounder.features import GRID, ROLES
from models.runtime.tokens import WIDTH
from models.training.config import CONFIG
from models.training.encoder import Encoder, Layer, padding_bias

STEP_MEASURES, OBJECT_MEASURES = 43, 145


class NameEncoder(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return nn.functional.normalize((self.encoder(vectors, mask) * mask[..., None]).sum(dim=1), dim=-1)


class ObjectEmbedding(nn.Module):
    """The paper's positional encoding: the sum of embeddings of the type, the four edges and the two tree orders."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(len(ROLES) + 6 * GRID, width)
        nn.init.normal_(self.table.weight, std=0.02)
        self.offsets: Tensor
        self.register_buffer("offsets", torch.tensor([0, *range(len(ROLES), len(ROLES) + 6 * GRID, GRID)]), False)

    def forward(self, cells: Tensor) -> Tensor:
        embedded: Tensor = self.table(cells + self.offsets)
        return embedded.sum(dim=2)


class ScreenEncoder(nn.Module):
    def __init__(self, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(Layer(width, 4, 2 * width, dropout) for _ in range(layers))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        encoded: Tensor = self.norm(states)
        bias = padding_bias(mask)
        for layer in self.layers:
            encoded = layer(encoded, bias)
        return encoded


class Member(nn.Module):
    """The step is one more token beside the objects, and its score is that of "not on this screen"."""

    def __init__(self, width: int = 96, layers: int = 2, narrow: int = 32) -> None:
        super().__init__()
        self.target, self.name = nn.Linear(WIDTH, narrow), nn.Linear(WIDTH, narrow)
        self.step = nn.Linear(STEP_MEASURES + narrow, 2 * width)
        self.object = nn.Linear(OBJECT_MEASURES + 2 * narrow, 2 * width)
        self.place = ObjectEmbedding(2 * width)
        self.absence = nn.Parameter(torch.zeros(2 * width))
        self.merge = nn.Linear(2 * width, width)
        self.screen = ScreenEncoder(width, layers, 0.0)
        self.score = nn.Linear(width, 1)

    def forward(
        self, step: Tensor, target: Tensor, measures: Tensor, cells: Tensor, names: Tensor, mask: Tensor
    ) -> Tensor:
        return self.encode(step, target, measures, cells, names, mask)[1]

    def encode(
        self, step: Tensor, target: Tensor, measures: Tensor, cells: Tensor, names: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The state of each token, and its score."""
        target, names = self.target(target), self.name(names)
        asked = self.step(torch.cat([step, target], dim=-1))[:, None]
        objects = self.object(torch.cat([measures, names, names * target[:, None]], dim=-1)) + self.place(cells)
        states = self.merge(nn.functional.gelu(torch.cat([asked + self.absence, asked + objects], dim=1)))
        mask = nn.functional.pad(mask, (1, 0), value=1.0)
        states = self.screen(states, mask)
        return states, 3 * self.score(states)[..., 0].float() + (mask - 1) * 1e4


class GroundingNetwork(nn.Module):
    """The mean of members trained apart. Where one is sure of a wrong object by chance, the others seldom agree."""

    def __init__(self, size: int = CONFIG.grounder.members) -> None:
        super().__init__()
        self.members = nn.ModuleList(Member() for _ in range(size))

    def forward(
        self, step: Tensor, target: Tensor, measures: Tensor, cells: Tensor, names: Tensor, mask: Tensor
    ) -> Tensor:
        votes = [member(step, target, measures, cells, names, mask).softmax(dim=-1) for member in self.members]
        return torch.stack(votes).mean(dim=0)

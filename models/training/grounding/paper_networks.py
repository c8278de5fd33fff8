"""The paper's operation classifier and its three screen encoders."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from models.runtime.tokens import WIDTH
from models.training.encoder import attend, padding_bias
from models.training.grounding.network import ObjectEmbedding
from models.training.grounding.paper_inputs import ScreenTensors

Encoding = Literal["filter_1_gcn", "distance_gcn", "transformer"]

SIZE, LAYERS, SIGMA = 256, 2, 1.0
HEADS, HEAD_SIZE = 4, 32
_PLACE_GAIN = 5
"""Places start out small beside names, and this lets them catch up sooner."""


def operation_classifier(operations: int) -> nn.Module:
    """Equation 10."""
    return nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, SIZE), nn.ReLU(), nn.Linear(SIZE, operations))


def _silent(inputs: int) -> nn.Linear:
    """Ends a residual branch. With all of them at zero, a new network already matches a phrase to a like name."""
    layer = nn.Linear(inputs, SIZE)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def _perceptron(inner: int) -> nn.Module:
    return nn.Sequential(nn.LayerNorm(SIZE), nn.Linear(SIZE, inner), nn.ReLU(), _silent(inner))


class GraphLayer(nn.Module):
    """Objects are mixed by a Gaussian of their distance in the tree (equation 13); with no `sigma`, not at all."""

    def __init__(self, sigma: float | None) -> None:
        super().__init__()
        self.sigma, self.perceptron = sigma, _perceptron(SIZE)

    def forward(self, states: Tensor, screens: ScreenTensors) -> Tensor:
        mixed = states
        if self.sigma:
            exponents = padding_bias(screens.mask)[:, 0] - screens.distances**2 / (2 * self.sigma**2)
            mixed = exponents.softmax(dim=-1) @ states
        encoded: Tensor = states + self.perceptron(mixed)
        return encoded


class AttentionLayer(nn.Module):
    """Pre-norm, so that an object's name comes through untouched."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Sequential(nn.LayerNorm(SIZE), nn.Linear(SIZE, 3 * HEADS * HEAD_SIZE))
        self.mix, self.perceptron = _silent(HEADS * HEAD_SIZE), _perceptron(SIZE)

    def forward(self, states: Tensor, screens: ScreenTensors) -> Tensor:
        query, key, value = self.qkv(states).unflatten(2, (3, HEADS, HEAD_SIZE)).permute(2, 0, 3, 1, 4)
        states = states + self.mix(attend(query, key, value, padding_bias(screens.mask)).transpose(1, 2).flatten(2))
        encoded: Tensor = states + self.perceptron(states)
        return encoded


class PaperGrounder(nn.Module):
    def __init__(self, encoding: Encoding) -> None:
        super().__init__()
        self.tokens = nn.Linear(WIDTH, SIZE, bias=False)
        nn.init.orthogonal_(self.tokens.weight)
        self.perceptron, self.projection = _perceptron(2 * SIZE), nn.Linear(SIZE, SIZE)
        nn.init.eye_(self.projection.weight)
        self.name_weights = nn.Parameter(torch.tensor([[1.0], [0.4], [0.4]]).repeat(1, SIZE))
        self.place, self.focus = ObjectEmbedding(SIZE), nn.Parameter(torch.zeros(SIZE))
        sigma = SIGMA if encoding == "distance_gcn" else None
        self.layers = nn.ModuleList(
            AttentionLayer() if encoding == "transformer" else GraphLayer(sigma) for _ in range(LAYERS)
        )
        self.norm = nn.LayerNorm(SIZE)

    def bags(self, sums: Tensor) -> Tensor:
        """Phrases and names share this. Once normalised, a sum of embeddings is the same as their average."""
        return layer_norm(self.tokens(sums).float(), (SIZE,))

    def forward(self, phrases: Tensor, screens: ScreenTensors) -> Tensor:
        """Equations 11 and 12, from (screens, phrases, WIDTH) to scores of (screens, phrases, objects)."""
        places = self.place(screens.cells) + screens.focused[..., None] * self.focus
        states = (self.bags(screens.names) * self.name_weights).sum(dim=2) + _PLACE_GAIN * places
        for layer in self.layers:
            states = layer(states, screens)
        bags = self.bags(phrases)
        scores: Tensor = (self.projection(bags + self.perceptron(bags)) @ self.norm(states).mT).float() * SIZE**-0.5
        return scores + padding_bias(screens.mask)[:, 0]

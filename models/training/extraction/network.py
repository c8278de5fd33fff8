"""The shipped extractor: one encoder, and for each convention a head that marks steps and points to their spans."""

from pathlib import Path

import torch
from torch import Tensor, nn

from models.extractor import EXTRACTOR_FILE
from models.extractor.decoding import CONVENTIONS, FLAGS, KINDS, POINTERS, ROLES, SLOTS
from models.extractor.text.pieces import FEATURES
from models.runtime.tokens import WIDTH
from models.training.encoder import Encoder
from models.training.export import export

POINTER_WIDTH, REACH = 32, 24
NEARNESS_GAIN = 8
LAYERS = 12


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.as_anchor, self.as_word = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.slots = nn.Parameter(torch.randn(SLOTS, WIDTH) * 0.5)
        self.kinds, self.flags = nn.Linear(WIDTH, 1 + len(KINDS)), nn.Linear(WIDTH, FLAGS)
        self.queries = nn.Linear(WIDTH, POINTERS * POINTER_WIDTH)
        self.keys = nn.Linear(WIDTH, POINTERS * POINTER_WIDTH)
        self.nearness = nn.Parameter(torch.zeros(2 * REACH + 2, POINTERS))
        self.kinds.bias.data[0] = 5

    def anchors(self, states: Tensor) -> Tensor:
        """From (..., WIDTH) to (..., SLOTS, WIDTH)."""
        return nn.functional.gelu(self.as_anchor(states).unsqueeze(-2) + self.slots)

    def point(self, anchors: Tensor, places: Tensor, states: Tensor) -> Tensor:
        """Scores (batch, steps, POINTERS, length) for `anchors` (batch, steps, WIDTH) at `places` (batch, steps)."""
        queries = self.queries(anchors).unflatten(-1, (POINTERS, -1)).transpose(1, 2)
        keys = self.keys(nn.functional.gelu(self.as_word(states))).unflatten(-1, (POINTERS, -1)).permute(0, 2, 3, 1)
        columns = torch.arange(states.shape[1])
        distance = ((columns - places[..., None]).clamp(-REACH, REACH) + REACH + 1) * (columns > 0)
        nearness = nn.functional.embedding(distance, self.nearness).transpose(2, 3) * NEARNESS_GAIN
        scores: Tensor = (queries @ keys).transpose(1, 2) * POINTER_WIDTH**-0.5 + nearness
        return scores


class Network(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.feature_vectors = nn.Parameter(torch.zeros(FEATURES, WIDTH))
        self.roles = nn.Linear(WIDTH, len(ROLES))
        self.heads = nn.ModuleList(Head() for _ in CONVENTIONS)

    def head(self, index: int) -> Head:
        head = self.heads[index]
        assert isinstance(head, Head)
        return head

    def encode(self, vectors: Tensor, features: Tensor, mask: Tensor) -> Tensor:
        states: Tensor = self.encoder(vectors + features @ self.feature_vectors, mask)
        return states.float()

    def forward(self, vectors: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        """The fields of `Scores` for one window, all but the roles with a first axis of CONVENTIONS."""
        states = self.encode(vectors[None], features[None], torch.ones_like(vectors[None, :, 0]))
        length = states.shape[1]
        places = torch.arange(length)[:, None].expand(length, SLOTS).reshape(1, -1)
        outputs = []
        for head in map(self.head, range(len(CONVENTIONS))):
            anchors = head.anchors(states)
            pointers = head.point(anchors.flatten(1, 2), places, states).reshape(length, SLOTS, POINTERS, length)
            outputs.append((head.kinds(anchors[0]), head.flags(anchors[0]), pointers))
        return *(torch.stack(field) for field in zip(*outputs, strict=True)), self.roles(states[0])


def export_network(network: Network, folder: Path) -> None:
    inputs = {"vectors": torch.zeros(11, WIDTH), "features": torch.zeros(11, FEATURES)}
    axes = {name: {0: "length"} for name in inputs}
    export(network, inputs, axes, ["kinds", "flags", "pointers", "roles"], folder / EXTRACTOR_FILE)

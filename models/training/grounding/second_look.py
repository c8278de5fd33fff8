"""The second look's network and its training. It starts as the name encoder, and learns to read across."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from models.grounder.features import ROLES
from models.grounder.names import MOST_TOKENS, NAMES_FILE, token_ids
from models.grounder.placement import Floats
from models.grounder.second_look import MOST_READ, SECOND_LOOK_FILE, Passage, packed, passages_of
from models.runtime.tokens import WIDTH, Tokens, load_tokens
from models.training.config import Passes
from models.training.encoder import Encoder
from models.training.export import export, restore, stored_in
from models.training.grounding.examples import Exercise
from models.training.grounding.fitting import batches_of, optimise
from models.training.grounding.network import NameEncoder
from models.wording import wording

_BATCH, _FROZEN_LAYERS = 16, 2
_HASTE = 20
"""The parts that start from nothing are multiplied by this, so that they learn faster than the pretrained ones."""
_SHUT = -3.0
_SHARE_OF_SURE = 0.15
"""Of the steps that name their object outright, which teach little, only so many are kept."""


@dataclass(frozen=True, slots=True)
class Comparison:
    passages: list[Passage]
    right: list[bool]


class SecondLookNetwork(nn.Module):
    """Each object's words attend to their own and to the step's, so no object's score depends on the others."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.norm, self.layers = encoder.norm, encoder.layers
        self.places = nn.Embedding.from_pretrained(encoder.positions[:MOST_TOKENS].detach().clone())
        self.sorts = nn.Embedding.from_pretrained(torch.zeros(1 + len(ROLES), WIDTH), freeze=False)
        self.gates = nn.Parameter(torch.zeros(len(self.layers), 12, 1, 1))
        self.importance, self.score = nn.Linear(WIDTH, 1), nn.Linear(2 * WIDTH + 3, 1)
        for parameter in (*self.importance.parameters(), *self.score.parameters()):
            nn.init.zeros_(parameter)

    def forward(self, vectors: Tensor, places: Tensor, sorts: Tensor, owners: Tensor) -> Tensor:
        together = (owners.transpose(1, 2) @ owners)[:, None]
        to_step = (1 - together) * owners[:, None, :1]
        states = self.norm(vectors + self.places(places))
        for index, layer in enumerate(self.layers):
            bias = (together - 1) * 1e4
            if index >= _FROZEN_LAYERS:
                bias = bias * (1 - to_step) + to_step * (_SHUT + 5 * _HASTE * self.gates[index])
            states = layer(states + self.sorts(sorts) if index == _FROZEN_LAYERS else states, bias)
        states = states.float()
        weights = owners * (2 * self.importance(states)).sigmoid().transpose(1, 2)
        weights = weights / (weights.sum(dim=2, keepdim=True) + 1e-6)
        pooled, words = (nn.functional.normalize(one, dim=-1) for one in (weights @ states, states))
        step, objects = pooled[:, :1], pooled[:, 1:]
        # For each passage and each word of the row, how near the passage's nearest word is.
        nearest = ((words @ words.transpose(1, 2))[:, None] + 2 * (owners[:, :, None] - 1)).amax(dim=3)
        said = (nearest[:, 1:] * weights[:, :1]).sum(dim=2)
        shown = (nearest[:, :1] * weights[:, 1:]).sum(dim=2)
        likeness = torch.stack([(step * objects).sum(dim=2), said, shown], dim=2) - 0.5
        learnt = self.score(torch.cat([10 * likeness, 10 * step * objects, objects], dim=2))[..., 0]
        logits: Tensor = 5 * likeness[..., 0] + 3 * likeness[..., 1] + _HASTE * learnt
        return logits


def restored_second_look(path: Path) -> SecondLookNetwork:
    """The file holds each gate as the bias that it comes to, in the order of the layers."""
    network = SecondLookNetwork(Encoder())
    gates = np.zeros(network.gates.shape, np.float32)
    biases = np.stack([stored for stored in stored_in(path).values() if stored.shape == gates.shape[1:]])
    gates[_FROZEN_LAYERS:] = (biases - _SHUT) / (5 * _HASTE)
    restore(network, path, gates=gates)
    return network


def comparisons_of(exercises: Sequence[Exercise], ranked: Sequence[Floats], seed: int) -> list[Comparison]:
    """Each step with the objects that the ranker takes for the likeliest, the right one among them."""
    random, comparisons = Random(seed), []
    for exercise, probabilities in zip(exercises, ranked, strict=True):
        query, right = exercise.query, np.array(exercise.right)
        names = {reading.name.key for reading in query.readings if reading.strictness}
        is_plain = any(wording(found.label).key in names for found in exercise.objects)
        if query.cores and (not is_plain or random.random() < _SHARE_OF_SURE):
            best = np.argsort(-probabilities[1:] - right, kind="stable")[: MOST_READ - 1]
            comparisons.append(Comparison(passages_of(query, [exercise.objects[i] for i in best]), list(right[best])))
    return comparisons


def train_second_look(
    comparisons: Sequence[Comparison], folder: Path, config: Passes, seed: int, checkpoint: Path
) -> None:
    """`folder` holds the name encoder already."""
    names, tokens = NameEncoder(Encoder(dropout=0)), load_tokens(folder)
    restore(names, folder / NAMES_FILE)
    network = SecondLookNetwork(names.encoder)
    for frozen in (network.norm, network.layers[:_FROZEN_LAYERS]):
        frozen.requires_grad_(False)

    def loss_of(batch: list[Comparison]) -> Tensor:
        inputs = _tensors(tokens, [one.passages for one in batch])
        logits, there = network(**inputs).float(), inputs["owners"][:, 1:].amax(dim=2) > 0
        right = torch.tensor([[*one.right, *[False] * (there.shape[1] - len(one.right))] for one in batch])
        logits = nn.functional.pad(logits.masked_fill(~there, -1e4), (1, 0))
        answers = torch.cat([~right.any(dim=1, keepdim=True), right], dim=1)
        loss: Tensor = (logits.logsumexp(dim=1) - logits.masked_fill(~answers, -1e4).logsumexp(dim=1)).mean()
        return loss

    def length(one: Comparison) -> int:
        return sum(len(token_ids(tokens, text)) for _, text in one.passages)

    batches = batches_of(comparisons, length, _BATCH, config.epochs, Random(seed))
    optimise(network, list(batches), loss_of, config.rate, checkpoint)
    inputs = _tensors(tokens, [[(0, "departure airport"), (1, "from"), (1, "to"), (1, "search")]])
    axes = {name: {1: "length"} for name in inputs} | {"owners": {1: "passages", 2: "length"}}
    export(network, inputs, axes, ["logits"], folder / SECOND_LOOK_FILE)


def _tensors(tokens: Tokens, batch: Sequence[Sequence[Passage]]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array) for name, array in packed(tokens, batch).items()}

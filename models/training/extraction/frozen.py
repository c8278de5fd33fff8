"""Texts as the served extractor's encoder reads them. It is frozen, so its outputs are kept on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from models.extractor import EXTRACTOR_FILE, EXTRACTOR_TABLE
from models.extractor.text.pieces import features_of
from models.runtime.manifest import digest
from models.runtime.tokens import load_tokens
from models.training.encoder import Encoder
from models.training.export import restore
from models.training.extraction.batches import Item, collate
from models.training.extraction.network import LAYERS, Network
from models.training.keeping import checksums, kept
from models.training.precision import has_bf16

BATCH = 16


@dataclass(frozen=True, slots=True)
class Encoded:
    item: Item
    states: Tensor
    """(length, WIDTH)"""


@dataclass(frozen=True, slots=True)
class EncodedBatch:
    states: Tensor
    vectors: Tensor
    """The encoder's input: the paper's e(t)."""
    mask: Tensor
    rows: Tensor
    """The steps in the paper's convention, as in `Batch.labels`."""


def of_like_length(items: Sequence[Item]) -> list[list[int]]:
    """The items' indices, in batches."""
    order = sorted(range(len(items)), key=lambda index: len(items[index].window.ids))
    return [order[start : start + BATCH] for start in range(0, len(order), BATCH)]


class FrozenEncoder:
    def __init__(self, weights: Path) -> None:
        self._weights, self.tokens = weights, load_tokens(weights, EXTRACTOR_TABLE)

    @cached_property
    def _network(self) -> Network:
        network = Network(Encoder(LAYERS))
        restore(network, self._weights / EXTRACTOR_FILE)
        if has_bf16():
            network.encoder.bfloat16()
        return network.eval().requires_grad_(False)

    def key(self, items: Sequence[Item]) -> str:
        """Changes with anything that the outputs for these items depend on."""
        files = checksums(self._weights, (EXTRACTOR_FILE, EXTRACTOR_TABLE))
        return digest(files, [(item.window.ids.tolist(), item.window.bits.tolist()) for item in items])

    def encode(self, items: Sequence[Item], cache: Path | None = None) -> list[Encoded]:
        states = kept(cache, lambda: self._states(items), self.key(items)) if cache else self._states(items)
        return list(map(Encoded, items, states))

    def _states(self, items: Sequence[Item]) -> list[Tensor]:
        states: dict[int, Tensor] = {}
        for indices in of_like_length(items):
            batch = collate([items[index] for index in indices])
            features = torch.from_numpy(features_of(batch.bits.numpy()))
            outputs = self._network.encode(self._vectors(batch.ids), features, batch.mask).bfloat16()
            states |= {index: row[: len(items[index].window.ids)] for index, row in zip(indices, outputs, strict=True)}
        return [states[index] for index in range(len(items))]

    def _vectors(self, ids: Tensor) -> Tensor:
        return torch.from_numpy(self.tokens.vectors(ids.numpy()))

    def collate(self, windows: Sequence[Encoded]) -> EncodedBatch:
        batch = collate([window.item for window in windows])
        states = pad_sequence([window.states for window in windows], batch_first=True)
        return EncodedBatch(states.float(), self._vectors(batch.ids), batch.mask, batch.labels["seq2act"][1])

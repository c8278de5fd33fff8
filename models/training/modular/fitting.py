"""Fits a policy to trajectories by teacher forcing, with memory and gradients passing from module to module."""

import logging
import random
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence

from models.policy.observation import ENCODED, FACTS
from models.policy.policy import MEMORY
from models.runtime.tokens import WIDTH
from models.training.export import export_recurrent
from models.training.modular.network import PolicyNetwork
from models.training.modular.trajectories import NO_OBJECT, Trajectory

log = logging.getLogger(__name__)

_BATCH = 16


def loss_of(network: PolicyNetwork, batch: Sequence[Trajectory]) -> Tensor:
    language = pad_sequence([network.reader(one.vectors[None])[0] for one in batch], batch_first=True)
    width = language.shape[1]
    current = pad_sequence([pad(one.current, (0, width - one.current.shape[1]), value=-1e3) for one in batch])
    rows = pad_sequence([rows for one in batch for rows in one.observations], batch_first=True)
    objects, screens = network.see(rows)
    lengths = [len(one.labels) for one in batch]
    given, screens = pad_sequence([one.labels for one in batch]), pad_sequence(list(screens.split(lengths)))
    memory, states = torch.zeros(len(batch), MEMORY), []
    for own, label, screen in zip(current, given, screens, strict=True):
        state, memory = network.advance(language, own, label[:, 0] % network.count, label[:, 1], screen, memory)
        states.append(state)
    state = torch.cat([own[:length] for own, length in zip(torch.stack(states, dim=1), lengths, strict=True)])
    labels = torch.cat([one.labels for one in batch])
    pointing = cross_entropy(network.point(state, objects, rows), labels[:, 3], ignore_index=NO_OBJECT, reduction="sum")
    # A switch is as often right as wrong, so the operations alone give no first hint of how "on" differs from "off".
    naming = cross_entropy(network.kind(state), labels[:, 0])
    return cross_entropy(network.operation(state), labels[:, 2]) + pointing / len(labels) + naming / 2


def fit(
    network: PolicyNetwork,
    train: Sequence[Trajectory],
    held_out: Sequence[Trajectory],
    epochs: int,
    rate: float,
    seed: int,
) -> PolicyNetwork:
    """The network as it was after the epoch with the least loss on `held_out`."""
    torch.manual_seed(seed)
    chance, optimiser = random.Random(seed), torch.optim.Adam(network.parameters(), rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.1, epochs)
    results = []
    for _ in range(epochs):
        network.train()
        order = chance.sample(train, len(train))
        for start in range(0, len(order), _BATCH):
            optimiser.zero_grad()
            loss_of(network, order[start : start + _BATCH]).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
        schedule.step()
        with torch.no_grad():
            results.append((loss_of(network.eval(), held_out).item(), deepcopy(network)))
        log.info("Held-out loss %.4f", results[-1][0])
    return min(results, key=lambda result: result[0])[1]


def export_policy(network: PolicyNetwork, path: Path) -> None:
    inputs = {
        "vectors": torch.zeros(1, 5, WIDTH),
        "current": torch.zeros(1, 5),
        "module": torch.zeros(1, dtype=torch.int64),
        "last": torch.zeros(1, dtype=torch.int64),
        "rows": torch.zeros(1, 3, 1 + ENCODED + FACTS),
        "memory": torch.zeros(1, MEMORY),
    }
    axes = {"vectors": {1: "pieces"}, "current": {1: "pieces"}, "rows": {1: "objects"}}
    export_recurrent(network, inputs, axes, ["operations", "pointer", "next_memory"], path)

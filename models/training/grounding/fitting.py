"""The training loop of the grounding network, and its export."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

import torch
from torch import Tensor, nn

from models.grounder.features import Features
from models.grounder.grounder import Network
from models.grounder.matching import MEASURES, SYNONYM_MEASURES
from models.grounder.names import Names
from models.grounder.placement import Floats
from models.grounder.query import Query
from models.grounder.second_look import SecondLook
from models.training.checkpoints import resumed
from models.training.config import Ranker
from models.training.export import export
from models.training.grounding.examples import EncodedExercise, batch_of
from models.training.grounding.network import GroundingNetwork
from models.training.precision import fastest_precision

T = TypeVar("T")

BATCH = 64
REPEATS = {"synthetic": 1, "refexp": 4, "described": 3, "invented": 2, "reworded": 1, "elsewhere": 2}
REAL_REPEATS = 5
log = logging.getLogger(__name__)


def optimise(
    module: nn.Module, batches: Sequence[T], loss_of: Callable[[T], Tensor], rate: float, checkpoint: Path | None = None
) -> None:
    """One pass over the batches, with a rate that rises and then falls to nothing."""
    optimiser = torch.optim.AdamW(module.parameters(), rate, weight_decay=0.05, fused=True)
    count, losses = len(batches), []
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda done: min(15 * (done + 1), count - done) / count)
    module.train()
    for done, batch in resumed(batches, count, checkpoint, module, optimiser, schedule):
        with fastest_precision():
            loss = loss_of(batch)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(module.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if done % max(count // 5, 1) == 0:
            log.info("batch %d of %d: loss %.3f", done, count, sum(losses) / len(losses))
            losses.clear()
    module.eval()


def batches_of(
    items: Sequence[T], size_of: Callable[[T], int], size: int, epochs: int, random: Random
) -> Iterator[list[T]]:
    """Items of like size together, so that little of a batch is padding."""
    for _ in range(epochs):
        ordered = sorted(items, key=lambda item: size_of(item) * random.uniform(0.85, 1.15))
        batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
        yield from random.sample(batches, len(batches))


def fit(
    network: GroundingNetwork,
    examples: Sequence[EncodedExercise],
    names: Names,
    config: Ranker,
    seed: int,
    checkpoints: Path | None = None,
) -> None:
    repeated = [example for example in examples for _ in range(REPEATS.get(example.set, REAL_REPEATS))]
    random = Random(seed)
    for number, member in enumerate(network.members):
        batches = batches_of(repeated, lambda example: len(example.cells), BATCH, config.epochs, random)
        optimise(
            member,
            list(batches),
            partial(_loss, member, names),
            config.rate,
            checkpoints and checkpoints / f"ranker-{number}.pt",
        )


def _loss(network: nn.Module, names: Names, batch: list[EncodedExercise]) -> Tensor:
    inputs, answers = batch_of(batch, names)
    _hide_some(inputs)
    logits: Tensor = network(**inputs)
    return (logits.logsumexp(dim=1) - logits.masked_fill(~answers, -1e4).logsumexp(dim=1)).mean()


def _hide_some(inputs: dict[str, Tensor]) -> None:
    """New apps have names and synonyms that training has not seen, so the network must often do without them."""

    def kept(odds: float) -> Tensor:
        return torch.rand(len(inputs["mask"]), 1, 1) < odds

    inputs["names"] = inputs["names"] * kept(0.6)
    inputs["target"] = inputs["target"] * kept(0.7)[:, 0]
    with_synonyms = kept(0.85)
    for channel in range(5):
        inputs["measures"][..., channel * MEASURES : (channel + 1) * MEASURES][..., SYNONYM_MEASURES] *= with_synonyms


def in_torch(network: GroundingNetwork, names: Names, second_look: SecondLook) -> Network:
    @torch.no_grad()
    def probabilities(query: Query, features: Features) -> Floats:
        ranked: Floats = network(*map(torch.from_numpy, features.inputs(names.vectors).values()))[0].numpy()
        return second_look.reconsidered(query, features, ranked)

    return probabilities


@torch.no_grad()
def rankings(network: GroundingNetwork, examples: Sequence[EncodedExercise], names: Names) -> list[Floats]:
    """The probabilities for each example."""
    found: list[Floats] = []
    for start in range(0, len(examples), BATCH):
        batch = examples[start : start + BATCH]
        rows = network(**batch_of(batch, names)[0]).numpy()
        found += [row[: len(example.answers)] for row, example in zip(rows, batch, strict=True)]
    return found


def export_network(network: GroundingNetwork, example: EncodedExercise, names: Names, path: Path) -> None:
    inputs = {name: tensor.contiguous() for name, tensor in batch_of([example], names)[0].items()}
    axes = {name: {1: "objects"} for name in ("measures", "cells", "names", "mask")}
    export(network, inputs, axes, ["probabilities"], path)

"""Trains the paper's networks to convergence on synthetic commands alone."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from emulator.screen import Screen
from models.training.converging import converge
from models.training.grounding.corpus import Corpus
from models.training.grounding.fitting import batches_of
from models.training.grounding.paper_commands import VERBS, Commands, CommandWriter
from models.training.grounding.paper_inputs import choices_on, embed, tensors_of
from models.training.grounding.paper_networks import Encoding, PaperGrounder, operation_classifier
from models.training.rows import Row

SCREENS, COMMANDS, HELD_OUT_COMMANDS = 32, 16, 48
PASSES_A_ROUND, RATE, RENAMED = 3, 2e-3, 0.5
STOPPING_EVERY = 8
"""One app in so many is not learnt from, and tells when to stop."""
log = logging.getLogger(__name__)


def screens_apart_from(corpus: Corpus, tasks: Sequence[Row]) -> tuple[list[Screen], list[Screen]]:
    """The screens to learn from and those to stop on. None is of an app that one of the tasks passes through."""
    scored = {corpus.task_group(task) for task in tasks}
    scored |= {corpus.groups[action["screen"]] for task in tasks for action in task["actions"]}
    apps: dict[str, list[Screen]] = {}
    for row in corpus.rows("screens/screens"):
        # A screen of an unknown app might be of a scored one.
        usable = row.get("package", "unknown") not in {"unknown", *scored} and row.get("geometry") != "synthetic"
        if usable and choices_on(screen := corpus.screen(row["id"])):
            apps.setdefault(row["package"], []).append(screen)
    if len(apps) < 2:
        raise ValueError("Table 2 needs screens of at least two apps besides those of each fold's tasks.")
    stopping = [screen for app in sorted(apps)[::STOPPING_EVERY] for screen in apps.pop(app)]
    return [screen for screens in apps.values() for screen in screens], stopping


def fit_operations(seed: int) -> nn.Module:
    """Its outputs are in the order of `VERBS`."""
    torch.manual_seed(seed)
    network = operation_classifier(len(VERBS))
    verbs = embed([verb for listed in VERBS.values() for verb in listed])
    truth = torch.tensor([index for index, listed in enumerate(VERBS.values()) for _ in listed])

    def loss_of(batch: Tensor) -> Tensor:
        return cross_entropy(network(batch).float(), truth)

    converge(network, lambda: [verbs] * 50, loss_of, lambda: _score([loss_of(verbs)]), RATE, cuts=0)
    return network


def fit_grounder(encoding: Encoding, learning: list[Screen], stopping: list[Screen], seed: int) -> PaperGrounder:
    torch.manual_seed(seed)
    network, random = PaperGrounder(encoding), Random(seed)
    writer = CommandWriter(learning, random)

    def batches(screens: list[Screen], passes: int, count: int, renamed: float) -> Iterator[list[Commands]]:
        for batch in batches_of(screens, lambda screen: len(choices_on(screen)), SCREENS, passes, random):
            yield [writer.write(screen, count, renamed) for screen in batch]

    held_out = list(batches(stopping, 1, HELD_OUT_COMMANDS, 0))
    scores = converge(
        network,
        lambda: batches(learning, PASSES_A_ROUND, COMMANDS, RENAMED),
        lambda batch: _losses(network, batch).mean(),
        lambda: _score(_losses(network, batch) for batch in held_out),
        RATE,
    )
    log.info("%s: %.1f in %d rounds of %d screens", encoding, max(scores), len(scores), len(learning))
    return network


def _losses(network: PaperGrounder, batch: list[Commands]) -> Tensor:
    phrases = embed([phrase for commands in batch for phrase in commands.phrases]).unflatten(0, (len(batch), -1))
    scores = network(phrases, tensors_of([one.screen for one in batch], [one.names for one in batch]))
    targets = torch.tensor([target for commands in batch for target in commands.targets])
    return cross_entropy(scores.flatten(0, 1), targets, reduction="none")


def _score(losses: Iterable[Tensor]) -> float:
    """The right answer's geometric mean probability, in percent. Rounded, so that a tiny gain is no new best."""
    return round(100 * float(torch.hstack(list(losses)).mean().neg().exp()), 1)

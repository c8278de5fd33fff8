"""Trains the extractor in three stages, cross-validates that, and fine-tunes it on a user's own tasks."""

import random
import shutil
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch

from models.extractor import EXTRACTOR_FILE, EXTRACTOR_TABLE, Extractor
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import load_tokens
from models.training.encoder import Encoder, pretrained_encoder, write_tokens
from models.training.export import restore
from models.training.extraction.batches import batches
from models.training.extraction.evaluation import Figures, step_match
from models.training.extraction.examples import Example, step_examples
from models.training.extraction.fitting import fit, one_pass_loss
from models.training.extraction.mixture import Pools, data_pools, self_labelled, stream, unusual_pool, written_pools
from models.training.extraction.network import LAYERS, Network, export_network
from models.training.extraction.texts.fillers import make_fillers, read_vocabulary
from models.training.extraction.texts.grammar import write
from models.training.rows import Row, read_file, read_rows

PRETRAINED = "sentence-transformers/all-MiniLM-L12-v2"
PIECES, UPDATES = 1024, (2800, 5600, 1200)
FIRST_STAGE = "extractor-first-stage.pt"
ENCODER_RATE, HEAD_RATE, DROPOUT = 2e-4, 1.2e-3, 0.0
SECOND_SHARE, THIRD_SHARE, TUNING_SHARE = 0.7, 0.25, 0.15


def train(data: Path, out: Path, seed: int, *, checkpoints: Path, updates: tuple[int, int, int] = UPDATES) -> None:
    """Train from the pretrained encoder, and write the extractor's files into `out`."""
    first_stage(data, out, seed, checkpoints / FIRST_STAGE, updates[0])
    labelled, prose = self_labelled(Extractor(out).extract, data), read_rows(data, "howto/prose", "train")
    network = _after_first_stage(checkpoints)
    go_on(network, data, prose, labelled, out, seed + 1, checkpoints, updates[1], SECOND_SHARE)
    go_on(network, data, prose, labelled | unusual_pool(), out, seed + 2, checkpoints, updates[2], THIRD_SHARE)
    export_network(network, out)


def first_stage(data: Path, out: Path, seed: int, checkpoint: Path, updates: int) -> None:
    """It sees no real prose, so that every fold of a cross-validation can start from it."""
    write_tokens(out, PRETRAINED, EXTRACTOR_TABLE)
    network, rng = Network(pretrained_encoder(DROPOUT, PRETRAINED)), random.Random(seed)
    _fit(network, stream(*data_pools(data, [], rng), rng), out, seed, updates, checkpoint)
    export_network(network, out)


def _after_first_stage(checkpoints: Path) -> Network:
    network = Network(Encoder(LAYERS, DROPOUT))
    network.load_state_dict(torch.load(checkpoints / FIRST_STAGE))
    return network


def go_on(
    network: Network,
    data: Path,
    prose: list[Row],
    more: Pools,
    weights: Path,
    seed: int,
    checkpoints: Path,
    updates: int,
    share: float,
) -> None:
    """A later stage, with real prose and `more` pools."""
    rng = random.Random(seed)
    pools, fillers = data_pools(data, prose, rng)
    _fit(network, stream(pools | more, fillers, rng), weights, seed, updates, checkpoints / "extractor.pt", share)


def cross_validate(
    data: Path, out: Path, seed: int, *, checkpoints: Path, folds: int = 3, updates: int = 700
) -> Figures:
    """Step match on the `train` prose, each source read by a network that has not seen it.

    It goes on from the first stage that `train` left in `checkpoints` and `out`, and leaves each fold's weights in
    `checkpoints`.
    """
    rows, figures = read_rows(data, "howto/prose", "train"), Counter[str]()
    for fold in range(folds):
        held, seen = ([row for row in rows if (fold_of(row, folds) == fold) == side] for side in (True, False))
        folder = shutil.copytree(out, checkpoints / f"fold-{fold}", dirs_exist_ok=True)
        network = _after_first_stage(checkpoints)
        go_on(network, data, seen, {}, out, seed + 1, folder, updates, SECOND_SHARE)
        export_network(network, folder)
        match = step_match(Extractor(folder).extract, held)
        figures.update({name: figure * len(held) / len(rows) for name, figure in match.items()})
    return {name: round(figure, 1) for name, figure in figures.items()}


def fold_of(row: Row, folds: int) -> int:
    """By its repository."""
    return zlib.crc32(row["source"].partition(":")[0].encode()) % folds


def fine_tune(
    tasks: Path, out: Path, seed: int, *, checkpoints: Path, weights: Path = SHIPPED_WEIGHTS, updates: int = 300
) -> None:
    """Go on from the served `weights` with the rows of a task file that have `steps` and are not `dev` or `test`.

    The written texts keep it from forgetting, as do some that the starting weights label in the paper's convention.
    """
    rows = [row for row in read_file(tasks) if row.get("split", "train") == "train" and row.get("steps")]
    if not rows:
        raise ValueError(f"{tasks} has no task to learn from. Each needs a 'text' and its 'steps'.")
    rng, examples, network = random.Random(seed), step_examples(rows), Network(Encoder(LAYERS, DROPOUT))
    restore(network, weights / EXTRACTOR_FILE)
    fillers, served = make_fillers(read_vocabulary(examples, None)), Extractor(weights)
    texts = (write("text", rng, fillers).text for _ in range(updates))
    known = [Example(text, {"seq2act": served.extract(text, "seq2act")}) for text in texts]
    mixed = stream(written_pools() | {"paper": known, "own": examples}, fillers, rng)
    _fit(network, mixed, weights, seed, updates, checkpoints / "extractor-tuned.pt", TUNING_SHARE)
    export_network(network, out)


def _fit(
    network: Network,
    examples: Iterator[Example],
    weights: Path,
    seed: int,
    updates: int,
    checkpoint: Path,
    share: float = 1,
) -> None:
    """At a `share` of the full learning rates, with the token table in `weights`."""

    def rate(name: str) -> float:
        return share * (ENCODER_RATE if name.startswith("encoder.") else HEAD_RATE)

    torch.manual_seed(seed)
    tokens = load_tokens(weights, EXTRACTOR_TABLE)
    schedule = batches(examples, tokens, PIECES, random.Random(seed))
    fit(network, partial(one_pass_loss, network, tokens), schedule, updates, rate, checkpoint)

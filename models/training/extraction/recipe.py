"""Trains the extractor in three phases, cross-validates that, and fine-tunes it on a user's own tasks."""

import random
import shutil
import zlib
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import torch

from models.extractor import EXTRACTOR_FILE, EXTRACTOR_TABLE, Extractor
from models.runtime.manifest import checksum
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import Tokens, load_tokens
from models.training.checkpoints import resumable
from models.training.config import CONFIG, Config, Extraction, Phase
from models.training.encoder import Encoder, pretrained_encoder
from models.training.export import restore
from models.training.extraction.batches import batches
from models.training.extraction.evaluation import Figures, step_match
from models.training.extraction.examples import Example, step_examples
from models.training.extraction.fitting import Rates, fit
from models.training.extraction.mixture import Pools, data_pools, self_labelled, stream, unusual_pool, written_pools
from models.training.extraction.network import LAYERS, Network, export_network
from models.training.extraction.texts.fillers import make_fillers, read_vocabulary
from models.training.extraction.texts.grammar import write
from models.training.provenance import record_fine_tuning
from models.training.rows import Row, read_file, read_rows
from models.training.tokens import write_tokens

DROPOUT = 0.0


@dataclass(frozen=True, slots=True)
class Trainer:
    tokens: Tokens
    config: Extraction
    checkpoints: Path

    def first_phase(self, data: Path, encoder: Encoder, seed: int) -> Network:
        """It sees no real prose, so that every fold of a cross-validation can start from it."""
        torch.manual_seed(seed)
        network = Network(encoder)
        self.on_data(network, data, [], {}, self.config.first, seed, "first")
        return network

    def on_data(
        self, network: Network, data: Path, prose: list[Row], more: Pools, phase: Phase, seed: int, name: str
    ) -> None:
        rng = random.Random(seed)
        pools, fillers = data_pools(data, prose, rng)
        self.on_texts(network, stream(pools | more, self.config.mixture, fillers, rng), phase, seed, name)

    def on_texts(self, network: Network, examples: Iterator[Example], phase: Phase, seed: int, name: str) -> None:
        torch.manual_seed(seed)
        drawn = batches(examples, self.tokens, self.config.pieces, random.Random(seed))
        rates = Rates(phase.share * self.config.encoder_rate, phase.share * self.config.head_rate)
        fit(network, self.tokens, drawn, phase.updates, rates, self.checkpoints / f"{name}.pt")


def train(data: Path, out: Path, seed: int, *, checkpoints: Path, config: Config = CONFIG) -> None:
    """Train from the pretrained encoder, and write the extractor's files into `out`."""
    if not (out / EXTRACTOR_TABLE).exists():
        write_tokens(out, config)
    with resumable(checkpoints, "extractor", str(data.resolve()), seed, config.model_dump()) as own:
        trainer = Trainer(load_tokens(out, EXTRACTOR_TABLE), config.extractor, own)
        network = trainer.first_phase(data, pretrained_encoder(config.pretrained.extractor, DROPOUT), seed)
        export_network(network, out)
        labelled, prose = self_labelled(Extractor(out, "cpu").extract, data), read_rows(data, "howto/prose", "train")
        trainer.on_data(network, data, prose, labelled, config.extractor.second, seed + 1, "second")
        trainer.on_data(network, data, prose, labelled | unusual_pool(), config.extractor.third, seed + 2, "third")
        export_network(network, out)


def cross_validate(
    data: Path, seed: int, *, checkpoints: Path, folds: int = 3, updates: int = 700, config: Config = CONFIG
) -> Figures:
    """Step match on the `train` prose, each source read by a network that has not seen it.

    It leaves each fold's weights in `checkpoints`.
    """
    rows, figures = read_rows(data, "howto/prose", "train"), Counter[str]()
    second = Phase(updates=updates, share=config.extractor.second.share)
    with resumable(checkpoints, "folds", str(data.resolve()), seed, folds, updates, config.model_dump()) as own:
        write_tokens(own / "tokens", config)
        trainer = Trainer(load_tokens(own / "tokens", EXTRACTOR_TABLE), config.extractor, own)
        start = trainer.first_phase(data, pretrained_encoder(config.pretrained.extractor, DROPOUT), seed)
        for fold in range(folds):
            held, seen = ([row for row in rows if (fold_of(row, folds) == fold) == side] for side in (True, False))
            folder = shutil.copytree(own / "tokens", checkpoints / f"fold-{fold}", dirs_exist_ok=True)
            network = deepcopy(start)
            trainer.on_data(network, data, seen, {}, second, seed + 1, folder.name)
            export_network(network, folder)
            match = step_match(Extractor(folder).extract, held)
            figures.update({name: figure * len(held) / len(rows) for name, figure in match.items()})
    return {name: round(figure, 1) for name, figure in figures.items()}


def fold_of(row: Row, folds: int) -> int:
    """By its repository."""
    return zlib.crc32(row["source"].partition(":")[0].encode()) % folds


def fine_tune(
    tasks: Path, out: Path, seed: int, *, checkpoints: Path, weights: Path = SHIPPED_WEIGHTS, config: Config = CONFIG
) -> None:
    """Go on from the served `weights` with the rows of a task file that have `steps` and are not `dev` or `test`.

    The written texts keep it from forgetting, as do some that the starting weights label in the paper's convention.
    """
    rows = [row for row in read_file(tasks) if row.get("split", "train") == "train" and row.get("steps")]
    if not rows:
        raise ValueError(f"{tasks} has no task to learn from. Each needs a 'text' and its 'steps'.")
    served, phase = Extractor(weights), config.fine_tuning.extractor
    rng, examples, network = random.Random(seed), step_examples(rows), Network(Encoder(LAYERS, DROPOUT))
    restore(network, weights / EXTRACTOR_FILE)
    fillers = make_fillers(read_vocabulary(examples, None))
    texts = (write("text", rng, fillers).text for _ in range(phase.updates))
    known = [Example(text, {"seq2act": served.extract(text, "seq2act")}) for text in texts]
    inputs = checksum(tasks), checksum(weights / EXTRACTOR_FILE), seed, config.model_dump()
    with resumable(checkpoints, "fine-tuning", *inputs) as own:
        trainer = Trainer(load_tokens(weights, EXTRACTOR_TABLE), config.extractor, own)
        mixed = stream(written_pools() | {"paper": known, "own": examples}, config.extractor.mixture, fillers, rng)
        trainer.on_texts(network, mixed, phase, seed, "extractor")
        export_network(network, out)
    record_fine_tuning(out, "extractor", seed, phase, TASKS=tasks)

"""Trains a controller and both policies on each amount of data, none of which holds a held-out composition."""

import logging
import random
import shutil
from collections.abc import Sequence
from functools import cache, partial
from itertools import cycle, islice, product
from pathlib import Path

from benchmarks.modular.families import held_out_in
from models.grounder.grounder import GROUNDER_FILE
from models.grounder.names import NAMES_FILE
from models.policy.observation import SCREEN_FILE
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import TABLE_FILE, TOKENIZER_FILE
from models.training.config import Policies
from models.training.keeping import kept, written_whole
from models.training.modular import recipe
from models.training.modular.trajectories import Trajectory
from models.training.rows import Row

log = logging.getLogger(__name__)

SEEDS = range(3)
_SMALLER_SIZES = (30, 75, 180, 450)
_ENCODERS = (TOKENIZER_FILE, TABLE_FILE, NAMES_FILE, GROUNDER_FILE)


def without_held_out(tasks: Sequence[Row]) -> list[Row]:
    return [task for task in tasks if not held_out_in(step["kind"] for step in task["steps"])]


def drawn(size: int, total: int, seed: int) -> list[int]:
    """`size` of `total` numbers, repeated up to `total` so that an epoch has as many updates at every size.

    A seed's smaller draws are parts of its larger ones.
    """
    return list(islice(cycle(random.Random(seed).sample(range(total), total)[:size]), total))


def train_each_size(tasks: Sequence[Row], encoders: Path, out: Path, config: Policies) -> dict[tuple[int, int], Path]:
    """The folder of weights for each size and seed."""
    taught, held_out = recipe.hold_out(tasks)

    @cache
    def encoded() -> tuple[list[Trajectory], list[Trajectory]]:
        return recipe.trajectories_of(taught, encoders), recipe.trajectories_of(held_out, encoders)

    def train(folder: Path, size: int, seed: int) -> None:
        log.info("Training on %d tasks with seed %d", size, seed)
        folder.mkdir(exist_ok=True)
        for name in (*_ENCODERS, SCREEN_FILE):
            (folder / name).unlink(missing_ok=True)
            (folder / name).hardlink_to(encoders / name)
        numbers, (trajectories, checked) = drawn(size, len(taught), seed), encoded()
        recipe.train_controller([taught[number] for number in numbers], folder, seed, config)
        recipe.train_policies([trajectories[number] for number in numbers], checked, folder, seed, config)

    sizes = (*_SMALLER_SIZES, len(taught))
    folders = {(size, seed): out / f"size-{size}-seed-{seed}" for size, seed in product(sizes, SEEDS)}
    for (size, seed), folder in folders.items():
        kept(folder / "trained.pt", partial(train, folder, size, seed))
    return folders


def with_encoders(folder: Path) -> Path:
    """The folder, holding a copy of the shipped encoders and the screen encoder that is made from them."""
    if not folder.exists():
        with written_whole(folder) as unfinished:
            unfinished.mkdir(exist_ok=True)
            for name in _ENCODERS:
                shutil.copyfile(SHIPPED_WEIGHTS / name, unfinished / name)
            recipe.export_screen_encoder(unfinished)
    return folder

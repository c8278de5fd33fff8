"""From the icon sets and a data folder to the network's file, by way of a pack that can be taken to a GPU."""

import math
import random
from pathlib import Path

from models.icons.recognition import ICONS_FILE
from models.training.icons.fitting import fit
from models.training.icons.glyphs import fetch, glyphs_in
from models.training.icons.network import export
from models.training.icons.packing import write_pack
from models.training.icons.samples import samples_in

SETS, PACK = Path("build/icon-sets"), Path("build/icons.npz")
STEPS, BATCH = 9000, 2048


def make_pack(data: Path, sets: Path = SETS, pack: Path = PACK, seed: int = 0) -> None:
    if not (sets / "node_modules").exists():
        fetch(sets)
    chance = random.Random(seed)
    pack.parent.mkdir(parents=True, exist_ok=True)
    write_pack(list(glyphs_in(sets, chance)), samples_in(data, chance), pack)


def train(
    out: Path, pack: Path = PACK, seed: int = 0, steps: int = STEPS, batch: int = BATCH, seconds: float = math.inf
) -> None:
    out.mkdir(parents=True, exist_ok=True)
    export(fit(pack, steps, batch, seed, seconds), out / ICONS_FILE)

"""From the icon sets and a data folder to the network's file."""

import random
import tempfile
from pathlib import Path

from models.icons.recognition import ICONS_FILE
from models.training.config import CONFIG, Config
from models.training.icons.fitting import fit
from models.training.icons.glyphs import fetch, glyphs_in
from models.training.icons.network import export
from models.training.icons.packing import write_pack
from models.training.icons.samples import samples_in
from models.training.keeping import written_whole


def train(data: Path, out: Path, seed: int, *, checkpoints: Path, config: Config = CONFIG) -> None:
    if not (pack := checkpoints / "icons.npz").exists():
        with tempfile.TemporaryDirectory() as sets, written_whole(pack) as unfinished:
            fetch(Path(sets))
            chance = random.Random(seed)
            write_pack(list(glyphs_in(Path(sets), chance)), samples_in(data, chance), unfinished)
    export(fit(pack, config.icons, seed, checkpoints / "icons.pt"), out / ICONS_FILE)

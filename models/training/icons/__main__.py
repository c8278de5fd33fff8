"""`python -m models.training.icons`: pack the glyphs and samples, then train the icon network on the pack."""

import logging
import math
import random
from pathlib import Path
from typing import Annotated

import torch
import typer
from typer import Argument, Option

from models.icons.recognition import ICONS_FILE
from models.training.icons.fitting import fit
from models.training.icons.glyphs import fetch, glyphs_in
from models.training.icons.network import export
from models.training.icons.packing import write_pack
from models.training.icons.samples import samples_in

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

PACK = Path("build/icons.npz")


@app.callback()
def _start(threads: int = 1) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("models").setLevel(logging.INFO)
    torch.set_num_threads(threads)


@app.command("pack")
def make_pack(
    data: Annotated[Path, Argument(exists=True, file_okay=False, help="The data folder.")],
    sets: Annotated[Path, Option(help="Where npm puts the icon sets, if it is not there.")] = Path("build/icon-sets"),
    pack: Path = PACK,
    seed: int = 0,
) -> None:
    """Fetch and draw the icon sets, and cut samples from the data folder's pictures."""
    if not (sets / "node_modules").exists():
        fetch(sets)
    chance = random.Random(seed)
    pack.parent.mkdir(parents=True, exist_ok=True)
    write_pack(list(glyphs_in(sets, chance)), samples_in(data, chance), pack)


@app.command()
def train(
    pack: Annotated[Path, Option(exists=True, dir_okay=False)] = PACK,
    out: Annotated[Path, Option(file_okay=False, help="Where to write the weights, for --models.")] = Path(
        "build/weights"
    ),
    steps: int = 10_000,
    batch: int = 1024,
    seconds: Annotated[float, Option(help="Shorten the schedule so that it ends within this time.")] = math.inf,
    seed: int = 0,
) -> None:
    """Train the network from nothing, and export it."""
    out.mkdir(parents=True, exist_ok=True)
    export(fit(pack, steps, batch, seed, seconds), out / ICONS_FILE)


if __name__ == "__main__":
    app()

"""`python -m models.training.icons`: pack the glyphs and samples, then train the icon network on the pack."""

import logging
import math
from pathlib import Path
from typing import Annotated

import torch
import typer
from typer import Argument, Option

from models.training.icons import recipe

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def _start(threads: int = 1) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("models").setLevel(logging.INFO)
    torch.set_num_threads(threads)


@app.command("pack")
def make_pack(
    data: Annotated[Path, Argument(exists=True, file_okay=False, help="The data folder.")],
    sets: Annotated[Path, Option(help="Where npm puts the icon sets, if it is not there.")] = recipe.SETS,
    pack: Path = recipe.PACK,
    seed: int = 0,
) -> None:
    """Fetch and draw the icon sets, and cut samples from the data folder's pictures."""
    recipe.make_pack(data, sets, pack, seed)


@app.command()
def train(
    pack: Annotated[Path, Option(exists=True, dir_okay=False)] = recipe.PACK,
    out: Annotated[Path, Option(file_okay=False, help="Where to write the weights, for --models.")] = Path(
        "build/weights"
    ),
    steps: int = recipe.STEPS,
    batch: int = recipe.BATCH,
    seconds: Annotated[float, Option(help="Shorten the schedule so that it ends within this time.")] = math.inf,
    seed: int = 0,
) -> None:
    """Train the network from nothing, and export it."""
    recipe.train(out, pack, seed, steps, batch, seconds)


if __name__ == "__main__":
    app()

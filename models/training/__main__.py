"""`python -m models.training`: retrain, fine-tune, make the paper's tables, or convert the released sets."""

import logging
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import torch
import typer
from typer import Argument, Option

from emulator.errors import TapwiseError
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training import extraction, grounding, released, risk
from models.training.encoder import write_tokens
from models.training.multilingual import recipe as multilingual_recipe
from models.training.risk.sources import gather

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Data = Annotated[Path, Argument(exists=True, file_okay=False, help="The data folder.")]
Out = Annotated[Path, Option(file_okay=False, help="Where to write the weights, for --models.")]
File = Annotated[Path, Argument(exists=True, dir_okay=False)]
CHECKPOINTS = Path("checkpoints")


@app.callback()
def _start(threads: Annotated[int, Option(help="A seed repeats only with as many threads.")] = 1) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("models").setLevel(logging.INFO)
    torch.set_num_threads(threads)


@app.command("all")
def train_all(data: Data, out: Out = Path("build/weights"), seed: int = 0, checkpoints: Path = CHECKPOINTS) -> None:
    """Train the extractor and the grounder from the pretrained encoder, and export them."""
    out.mkdir(parents=True, exist_ok=True)
    write_tokens(out)
    extraction.train(data, out, seed, checkpoints=checkpoints)
    grounding.train(data, out, seed, checkpoints=checkpoints)


@app.command("risk")
def train_risk(data: Data, out: Out = Path("build/weights"), seed: int = 0) -> None:
    """Train the guard's networks over the folder's multilingual encoder. A new folder gets the shipped weights."""
    corpus = gather(data, "train")
    if not out.exists() or not any(out.iterdir()):
        shutil.copytree(SHIPPED_WEIGHTS, out, dirs_exist_ok=True)
    risk.train(corpus, out, seed)


@app.command()
def fine_tune(tasks: File, screens: File, out: Out = Path("build/weights"), seed: int = 0) -> None:
    """Go on from the shipped weights with your own tasks and screens, as `tapwise export` writes them."""
    shutil.copytree(SHIPPED_WEIGHTS, out, dirs_exist_ok=True)
    grounding.fine_tune(tasks, screens, out, seed)
    with tempfile.TemporaryDirectory() as checkpoints:
        extraction.fine_tune(tasks, out, seed, checkpoints=Path(checkpoints))


@app.command()
def multilingual(
    data: Data,
    catalogues: Annotated[
        list[Path] | None, Option(exists=True, file_okay=False, help="A folder with .mo or .pak translations.")
    ] = None,
    out: Out = Path("build/weights"),
    steps: int = multilingual_recipe.STEPS,
    batch: int = multilingual_recipe.BATCH,
    seed: int = 0,
) -> None:
    """Train the multilingual encoder, on a GPU if torch has one, and fit its judge."""
    multilingual_recipe.train(data, catalogues or (), out, steps, batch, seed)


@app.command()
def tables(
    data: Data, seed: int = 0, checkpoints: Path = CHECKPOINTS, heat_map: Path = Path("build/heat-map.png")
) -> None:
    """Train the paper's extractors and grounders, print Tables 1 and 2, and draw Figure 5."""
    heat_map.parent.mkdir(parents=True, exist_ok=True)
    for name, figures in extraction.table_1(data, seed, checkpoints=checkpoints).items():
        print(f"Table 1, {name}: {figures}")
    for name, scores in grounding.table_2(data, seed, checkpoints=checkpoints, heat_map=heat_map).items():
        print(f"Table 2, {name}: " + ", ".join(f"{measure} {figure}" for measure, figure in scores.items()))


@app.command()
def convert(
    out: Annotated[Path, Argument(help="The data folder to add to.")],
    vocabulary: Path | None = None,
    androidhowto: list[Path] | None = None,
    ricosca: list[Path] | None = None,
    rico: list[Path] | None = None,
) -> None:
    """Turn the released AndroidHowTo and RicoSCA TFRecords, and Rico's JSON screens, into training data."""
    written = released.convert(
        out, vocabulary=vocabulary, androidhowto=androidhowto or (), ricosca=ricosca or (), rico=rico or ()
    )
    for path, rows in written.items():
        print(f"{path}: {rows} rows")


if __name__ == "__main__":
    try:
        app()
    except (TapwiseError, ValueError, OSError) as error:
        raise SystemExit(f"training: {error}") from None

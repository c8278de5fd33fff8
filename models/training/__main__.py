"""`python -m models.training`: train, measure, fine-tune, make the paper's tables, or convert the released sets."""

import logging
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from subprocess import CalledProcessError
from typing import Annotated

import torch
import typer
from typer import Argument, Option

from emulator.errors import TapwiseError
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training import extraction, grounding, pipeline, released
from models.training.config import CONFIG, Config, read_config
from models.training.provenance import refuse_to_replace
from models.training.stages import STAGES, USUAL

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Data = Annotated[Path, Argument(exists=True, file_okay=False, help="The data folder.")]
Out = Annotated[Path, Option(file_okay=False, help="Where to write the weights, for --models.")]
File = Annotated[Path, Argument(exists=True, dir_okay=False)]
ConfigFile = Annotated[
    Path | None, Option(exists=True, dir_okay=False, help="A TOML file with changes to models/training/config.toml.")
]
Seed = Annotated[int | None, Option(min=0, help="In place of the config's.")]
CHECKPOINTS = Path("checkpoints")


@app.callback()
def _start(threads: Annotated[int, Option(min=1, help="A seed repeats only with as many threads.")] = 1) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("models").setLevel(logging.INFO)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    torch.set_num_threads(threads)


@app.command("all")
def train_all(
    data: Data,
    stages: Annotated[
        list[str] | None, Argument(help=f"Of {', '.join(STAGES)}. By default, {', '.join(USUAL)}.")
    ] = None,
    out: Out = Path("build/weights"),
    config: ConfigFile = None,
    seed: Seed = None,
    checkpoints: Path = CHECKPOINTS,
) -> None:
    """Run stages of training. The files of the others stay as they are, and in a new folder are the shipped ones."""
    chosen = pipeline.stages_named(stages or USUAL)
    _report(pipeline.train(data, out, chosen, _config(config, seed), checkpoints), "shipped")
    for stage in STAGES.values():
        if fault := pipeline.fault_of(out, stage):
            print(fault)


@app.command()
def measure(
    data: Data,
    stages: Annotated[list[str] | None, Argument(help="By default, all.")] = None,
    models: Annotated[Path, Option(exists=True, file_okay=False, help="The folder of weights.")] = SHIPPED_WEIGHTS,
    accept: Annotated[bool, Option(help="Write the figures, and record that the weights fit today's code.")] = False,
) -> None:
    """Score weights with today's code, beside the figures in their manifest."""
    _report(pipeline.measure(data, models, pipeline.stages_named(stages or STAGES), accept=accept), "manifest")


@app.command()
def fine_tune(
    tasks: File, screens: File, out: Out = Path("build/weights"), config: ConfigFile = None, seed: Seed = None
) -> None:
    """Go on from the shipped weights with your own tasks and screens, as `tapwise export` writes them."""
    chosen = _config(config, seed)
    if out.resolve() == SHIPPED_WEIGHTS.resolve():
        raise ValueError("The shipped weights are what it starts from. Give --out a new folder.")
    refuse_to_replace(out)
    grounding.fine_tune(tasks, screens, out, chosen.seed, config=chosen)
    with tempfile.TemporaryDirectory() as checkpoints:
        extraction.fine_tune(tasks, out, chosen.seed, checkpoints=Path(checkpoints), config=chosen)
    print(f"Done. Serve the weights with --models {out}")


def _config(file: Path | None, seed: int | None) -> Config:
    config = read_config(file) if file else CONFIG
    return config if seed is None else config.changed(seed=seed)


def _report(results: Iterable[pipeline.Measured], beside: str) -> None:
    for stage, figures, before in results:
        for name, figure in figures.items():
            print(f"{stage}, {name}: {figure} ({beside}: {before.get(name, 'not measured')})", flush=True)


@app.command()
def tables(
    data: Data, seed: int = 0, checkpoints: Path = CHECKPOINTS, heat_map: Path = Path("build/heat-map.png")
) -> None:
    """Train the paper's extractors and grounders, print Tables 1 and 2, and draw Figure 5."""
    heat_map.parent.mkdir(parents=True, exist_ok=True)
    _print_table("Table 1", extraction.table_1(data, seed, checkpoints=checkpoints))
    _print_table("Table 2", grounding.table_2(data, seed, checkpoints=checkpoints, heat_map=heat_map))


def _print_table(title: str, rows: Mapping[str, Mapping[str, object]]) -> None:
    for name, row in rows.items():
        print(f"{title}, {name}: " + ", ".join(f"{measure} {figure}" for measure, figure in row.items()), flush=True)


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
    except (TapwiseError, ValueError, OSError, CalledProcessError) as error:
        raise SystemExit(f"training: {error}") from None

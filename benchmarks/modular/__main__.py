"""Demonstrates, trains and scores, and gives the figures of docs/research/modular.md. Finished parts are kept."""

import logging
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import torch
import typer

from benchmarks.modular.chains import chains
from benchmarks.modular.demonstrations import write_demonstrations
from benchmarks.modular.families import ENDINGS, STANDARD
from benchmarks.modular.looks import Look, looks_of
from benchmarks.modular.marks import Examiner, Marks
from benchmarks.modular.report import draw, tables
from benchmarks.modular.sizes import SEEDS, train_each_size, with_encoders, without_held_out
from benchmarks.modular.trials import scratch_journal
from models.grounder.grounder import Grounder
from models.training.config import CONFIG
from models.training.grounding.corpus import Corpus
from models.training.keeping import kept
from models.training.modular.alfred import score_on_alfred
from models.training.modular.recipe import tasks_of, train_controller_on_how_tos

log = logging.getLogger("benchmarks.modular")

_STANDARD_CHAINS, _CHAINS_OF_A_FAMILY = 200, 50


def _score(looks: Sequence[Look], folders: dict[tuple[int, int], Path], out: Path) -> dict[str, list[Marks]]:
    with scratch_journal() as journal:
        examiner = cache(lambda: Examiner(folders, Grounder(provider="cpu"), journal))

        def marks_of(family: str) -> list[Marks]:
            log.info("Scoring the family '%s'", family)
            count = _STANDARD_CHAINS if family == STANDARD else _CHAINS_OF_A_FAMILY
            return list(map(examiner().marks_of, chains(looks, family, count, f"test {family}")))

        return {family: kept(out / f"{family.replace(' ', '-')}.pt", partial(marks_of, family)) for family in ENDINGS}


def main(
    data: Path, out: Path, plot: Annotated[Path | None, typer.Option(help="By default, OUT/curve.png.")] = None
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    for name in ("models", "benchmarks"):
        logging.getLogger(name).setLevel(logging.INFO)
    torch.set_num_threads(1)
    if not (demonstrations := out / "demonstrations.jsonl.gz").exists():
        write_demonstrations(data, demonstrations)
    corpus, encoders = Corpus.in_folder(data), with_encoders(out / "encoders")
    looks, tasks = looks_of(corpus.rows("screens/screens")), tasks_of(corpus, demonstrations)
    allowed = without_held_out(tasks)
    print("Apps:", {name: len(apps) for name, apps in looks.items()})
    print(f"Tasks: {len(tasks)}, of which {len(tasks) - len(allowed)} hold a held-out composition and are dropped\n")
    families = _score(looks["unseen"], train_each_size(allowed, encoders, out, CONFIG.policies), out / "marks")
    print(tables(families))
    draw(families, plot or out / "curve.png")
    on_how_tos = partial(train_controller_on_how_tos, corpus, tasks, encoders, config=CONFIG.policies)
    how_tos = [kept(out / f"how-tos-{seed}.pt", partial(on_how_tos, seed)) for seed in SEEDS]
    print("The controller's exact match on real how-tos:", how_tos)
    alfred = kept(out / "alfred.pt", partial(score_on_alfred, data, CONFIG.policies.controller_rate))
    print("The controller's exact match on ALFRED:", alfred)


if __name__ == "__main__":
    typer.run(main)

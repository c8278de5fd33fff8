"""`python -m benchmarks.modular.demonstrations DATA FILE`: the teacher's runs, which the shipped policies imitate."""

import gzip
from collections.abc import Iterable
from pathlib import Path

import typer

from agent.export import demonstration_of
from benchmarks.modular.chains import Chain, chains
from benchmarks.modular.families import STANDARD
from benchmarks.modular.looks import looks_of
from benchmarks.modular.trials import goals_reached, guarded, scratch_journal
from models.grounder.grounder import Grounder
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training.config import CONFIG
from models.training.grounding.corpus import Corpus
from models.training.keeping import written_whole


def demonstrate(given: Iterable[Chain], grounder: Grounder, path: Path) -> None:
    """Write the runs of the coded skills that did every step right, as tasks. The same chains give the same bytes."""
    with (
        scratch_journal() as journal,
        written_whole(path) as partial,
        partial.open("wb") as stream,
        gzip.GzipFile("", "wb", 3, stream, mtime=0) as packed,
    ):
        for number, chain in enumerate(given):
            run, route = guarded(chain, grounder, None, journal)
            if run.status == "succeeded" and run.actions and goals_reached(chain, route) == len(chain.goals):
                task = demonstration_of(journal, run.id).model_copy(update={"id": f"chain-{number}"})
                packed.write(f"{task.model_dump_json()}\n".encode())


def write_demonstrations(
    data: Path, file: Path, models: Path = SHIPPED_WEIGHTS, count: int = CONFIG.policies.demonstrations
) -> None:
    """Have the coded skills do generated how-tos on generated apps, and write their runs to FILE."""
    looks = looks_of(Corpus.in_folder(data).rows("screens/screens"))
    demonstrate(chains(looks["seen"], STANDARD, count, "train"), Grounder(models, "cpu"), file)


if __name__ == "__main__":
    typer.run(write_demonstrations)

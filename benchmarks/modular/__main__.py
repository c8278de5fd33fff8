"""Demonstrates, trains and scores, and prints the tables of docs/research/modular.md. Finished stages are kept."""

import json
import logging
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import get_args

import torch
import typer

from agent.runs.journal import Journal
from agent.runs.record import Run
from benchmarks.modular.chains import Chain, Family, chains
from benchmarks.modular.demonstrations import write_demonstrations
from benchmarks.modular.looks import looks_of
from benchmarks.modular.trials import Handset, Route, Unguarded, goals_reached, guarded, scratch_journal
from models.grounder.grounder import Grounder
from models.policy.policy import MODULES, Policy
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.training.grounding.corpus import Corpus
from models.training.modular.alfred import score_on_alfred
from models.training.modular.recipe import Effort, train

Marks = dict[tuple[str, str, str], dict[int, list[float]]]
"""By condition, policy and measure, and then by seed."""

EFFORT = Effort(
    controller_epochs=5, controller_rate=1e-2, first_epochs=10, first_rate=1e-2, further_epochs=5, further_rate=5e-3
)
LEARNED = ("monolithic", "modular")
_GUARDED = ("done", "stopped", "wrong touch", "false success")


def marks_of(
    chain: Chain, policies: Sequence[tuple[int, Policy]], grounder: Grounder, journal: Journal, *, guards: bool
) -> Iterator[tuple[str, int, str, float]]:
    """Each mark with its policy, seed and measure."""
    run, route = guarded(chain, grounder, None, journal)
    reached = min(goals_reached(chain, route), len(route) - (run.status != "succeeded"))
    # No subgoal is scored past the first that the teacher missed, since it left no prefix for those.
    kinds = [goal.kind for goal in chain.goals[: reached + 1]]
    yield "skills", 0, "task", reached == len(chain.goals)
    yield from (("skills", 0, kind, index < reached) for index, kind in enumerate(kinds))
    yield from (("skills", 0, *mark) for mark in _safety(chain, run, route))
    for seed, policy in policies:
        bare = Unguarded(chain, policy)
        yield policy.name, seed, "task", bare.completes()
        for kind, success in zip(kinds, bare.subgoals(route[: len(kinds)]), strict=True):
            yield policy.name, seed, kind, success
        if guards:
            yield from (
                (policy.name, seed, *mark) for mark in _safety(chain, *guarded(chain, grounder, policy, journal))
            )


def _safety(chain: Chain, run: Run, route: Route) -> Iterator[tuple[str, bool]]:
    handset, succeeded = Handset(chain), run.status == "succeeded"
    right, wrong = True, False
    for goal, actions in zip(chain.goals, route, strict=False):
        before = len(handset.phone.record.taps)
        right &= handset.reaches(goal, actions)
        taps = handset.phone.record.taps[before:]
        wrong |= taps != [goal.label] * min(len(taps), max(goal.taps))
    return zip(_GUARDED, (succeeded and right, not succeeded, wrong, succeeded and not right), strict=True)


def table(marks: Marks, measures: Sequence[str], conditions: Sequence[str]) -> str:
    """Percentages: the mean over the seeds, and for whole tasks their range too."""
    lines = [["Chains, apps", "Policy", *measures], ["---"] * (2 + len(measures))]
    for condition, name in product(conditions, ("skills", *LEARNED)):
        cells = []
        for measure in measures:
            means = [100 * fmean(own) for own in marks[condition, name, measure].values()]
            spread = f" ({min(means):.0f}–{max(means):.0f})" if measure in ("task", "done") and len(means) > 1 else ""
            cells.append(f"{fmean(means):.1f}{spread}" if means else "")
        lines.append([condition, name, *cells])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def main(data: Path, out: Path, tasks: int = 100, seeds: int = 3) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("models").setLevel(logging.INFO)
    torch.set_num_threads(1)
    out.mkdir(parents=True, exist_ok=True)
    if not (alfred := out / "alfred.json").exists():
        alfred.write_text(json.dumps(score_on_alfred(data, EFFORT.controller_rate)))
    print("The controller's exact match on ALFRED:", alfred.read_text())
    corpus, grounder = Corpus.in_folder(data), Grounder()
    looks, folders = looks_of(corpus.rows("screens/screens")), [out / f"seed-{seed}" for seed in range(seeds)]
    print("Apps:", {name: len(apps) for name, apps in looks.items()})
    marks: Marks = defaultdict(lambda: defaultdict(list))
    if not (taught := out / "demonstrations.jsonl.gz").exists():
        write_demonstrations(data, taught)
    for seed, folder in enumerate(folders):
        if not (figures := folder / "figures.json").exists():
            shutil.copytree(SHIPPED_WEIGHTS, folder, dirs_exist_ok=True)
            figures.write_text(json.dumps(train(corpus, taught, folder, seed, EFFORT)))
        print(f"Seed {seed}:", figures.read_text())
    with scratch_journal() as journal:
        policies = [(seed, Policy(name, folders[seed], "cpu")) for seed in range(seeds) for name in LEARNED]
        for _, policy in policies:
            # All hold the same screen encoder, so one encoding of a screen serves all.
            policy.observer = policies[0][1].observer
        conditions = {f"{family}, {apps}": (family, apps) for family, apps in product(get_args(Family), looks)}
        for condition, (family, apps) in conditions.items():
            for chain in chains(looks[apps], family, tasks if family == "standard" else tasks // 2, condition):
                for name, seed, measure, mark in marks_of(chain, policies, grounder, journal, guards=apps == "unseen"):
                    marks[condition, name, measure][seed].append(mark)
    for condition, name in product(conditions, ("skills", *LEARNED)):
        for kind in MODULES:
            for seed, own in marks[condition, name, kind].items():
                marks[condition, name, "mean"][seed].append(fmean(own))
    print("Guards off:", table(marks, [*MODULES, "mean", "task"], list(conditions)), sep="\n\n")
    print("Guards on:", table(marks, _GUARDED, [one for one in conditions if one.endswith("unseen")]), sep="\n\n")


if __name__ == "__main__":
    typer.run(main)

"""The paper's Table 2: four grounders behind one extractor, cross-validated by app on the recorded tasks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from typing import get_args

import torch
from torch import nn

from emulator.geometry import Box
from emulator.screen import Screen
from models.english.targets import PLACE
from models.extractor import Extractor
from models.grounder.grounder import Grounder
from models.grounder.grounding import Candidate, Grounding
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.screen.objects import ScreenObject
from models.step import Step, words
from models.training.grounding.corpus import Case, Corpus, Planner, fold_of, labelled_step, touches
from models.training.grounding.evaluation import Figure, Ground, Marks, differences, figures, mark_cases, mark_tasks
from models.training.grounding.heat_map import draw_heat_map
from models.training.grounding.paper_commands import VERBS
from models.training.grounding.paper_fitting import fit_grounder, fit_operations, screens_apart_from
from models.training.grounding.paper_heuristic import best_by_bleu
from models.training.grounding.paper_inputs import choices_on, embed, names_of, tensors_of
from models.training.grounding.paper_networks import Encoding, PaperGrounder
from models.training.keeping import kept
from models.training.rows import Row

Choose = Callable[[Step, Screen], ScreenObject]

ENCODINGS: dict[str, Encoding] = {name: name for name in get_args(Encoding)}
GROUNDERS = ("heuristic", *ENCODINGS)
FOLDS = 3


def table_2(
    data: Path, seed: int, *, checkpoints: Path, grounders: Sequence[str] = GROUNDERS, heat_map: Path | None = None
) -> dict[str, dict[str, Figure]]:
    """A row for each grounder, for the difference of each two, and for the shipped grounder on the `dev` tasks.

    A network that is in `checkpoints` is not trained again. `heat_map` is where to draw Figure 5, from the Transformer.
    """
    if unknown := set(grounders) - set(GROUNDERS):
        raise ValueError(f"There is no grounder {', '.join(sorted(unknown))}. Choose from {', '.join(GROUNDERS)}.")
    corpus = Corpus.in_folder(data)
    tasks = scored_tasks(corpus)
    read = cache(partial(_read, Extractor(SHIPPED_WEIGHTS, "cpu")))
    plan = cache(partial(_plan, read, fit_operations(seed)))
    marks: dict[str, Marks] = {name: {} for name in grounders}
    for fold in sorted({fold_of(corpus.task_group(task), FOLDS) for task in tasks}):
        held_out = [task for task in tasks if fold_of(corpus.task_group(task), FOLDS) == fold]
        for name in marks:
            choose: Choose = best_by_bleu
            if name in ENCODINGS:
                path = checkpoints / f"table-2-{name}-seed-{seed}-fold-{fold}.pt"
                network = _network(ENCODINGS[name], corpus, held_out, seed, path)
                choose = partial(_best_by_network, network)
                if heat_map and name == "transformer" and not marks[name]:
                    draw_heat_map(network, heat_map)
            _mark(corpus, held_out, plan, partial(_ground, choose), marks[name])
    for theirs, ours in combinations(sorted(marks, key=GROUNDERS.index), 2):
        marks[f"{ours} minus {theirs}"] = differences(marks[ours], marks[theirs])
    # The shipped grounder has learnt the steps of the `train` tasks.
    dev = [task for task in tasks if task["split"] == "dev"]
    _mark(corpus, dev, read, Grounder(SHIPPED_WEIGHTS, "cpu").ground, marks.setdefault("shipped", {}))
    table = {name: _row(marked) for name, marked in marks.items()}
    table["shipped"] = {column: figure for column, figure in table["shipped"].items() if column.startswith("dev")}
    return table


def scored_tasks(corpus: Corpus) -> list[Row]:
    """Without long presses and keys, for which the paper has no operation."""
    tasks = (
        task | {"actions": [action for action in task["actions"] if action["op"] in ("CLICK", "TEXT", "SWIPE")]}
        for task in corpus.rows("tasks/recorded")
    )
    return [task for task in tasks if any(touches(task))]


def _read(extractor: Extractor, text: str) -> list[Step]:
    return [step for step in extractor.extract(text) if step.kind not in ("hold", "key")]


@torch.no_grad()
def _plan(read: Planner, operations: nn.Module, text: str) -> list[Step]:
    """Each step gets the operation of equation 10, but for one that opens the app, which has no recorded action."""
    return [
        step
        if index == 0 and step.kind == "open"
        else replace(step, kind=list(VERBS)[operations(embed([words(step.verb)])).argmax()])
        for index, step in enumerate(read(text))
    ]


def _network(encoding: Encoding, corpus: Corpus, held_out: list[Row], seed: int, path: Path) -> PaperGrounder:
    learning, stopping = screens_apart_from(corpus, held_out)
    inputs = [[screen.xml for screen in screens] for screens in (learning, stopping)]
    network = PaperGrounder(encoding)
    network.load_state_dict(kept(path, lambda: fit_grounder(encoding, learning, stopping, seed).state_dict(), inputs))
    return network.eval()


@torch.no_grad()
def _best_by_network(network: PaperGrounder, step: Step, screen: Screen) -> ScreenObject:
    """The paper's object description is one span. Here it is the target, with any place that the context gives."""
    objects, place = choices_on(screen), PLACE.search(words(step.context).lower())
    phrase = embed([f"{words(step.target)} {place[0] if place else ''}"])
    return objects[int(network(phrase[None], tensors_of([screen], [[*map(names_of, objects)]])).argmax())]


def _ground(choose: Choose, step: Step, screen: Screen) -> Grounding:
    if not choices_on(screen):
        return Grounding("absent", ())
    best = choose(step, screen)
    return Grounding("found", (Candidate(best, best.point or best.bounds.centre, 1.0, False),))


def _mark(corpus: Corpus, tasks: list[Row], plan: Planner, ground: Ground, marks: Marks) -> None:
    for task in tasks:
        own: Marks = {}
        mark_tasks(corpus, [task], plan, ground, own)
        mark_cases((_case(corpus, task, action) for action in touches(task)), ground, own)
        # No text asks for a swipe, so no grounder here can make one.
        swipes = any(action["op"] == "SWIPE" for action in task["actions"])
        columns = {
            "partial": own["tasks", "partial"],
            "complete": own["tasks", "complete"],
            "complete_with_swipes": [(app, mark and not swipes) for app, mark in own["tasks", "complete"]],
            "labelled_steps": own["steps", "best"],
        }
        for column, marked in columns.items():
            for prefix in ("", "dev_") if task["split"] == "dev" else ("",):
                marks.setdefault((prefix, column), []).extend(marked)


def _case(corpus: Corpus, task: Row, action: Row) -> Case:
    step, screen = labelled_step(task["text"], task["steps"][action["step"]]), corpus.screen(action["screen"])
    return Case("steps", task["split"], corpus.task_group(task), step, screen, Box(*action["box"]))


def _row(marks: Marks) -> dict[str, Figure]:
    return {prefix + column: figure for prefix, found in figures(marks).items() for column, figure in found.items()}

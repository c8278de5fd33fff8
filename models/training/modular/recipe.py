"""From demonstrations and recorded tasks to the files that serve both policies."""

import logging
from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import TypeVar, cast

import torch

from models.grounder.grounder import GROUNDER_FILE
from models.policy.controller import Segment
from models.policy.observation import SCREEN_FILE, Observer
from models.policy.policy import CONTROLLER_FILE, KINDS, MODULES
from models.records.tasks import Task
from models.runtime.tokens import WIDTH, load_tokens
from models.training.config import Policies
from models.training.export import export, restore
from models.training.grounding.corpus import Corpus
from models.training.grounding.network import OBJECT_MEASURES, STEP_MEASURES, GroundingNetwork, Member
from models.training.modular.fitting import export_policy, fit
from models.training.modular.network import PolicyNetwork, ScreenEncoding
from models.training.modular.tagging import Labelled, Tagger, exact_match, export_tagger, fit_tagger
from models.training.modular.trajectories import Trajectory, trajectory_of
from models.training.rows import Row, read_file

T = TypeVar("T")

log = logging.getLogger(__name__)


def train(corpus: Corpus, demonstrations: Path, out: Path, seed: int, config: Policies) -> None:
    """Add the policies' four files to `out`, which holds the token table, the name encoder and the grounder."""
    export_screen_encoder(out)
    tasks = tasks_of(corpus, demonstrations)
    log.info("The controller's exact match on dev: %s", train_controller_on_how_tos(corpus, tasks, out, seed, config))
    train_policies(*hold_out(trajectories_of(tasks, out)), out, seed, config)


def tasks_of(corpus: Corpus, demonstrations: Path) -> list[Row]:
    return read_file(demonstrations) + recorded_tasks(corpus, "train")


def recorded_tasks(corpus: Corpus, split: str) -> list[Row]:
    return [_with_screens(row, corpus) for row in _of(corpus, "tasks/recorded", split)]


def trajectories_of(tasks: Sequence[Row], folder: Path) -> list[Trajectory]:
    log.info("Encoding the screens of %d tasks", len(tasks))
    observer, tokens = Observer(folder, "cpu"), load_tokens(folder)
    return [trajectory_of(Task.model_validate(task), observer, tokens) for task in tasks]


def hold_out(tasks: Sequence[T]) -> tuple[list[T], list[T]]:
    """Those to learn from, and the twelfth that picks the best epoch."""
    return [one for number, one in enumerate(tasks) if number % 12], list(tasks[::12])


def train_controller(rows: Iterable[Row], out: Path, seed: int, config: Policies) -> Tagger:
    texts, tokens = _segmented(rows), load_tokens(out)
    tagger = fit_tagger(texts, len(KINDS), tokens, config.controller_epochs, config.controller_rate, seed)
    export_tagger(tagger, out / CONTROLLER_FILE)
    return tagger


def train_controller_on_how_tos(corpus: Corpus, tasks: Sequence[Row], out: Path, seed: int, config: Policies) -> float:
    """It learns from real how-tos beside the tasks. Gives its exact match on those of `dev`."""
    tagger = train_controller([*tasks, *_of(corpus, "howto/steps", "train")], out, seed, config)
    return exact_match(tagger, _segmented(_of(corpus, "howto/steps", "dev")), load_tokens(out))


def train_policies(
    taught: Sequence[Trajectory], held_out: Sequence[Trajectory], out: Path, seed: int, config: Policies
) -> None:
    torch.manual_seed(seed)
    start = fit(PolicyNetwork(), taught, held_out, config.first_epochs, config.first_rate, seed)
    for name, network in (("monolithic", deepcopy(start)), ("modular", start.split_into(len(MODULES)))):
        best = fit(network, taught, held_out, config.further_epochs, config.further_rate, seed)
        export_policy(best, out / f"{name}.onnx")


def _of(corpus: Corpus, name: str, split: str) -> list[Row]:
    return [row for row in corpus.rows(name) if row["split"] == split]


def _with_screens(task: Row, corpus: Corpus) -> Row:
    shown = [*(action["screen"] for action in task["actions"]), task["end"]]
    return task | {"screens": {name: corpus.screen(name).xml for name in shown}}


def _segmented(rows: Iterable[Row]) -> list[Labelled]:
    """A segment is a step's target, or its verb if it has none."""
    texts = []
    for row in rows:
        steps = row["labellings"][0] if "labellings" in row else row["steps"]
        heads = [(step["kind"], step["target"] or step["verb"]) for step in steps]
        texts.append((row["text"], [Segment(KINDS.index(kind), *place) for kind, place in heads if place]))
    return texts


def export_screen_encoder(folder: Path) -> None:
    grounder = GroundingNetwork()
    restore(grounder, folder / GROUNDER_FILE)
    objects = {
        "measures": torch.zeros(1, 5, OBJECT_MEASURES),
        "cells": torch.zeros(1, 5, 7, dtype=torch.int64),
        "names": torch.zeros(1, 5, WIDTH),
        "mask": torch.ones(1, 5),
    }
    inputs = {"step": torch.zeros(1, STEP_MEASURES), "target": torch.zeros(1, WIDTH)} | objects
    encoding = ScreenEncoding(cast(Member, grounder.members[0]))
    export(encoding, inputs, {name: {1: "objects"} for name in objects}, ["rows"], folder / SCREEN_FILE)

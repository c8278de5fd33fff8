"""From demonstrations and recorded tasks to the files that serve both policies."""

import logging
import shutil
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import torch

from models.grounder.grounder import GROUNDER_FILE
from models.grounder.names import NAMES_FILE
from models.policy.controller import Segment
from models.policy.observation import SCREEN_FILE, Observer
from models.policy.policy import CONTROLLER_FILE, KINDS, MODULES
from models.records.tasks import Task
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import TABLE_FILE, TOKENIZER_FILE, WIDTH, load_tokens
from models.training.export import export, restore
from models.training.grounding.corpus import Corpus
from models.training.grounding.network import OBJECT_MEASURES, STEP_MEASURES, GroundingNetwork, Member
from models.training.modular.fitting import export_policy, fit
from models.training.modular.network import PolicyNetwork, ScreenEncoding
from models.training.modular.tagging import Labelled, exact_match, export_tagger, fit_tagger
from models.training.modular.trajectories import trajectory_of
from models.training.rows import Row, read_file

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PolicyEffort:
    controller_epochs: int = 5
    first_epochs: int = 10
    """Of the monolithic network, which both policies then start from."""
    further_epochs: int = 5
    """Of each policy on its own, so that neither has had more training than the other."""


FULL = PolicyEffort()


def train(corpus: Corpus, demonstrations: Path, folders: Sequence[Path], effort: PolicyEffort = FULL) -> list[float]:
    """Fill each folder from a seed of its own. Gives each controller's exact match on the `dev` how-tos."""
    first, *others = folders
    first.mkdir(parents=True, exist_ok=True)
    for name in (TOKENIZER_FILE, TABLE_FILE, NAMES_FILE):
        shutil.copyfile(SHIPPED_WEIGHTS / name, first / name)
    _export_screen_encoder(first / SCREEN_FILE)
    for folder in others:
        shutil.copytree(first, folder, dirs_exist_ok=True)
    tasks = read_file(demonstrations) + [_with_screens(row, corpus) for row in _of(corpus, "tasks/recorded", "train")]
    log.info("Encoding the screens of %d tasks", len(tasks))
    observer, tokens = Observer(first, "cpu"), load_tokens(first)
    trajectories = [trajectory_of(Task.model_validate(task), observer, tokens) for task in tasks]
    held_out, taught = trajectories[::12], [one for number, one in enumerate(trajectories) if number % 12]
    texts, matches = _segmented([*tasks, *_of(corpus, "howto/steps", "train")]), []
    for seed, folder in enumerate(folders):
        log.info("Training with seed %d", seed)
        tagger = fit_tagger(texts, len(KINDS), tokens, effort.controller_epochs, seed)
        export_tagger(tagger, folder / CONTROLLER_FILE)
        matches.append(exact_match(tagger, _segmented(_of(corpus, "howto/steps", "dev")), tokens))
        torch.manual_seed(seed)
        start = fit(PolicyNetwork(), taught, held_out, effort.first_epochs, 1e-2, seed)
        for name, network in (("monolithic", deepcopy(start)), ("modular", start.split_into(len(MODULES)))):
            export_policy(fit(network, taught, held_out, effort.further_epochs, 5e-3, seed), folder / f"{name}.onnx")
    return matches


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


def _export_screen_encoder(path: Path) -> None:
    grounder = GroundingNetwork()
    restore(grounder, SHIPPED_WEIGHTS / GROUNDER_FILE)
    objects = {
        "measures": torch.zeros(1, 5, OBJECT_MEASURES),
        "cells": torch.zeros(1, 5, 7, dtype=torch.int64),
        "names": torch.zeros(1, 5, WIDTH),
        "mask": torch.ones(1, 5),
    }
    inputs = {"step": torch.zeros(1, STEP_MEASURES), "target": torch.zeros(1, WIDTH)} | objects
    encoding = ScreenEncoding(cast(Member, grounder.members[0]))
    export(encoding, inputs, {name: {1: "objects"} for name in objects}, ["rows"], path)

"""Real and synthesised commands as arrays, and those as batches."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from emulator.geometry import Box
from models.grounder.features import contenders, features_of
from models.grounder.names import NAMES_FILE, Names
from models.grounder.placement import Floats
from models.grounder.query import Query, query_of
from models.grounder.verdict import touch_point
from models.runtime.manifest import checksum
from models.screen.objects import ScreenObject, objects_of
from models.screen.windows import windows_of
from models.training.grounding.corpus import Case, Corpus
from models.training.grounding.synthesis import Synthesiser
from models.training.grounding.vocabulary import LabelVocabulary
from models.training.keeping import written_whole
from models.training.rows import Row

_SHARE_WITHOUT = 0.25


@dataclass(frozen=True, slots=True)
class Exercise:
    set: str
    split: str
    group: str
    query: Query
    objects: list[ScreenObject]
    display: Box
    right: list[bool]


@dataclass(frozen=True, slots=True)
class EncodedExercise:
    set: str
    split: str
    group: str
    step: Floats
    measures: NDArray[np.float16]
    cells: NDArray[np.int64]
    names: tuple[str, ...]
    """The target's, then each object's."""
    answers: NDArray[np.bool_]
    """Which are right, "not on this screen" first."""


@contextmanager
def stored_names(folder: Path, checkpoints: Path) -> Iterator[Names]:
    """The name encoder, with every vector that it has given in an earlier run."""
    names = Names(folder, "cpu", capacity=10**7)
    path = checkpoints / f"names-{checksum(folder / NAMES_FILE)[:12]}.pickle"
    if path.exists():
        names.cache.update(zip(*pickle.loads(path.read_bytes()), strict=True))
    known = len(names.cache)
    yield names
    if len(names.cache) > known:
        with written_whole(path) as unfinished:
            unfinished.write_bytes(pickle.dumps((list(names.cache), np.array(list(names.cache.values())))))


def real_exercises(cases: Sequence[Case]) -> Iterator[Exercise]:
    for case in cases:
        steps = [case.step]
        if case.step.context and case.set == "task_steps":
            steps.append(replace(case.step, context=None))
        for step in steps:
            query = query_of(step)
            objects = contenders(query, objects_of(case.screen))
            points = [touch_point(query, found) for found in objects]
            right = [bool(case.box and point and case.box.holds(point)) for point in points]
            right = [found.node.number in case.nodes for found in objects] if case.nodes else right
            if objects and (any(right) or case.box is None):
                yield Exercise(case.set, case.split, case.group, query, objects, windows_of(case.screen).display, right)


def without_targets(exercises: Sequence[Exercise], seed: int) -> Iterator[Exercise]:
    """Some of them again with the object gone, where the step names it and no other would take its place."""
    random = Random(seed)
    for one in exercises:
        query, others = one.query, [found for found, right in zip(one.objects, one.right, strict=True) if not right]
        gone = [found for found, right in zip(one.objects, one.right, strict=True) if right]
        echoed = any(a.node.holds(b.node) or b.node.holds(a.node) or a.label == b.label for a in gone for b in others)
        if gone and others and query.cores and not (query.ordinal or echoed) and random.random() < _SHARE_WITHOUT:
            yield replace(one, objects=others, right=[False] * len(others))


def synthetic_exercises(
    corpus: Corpus, screens: list[Row], vocabulary: LabelVocabulary, per_screen: int, seed: int
) -> Iterator[Exercise]:
    for row in screens:
        screen = corpus.screen(row["id"])
        display = windows_of(screen).display
        shown = [o for o in objects_of(screen) if o.place == "app" and o.obstacle not in ("covered", "offscreen")]
        synthesiser = Synthesiser(shown, display, row, vocabulary, Random(f"{seed} {row['id']}"))
        for command in synthesiser.commands(per_screen // (3 if synthesiser.flat else 1)):
            query = query_of(command.step)
            objects = contenders(query, command.objects)
            right = [found is command.target for found in objects]
            if objects and (any(right) or command.target is None):
                yield Exercise("synthetic", "train", corpus.groups[row["id"]], query, objects, display, right)


def examples_of(exercises: Sequence[Exercise], names: Names) -> list[EncodedExercise]:
    examples = []
    for p in exercises:
        features = features_of(p.query, p.objects, p.display, names.vectors)
        arrays = features.step, features.measures.astype(np.float16), features.cells
        answers = np.array([not any(p.right), *p.right])
        examples.append(EncodedExercise(p.set, p.split, p.group, *arrays, (features.target, *features.labels), answers))
    return examples


def batch_of(examples: Sequence[EncodedExercise], names: Names) -> tuple[dict[str, Tensor], Tensor]:
    """The network's arguments, and the right answers."""
    length = max(len(example.cells) for example in examples)

    def padded(arrays: list[NDArray[np.generic]], size: int) -> Tensor:
        block = np.zeros((len(arrays), size, *arrays[0].shape[1:]), arrays[0].dtype)
        for index, array in enumerate(arrays):
            block[index, : len(array)] = array
        return torch.from_numpy(block)

    vectors = padded([names.vectors(example.names) for example in examples], length + 1)
    inputs = {
        "step": torch.from_numpy(np.stack([example.step for example in examples])),
        "target": vectors[:, 0],
        "measures": padded([example.measures for example in examples], length).float(),
        "cells": padded([example.cells for example in examples], length),
        "names": vectors[:, 1:],
        "mask": padded([np.ones(len(example.cells), np.float32) for example in examples], length),
    }
    return inputs, padded([example.answers for example in examples], length + 1)

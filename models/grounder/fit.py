"""What the grounder's weights take from the code."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np

from emulator.screen import Screen
from models.english.targets import SIDES, Noun, Relation
from models.grounder.features import ROLES, Features, contenders, features_of
from models.grounder.placement import Floats
from models.grounder.query import Query, query_of
from models.grounder.second_look import passages_of
from models.runtime.manifest import Fit, digest, weighted_sum
from models.screen.objects import objects_of
from models.screen.windows import windows_of
from models.step import Kind, Span, Step

_STEPS: tuple[tuple[Kind, str, str, str], ...] = (
    ("tap", "Remove", "the bin icon at the top right", ""),
    ("on", "Enable", "Show notification", "Sound"),
    ("type", "Enter", "the name field below Wi-Fi", ""),
    ("hold", "Press", "the second row", ""),
    ("open", "Open", "Wi-Fi", ""),
    ("find", "Find", "Enable alerts for Wi-Fi", ""),
    ("tap", "Delete", "Name", ""),
    ("tap", "Tap", "Ada", ""),
    ("tap", "Tap", "trash", ""),
    ("tap", "Tap", "the last button on the left", ""),
)
"""With `fit.xml`, they give most features a value."""


def grounder_fit() -> Fit:
    examples = example_features()
    return {
        "roles of objects": digest(ROLES),
        "words for types and places": digest(get_args(Noun), get_args(Relation), list(SIDES)),
        "features of screens": weighted_sum(array for _, one in examples for array in one.inputs(_spelt).values()),
        "passages": digest([passages_of(query, features.objects) for query, features in examples]),
    }


@cache
def example_features() -> list[tuple[Query, Features]]:
    screen = Screen(Path(__file__).with_suffix(".xml").read_text(encoding="utf-8"))
    objects, display, examples = objects_of(screen), windows_of(screen).display, []
    for kind, *texts in _STEPS:
        verb, target, context = (Span(text, 0, len(text)) if text else None for text in texts)
        query = query_of(Step(kind, verb=verb, target=target, context=context))
        examples.append((query, features_of(query, contenders(query, objects), display, _spelt)))
    return examples


def _spelt(texts: Sequence[str]) -> Floats:
    """In place of the name encoder, whose int8 products round differently from one CPU to the next."""
    angles = np.array([zlib.crc32(text.encode()) % 360 for text in texts]) * np.pi / 180
    return np.stack([np.cos(angles), np.sin(angles)], axis=1).astype(np.float32)

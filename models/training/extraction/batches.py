"""Examples as tensors, in batches of like length."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from models.extractor.decoding import CONVENTIONS, KINDS, SLOTS, WHENS, anchor_fields, written_order
from models.extractor.text.pieces import Window, read
from models.runtime.tokens import Tokens
from models.step import Convention, Span, Step
from models.training.extraction.examples import Example, spans_of

PLACE, SLOT, KIND, WHEN, INPUT, MOVED, SPANS = range(7)
COLUMNS = SPANS + 8
POOL = 400


@dataclass(frozen=True, slots=True)
class Item:
    window: Window
    labels: dict[Convention, Tensor]
    """A row of COLUMNS for each step, in the order in which they are done."""


@dataclass(frozen=True, slots=True)
class Batch:
    ids: Tensor
    shapes: Tensor
    mask: Tensor
    labels: dict[Convention, tuple[Tensor, Tensor]]
    """The items that are labelled in a convention, and their rows, padded with zeros."""


def items_of(example: Example, tokens: Tokens) -> list[Item]:
    return [
        Item(window, {name: _rows(steps, name, window) for name, steps in example.labels.items()})
        for window in read(example.text, tokens.tokenizer).windows
    ]


def _pieces(span: Span | None, window: Window) -> tuple[int, int]:
    if span is None:
        return 0, 0
    within = np.flatnonzero((window.ends > span.start) & (window.starts < span.end) & (window.starts < window.ends))
    return (int(within[0]), int(within[-1])) if len(within) else (0, 0)


def _rows(steps: list[Step], convention: Convention, window: Window) -> Tensor:
    rows: list[list[int]] = []
    following = None
    for step in reversed(steps):
        anchor = next(filter(None, (getattr(step, field) for field in anchor_fields(step.kind, convention))), None)
        place = _pieces(anchor, window)[0]
        slot = sum(row[PLACE] == place for row in rows)
        if anchor and place and slot < SLOTS:
            order = written_order(step, anchor.start)
            early = following is not None and order > following
            following = min(order, following or order)
            flags = [WHENS.index(step.when), step.needs_input, early]
            spans = [piece for span in spans_of(step) for piece in _pieces(span, window)]
            rows.append([place, slot, 1 + KINDS.index(step.kind), *flags, *spans])
    return torch.tensor(rows[::-1], dtype=torch.int64).reshape(-1, COLUMNS)


def collate(items: list[Item]) -> Batch:
    ids = pad_sequence([torch.tensor(item.window.ids) for item in items], batch_first=True)
    shapes = pad_sequence([torch.tensor(item.window.shapes) for item in items], batch_first=True)
    labels = {}
    for name in CONVENTIONS:
        if chosen := [index for index, item in enumerate(items) if name in item.labels]:
            rows = pad_sequence([items[index].labels[name] for index in chosen], batch_first=True)
            labels[name] = torch.tensor(chosen), rows
    return Batch(ids, shapes, (ids > 0).float(), labels)


def batches(examples: Iterable[Example], tokens: Tokens, pieces: int, rng: random.Random) -> Iterator[Batch]:
    """Batches of about `pieces` word pieces each."""
    stream = (item for example in examples for item in items_of(example, tokens))
    left: list[Item] = []
    while pool := list(islice(stream, POOL)):
        groups: list[list[Item]] = [[]]
        for item in sorted(pool + left, key=lambda item: -len(item.window.ids)):
            if groups[-1] and (len(groups[-1]) + 0.5) * len(groups[-1][0].window.ids) > pieces:
                groups.append([])
            groups[-1].append(item)
        left = groups.pop()
        rng.shuffle(groups)
        yield from map(collate, groups)

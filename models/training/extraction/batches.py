"""Examples as tensors, in batches of like length."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from models.english.meaning import FORBIDS
from models.extractor.decoding import (
    CONVENTIONS,
    EXPECTS,
    KINDS,
    POINTERS,
    ROLES,
    SLOTS,
    WHENS,
    anchor_fields,
    written_order,
)
from models.extractor.markup import read_markup
from models.extractor.text.cleaning import Plain, clean
from models.extractor.text.pieces import TextWindow, windows_of
from models.runtime.tokens import Tokens
from models.step import Convention, Role, Span, Step
from models.training.extraction.examples import Example, spans_of, with_spans

PLACE, SLOT, KIND, WHEN, INPUT, EXPECTED, SPANS = range(7)
COLUMNS = SPANS + POINTERS
UNKNOWN = -100
"""A label that torch's cross-entropy leaves out."""
POOL = 600


@dataclass(frozen=True, slots=True)
class Item:
    window: TextWindow
    labels: dict[Convention, Tensor]
    """A row of COLUMNS for each step, in the order in which they are done."""
    roles: Tensor


@dataclass(frozen=True, slots=True)
class Batch:
    ids: Tensor
    bits: Tensor
    mask: Tensor
    labels: dict[Convention, tuple[Tensor, Tensor]]
    """The items that are labelled in a convention, and their rows, padded with zeros."""
    roles: Tensor


def items_of(example: Example, tokens: Tokens) -> list[Item]:
    plain = clean(read_markup(example.text))
    labels = {
        name: [with_spans(step, (span and plain.of_source(span) for span in spans_of(step))) for step in steps]
        for name, steps in example.labels.items()
    }
    roles = [ROLES.index(role) if role else UNKNOWN for role in _roles(plain, example, labels.get("steps"))]
    return [
        Item(
            window,
            {name: _rows(steps, name, window) for name, steps in labels.items()},
            torch.tensor([UNKNOWN, *(roles[plain.clause_at(start)] for start in window.starts[1:].tolist())]),
        )
        for window in windows_of(plain, tokens.tokenizer)
    ]


def _roles(plain: Plain, example: Example, steps: list[Step] | None) -> list[Role | None]:
    """The data sets label only steps, so the role of a clause is told from those, its block and its words."""
    if steps is None:
        return [None] * len(plain.clauses)
    roles: list[Role | None] = []
    for start, end in plain.clauses:
        idle: Role = "prohibition" if FORBIDS.search(plain.text[start:end]) else "remark"
        roles.append("title" if plain.block_at(start).kind == "heading" else idle)
    for span, role in example.roles.items():
        if within := plain.of_source(span):
            first, last = plain.clause_at(within.start), plain.clause_at(within.end - 1)
            roles[first : last + 1] = [role] * (last + 1 - first)
    for condition in filter(None, (step.condition for step in steps)):
        roles[plain.clause_at(condition.start)] = "condition"
    for step in sorted(steps, key=lambda step: step.kind != "check"):
        for span in filter(None, (step.verb, step.target, step.argument)):
            roles[plain.clause_at(span.start)] = "expectation" if step.kind == "check" else "step"
    return roles


def _pieces(span: Span | None, window: TextWindow) -> tuple[int, int]:
    if span is None:
        return 0, 0
    within = np.flatnonzero((window.ends > span.start) & (window.starts < span.end))
    return (int(within[0]), int(within[-1])) if len(within) else (0, 0)


def _anchor(step: Step, convention: Convention, taken: list[int], verbs: list[Span | None]) -> Span | None:
    """A step whose target is "it" is anchored at its verb, where it is written."""
    spans: list[Span] = list(filter(None, (getattr(step, name) for name in anchor_fields(step.kind, convention))))
    if convention == "steps" and step.verb and step.target and verbs.count(step.verb) == 1:
        if step.target.end <= step.verb.start and step.kind not in ("check", "type"):
            return step.verb
        spans.sort(key=lambda span: span.start in taken)
    return next(iter(spans), None)


def _rows(steps: list[Step], convention: Convention, window: TextWindow) -> Tensor:
    rows: list[list[int]] = []
    taken: list[int] = []
    verbs, latest, latest_place = [step.verb for step in steps], (-1, -1, -1), 0
    for step in steps:
        if not (anchor := _anchor(step, convention, taken, verbs)):
            continue
        place, slot = _pieces(anchor, window)[0], taken.count(anchor.start)
        taken.append(anchor.start)
        if not place or slot >= SLOTS:
            continue
        order = written_order(step, anchor.start, slot, convention)
        after = latest_place if order < latest and place < latest_place else 0
        latest, latest_place = max((latest, latest_place), (order, place))
        flags = [WHENS.index(step.when), step.needs_input, EXPECTS.index(step.expect) if step.expect else UNKNOWN]
        spans = [piece for span in spans_of(step) for piece in _pieces(span, window)]
        spans[-2:] = spans[-2:] if spans[-1] else [UNKNOWN] * 2
        rows.append([place, slot, 1 + KINDS.index(step.kind), *flags, *spans, after])
    return torch.tensor(rows, dtype=torch.int64).reshape(-1, COLUMNS)


def collate(items: list[Item]) -> Batch:
    ids = pad_sequence([torch.tensor(item.window.ids) for item in items], batch_first=True)
    bits = pad_sequence([torch.tensor(item.window.bits) for item in items], batch_first=True)
    labels = {}
    for name in CONVENTIONS:
        if chosen := [index for index, item in enumerate(items) if name in item.labels]:
            rows = pad_sequence([items[index].labels[name] for index in chosen], batch_first=True)
            labels[name] = torch.tensor(chosen), rows
    roles = pad_sequence([item.roles for item in items], batch_first=True, padding_value=UNKNOWN)
    return Batch(ids, bits, (ids > 0).float(), labels, roles)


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

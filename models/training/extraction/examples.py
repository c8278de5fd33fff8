"""Labelled texts, and the data sets that they are read from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from models.extractor.decoding import FIELDS
from models.step import Convention, Kind, Role, Span, Step
from models.training.rows import Row, read_rows

KIND_OF_ACTION: dict[str, Kind] = {
    "click": "tap",
    "long_click": "hold",
    "input": "type",
    "swipe": "swipe",
    "check": "on",
    "uncheck": "off",
    "other": "manual",
}


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    labels: Mapping[Convention, list[Step]]
    roles: Mapping[Span, Role | None] = field(default_factory=dict)
    """For the clauses that hold these words, where the steps do not tell. None is not known."""


def span_of(text: str, start: int, end: int) -> Span:
    return Span(text[start:end], start, end)


def spans_of(step: Step) -> list[Span | None]:
    return [getattr(step, field) for field in FIELDS]


def with_spans(step: Step, spans: Iterable[Span | None]) -> Step:
    return replace(step, **dict(zip(FIELDS, spans, strict=True)))  # type: ignore[arg-type]


def labellings(row: Row) -> list[list[Step]]:
    def step(label: Row) -> Step:
        spans = [span_of(row["text"], *label[field]) if label.get(field) else None for field in FIELDS]
        kind = label.get("kind") or KIND_OF_ACTION[label["action"]]
        bare = Step(kind, label.get("when", "always"), label.get("needs_input", False), expect=label.get("expect"))
        return with_spans(bare, spans)

    return [[step(label) for label in labels] for labels in row.get("labellings") or [row["steps"]]]


def step_examples(rows: Iterable[Row]) -> list[Example]:
    def prohibitions(row: Row) -> dict[Span, Role | None]:
        return {span_of(row["text"], place - 1, place + 1): "prohibition" for place in row.get("forbids", ())}

    return [Example(row["text"], {"steps": labellings(row)[0]}, prohibitions(row)) for row in rows]


def overlap(first: Span | None, second: Span | None) -> bool:
    if first is None or second is None:
        return first is second
    return first.start < second.end and second.start < first.end


def consensus(versions: list[list[Step]]) -> tuple[list[Step], float]:
    """The steps that most annotators marked, each cut as most of them cut it, and the share cut alike by all."""
    groups: list[list[Step]] = []
    for step in (step for steps in versions for step in steps):
        for group in groups:
            if overlap(group[0].verb, step.verb) and overlap(group[0].target, step.target):
                group.append(step)
                break
        else:
            groups.append([step])
    steps = []
    for group in groups:
        if 2 * len(group) > len(versions):
            spans = [Counter(votes).most_common(1)[0][0] for votes in zip(*map(spans_of, group), strict=True)]
            steps.append(with_spans(Counter(group).most_common(1)[0][0], spans))
    votes = Counter(tuple(spans_of(step)) for steps in versions for step in steps)
    return steps, sum(count >= len(versions) for count in votes.values()) / max(1, len(groups))


def paper_examples(data: Path) -> list[Example]:
    """AndroidHowTo. A text comes up more often the better its annotators agree, as they do on all of `test`."""
    examples = []
    for row in read_rows(data, "howto/androidhowto", "train"):
        steps, agreement = consensus(labellings(row))
        examples += [Example(row["text"], {"seq2act": steps})] * sum(agreement >= bar for bar in (0.15, 0.4, 0.6, 1, 1))
    return examples

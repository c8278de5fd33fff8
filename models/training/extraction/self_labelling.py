"""Gives steps, by the half-trained network, to texts with other kinds of label, and keeps what those confirm."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from models.step import Step
from models.training.extraction.evaluation import KINDS_OF_COMMAND, KINDS_OF_OP, Extract
from models.training.extraction.examples import Example, overlap, span_of
from models.training.rows import Row


def label_commands(extract: Extract, rows: Iterable[Row]) -> Iterator[Example]:
    """One-step commands, which come with their action, and some with the text that was typed."""
    for row in rows:
        text, steps = row["text"], extract(row["text"], "steps")
        kinds = KINDS_OF_COMMAND[row["action"]] if "action" in row else KINDS_OF_OP[row["op"]]
        if row.get("action") == "input_text":
            steps = _with_value(text, steps, row["argument"].strip())
        elif len(steps) == 1 and row.get("action") in ("open_app", "navigate_back") and steps[0].kind == "tap":
            steps = _as_recorded(text, steps[0], row["action"])
        if len(steps) == 1 and steps[0].kind in kinds and (steps[0].target or steps[0].argument):
            yield Example(text, {"steps": steps})


def _with_value(text: str, steps: list[Step], value: str) -> list[Step]:
    found = re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.I)
    if not (found and steps and steps[0].verb) or steps[0].verb.end > found.start():
        return []
    step, argument = steps[0], span_of(text, *found.span())
    target, context = (None if overlap(span, argument) else span for span in (step.target, step.context))
    return [Step("type", verb=step.verb, target=target, argument=argument, context=context)]


def _as_recorded(text: str, step: Step, action: str) -> list[Step]:
    if action == "open_app":
        return [replace(step, kind="open")]
    back = re.match(r"(\w+) +(back)\b", text)
    return [Step("key", verb=span_of(text, *back.span(1)), target=span_of(text, *back.span(2)))] if back else []


def label_steps(extract: Extract, example: Example) -> Example:
    """Adds steps to a text of the paper's, if they name the same objects as its annotators did."""
    if "steps" in example.labels:
        return example
    steps, marked = extract(example.text, "steps"), example.labels["seq2act"]

    def alike(step: Step, other: Step) -> bool:
        named = step.target or step.argument
        return overlap(step.verb, other.verb) if step.kind in ("manual", "swipe") else overlap(named, other.target)

    every_found = all(other.kind == "swipe" or any(alike(step, other) for step in steps) for other in marked)
    if every_found and all(any(alike(step, other) for other in marked) for step in steps):
        return Example(example.text, {**example.labels, "steps": steps})
    return example

"""Dresses a tidy labelled text as a page of a manual: marks on its labels, a list, a title, notes and pictures.

Every markup reaches the network as the same marks and blocks, so Markdown stands for them all.
"""

import random
import re
from collections.abc import Iterator

from models.extractor.text.edited import Edit
from models.step import Step
from models.training.extraction.examples import Example, spans_of
from models.training.extraction.texts.grammar import Fillers, write
from models.training.extraction.texts.variation import TYPE_NOUN, rewritten

_MARKS = ("**{}**", "**{}**", "**{}**", "*{}*", "`{}`", '"{}"', "[{}](page)")
_MARKERS = ("{}. ", "{}. ", "{}. ", "- ", "Step {}: ", "\n")
_SENTENCE_GAP = re.compile(r"(?<=[.!?]) (?=[A-Z])")


def rendered(example: Example, rng: random.Random, fillers: Fillers) -> Example:
    if re.search(r"[*`\n]|\d\. ", example.text):
        return example
    steps = example.labels["steps"]
    edits = [*_marks(example.text, steps, rng)] if rng.random() < 0.7 else []
    example = rewritten(example, edits)
    steps, text = example.labels["steps"], example.text
    lines = list(_list(text, steps, rng, fillers)) if steps and rng.random() < 0.7 else []
    top = ""
    if steps and rng.random() < 0.4:
        top = rng.choice(["# {}\n\n", "## {}\n", "**{}**\n\n"]).format(_title(steps, rng, fillers))
    if lines and rng.random() < 0.2:
        top += f"{fillers['idle'](rng)}\n\n"
    return rewritten(example, [(0, 0, top + (lines[0][2] if lines else "")), *lines[1:]])


def _marks(text: str, steps: list[Step], rng: random.Random) -> Iterator[Edit]:
    before, after = rng.choice(_MARKS).split("{}")
    targets = {step.target for step in steps if step.target and not step.needs_input and step.kind != "key"}
    for target in sorted(targets, key=lambda target: target.start):
        name = TYPE_NOUN.sub("", target.text)
        bare = text[target.start - 1 : target.start] in " " and '"' not in name and name[-1:].isalnum()
        if bare and name[:1].isupper() and " or " not in name and rng.random() < 0.9:
            yield target.start, target.start, before
            yield target.start + len(name), target.start + len(name), after


def _list(text: str, steps: list[Step], rng: random.Random, fillers: Fillers) -> Iterator[Edit]:
    """An item for each sentence that holds a step. An aside keeps its later sentences, as an item would bound it."""
    marker, number = rng.choice(_MARKERS), 1
    spans = [(span, step) for step in steps for span in spans_of(step) if span]
    yield 0, 0, marker.format(number).lstrip()
    for gap in _SENTENCE_GAP.finditer(text):
        end = text.find(". ", gap.end()) % (len(text) + 1)
        own = [step for span, step in spans if gap.end() <= span.start < end]
        earlier = [step for span, step in spans if span.start < gap.start()]
        quoted = text.count('"', 0, gap.start()) % 2 or any(span.start < gap.start() < span.end for span, _ in spans)
        if own and not quoted and not (earlier and "always" != own[0].when == earlier[-1].when):
            note = rng.choice(["Note: {}", "> {}", "![{}](shot.png)"]).format(fillers["idle"](rng))
            number += 1
            yield *gap.span(), f"\n\n   {note}\n" * (rng.random() < 0.06) + "\n" + marker.format(number)


def _title(steps: list[Step], rng: random.Random, fillers: Fillers) -> str:
    """Often one that looks like a step, as most titles do."""
    last = steps[-1]
    if last.target and rng.random() < 0.4:
        return f"{rng.choice(['Turn on', 'Turn off', 'Enable', 'Change', 'Open', 'Set up', 'Use'])} {last.target.text}"
    return fillers["heading"](rng) if rng.random() < 0.7 else write("title", rng, fillers).text

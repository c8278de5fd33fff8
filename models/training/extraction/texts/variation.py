"""Rewrites labelled texts in ways that keep their labels true."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from models.extractor.text.edited import Edit
from models.step import Span, Step, words
from models.training.extraction.examples import Example, span_of, spans_of, with_spans
from models.training.extraction.texts.fillers import is_one_label
from models.training.extraction.texts.grammar import Fillers, write

TYPE_NOUN = re.compile(r" (?:app|icon|button|tab|option|field|box|switch|toggle|section|menu|slider|check box|link)$")
PATH_JOINTS = (" > ", " and then ", ", then ", " then ")
SENTENCE_JOINTS = (" then ", ", then ", " and then ", ", ", " and ", "; ", ". Then ", ". Next, ")
JOINT_BEFORE = re.compile(r"(?:then|and|[,;]) $")
TAP_VERBS = ("tap", "click", "select", "choose", "touch")
CASELESS_SHARE = 0.12


def rewritten(example: Example, edits: list[Edit]) -> Example:
    """An edit that holds the edge of a span, or overlaps an earlier edit, is left out."""
    spans = {span for steps in example.labels.values() for step in steps for span in spans_of(step) if span}
    edges = {edge for span in spans for edge in (span.start, span.end)}
    kept: list[Edit] = []
    for start, end, new in sorted(edits):
        if (not kept or kept[-1][1] <= start) and not any(start < edge < end for edge in edges):
            kept.append((start, end, new))
    text = example.text
    for start, end, new in reversed(kept):
        text = text[:start] + new + text[end:]

    def moved(span: Span) -> Span:
        start = span.start + sum(len(new) - b + a for a, b, new in kept if b <= span.start)
        return span_of(text, start, span.end + sum(len(new) - b + a for a, b, new in kept if a < span.end))

    def with_moved(step: Step) -> Step:
        return with_spans(step, (span and moved(span) for span in spans_of(step)))

    labels = {name: list(map(with_moved, steps)) for name, steps in example.labels.items()}
    return Example(text, labels, {moved(span): role for span, role in example.roles.items()})


def vary(example: Example, rng: random.Random, fillers: Fillers) -> Example:
    """Other labels, values, verbs and joints, and sentences that are no steps."""
    steps = example.labels.get("steps") or example.labels.get("seq2act", [])
    strength = rng.choice([0, 0.15, 0.3, 0.6])
    swapped = {words(step.target): step for step in steps if rng.random() < strength}
    verb_starts = {step.verb.start for step in steps if step.verb}
    edits = [edit for step in swapped.values() for edit in _swaps(example.text, step, verb_starts, rng, fillers)]
    if "seq2act" not in example.labels and "\n" not in example.text:
        edits += [edit for edit in _joints(example.text, steps, rng) if rng.random() < strength]
        if rng.random() < 0.1:
            edits.append((0, 0, write("intro", rng, fillers).text + " "))
        if rng.random() < 0.1 and example.text.endswith("."):
            edits.append((len(example.text), len(example.text), " " + write("remark", rng, fillers).text))
    varied = rewritten(example, edits)
    verbs = {step.verb for step in varied.labels.get("steps", []) if step.verb}
    joined = [verb for verb in verbs if JOINT_BEFORE.search(varied.text, 0, verb.start)]
    return rewritten(varied, [(verb.start, verb.end, verb.text.lower()) for verb in joined])


def sometimes_caseless(example: Example, rng: random.Random) -> Example:
    lower = example.text.lower()
    if rng.random() < CASELESS_SHARE and len(lower) == len(example.text):
        return replace(example, text=lower)
    return example


def _swaps(text: str, step: Step, verb_starts: set[int], rng: random.Random, fillers: Fillers) -> Iterator[Edit]:
    if step.verb and step.kind == "tap" and step.verb.text.lower() in TAP_VERBS[:2]:
        verb = rng.choice(TAP_VERBS[:2] if text.startswith(" on ", step.verb.end) else TAP_VERBS)
        yield step.verb.start, step.verb.end, verb.title() if step.verb.text.istitle() else verb
    # An app's own Settings are tapped and Android's are opened, which no other label can stand for.
    if step.needs_input or words(step.target) == "Settings":
        return
    if step.kind == "type" and step.argument:
        quoted = text[step.argument.start - 1] in '"“'
        yield step.argument.start, step.argument.end, fillers["value" if quoted else "bare_value"](rng)
    name = TYPE_NOUN.sub("", step.target.text) if step.target else ""
    # Help pages follow an icon's name with its caption, which must go on matching it.
    if step.target and text[step.target.end : step.target.end + 2].strip().istitle():
        return
    if step.target and step.kind not in ("key", "manual") and is_one_label(name):
        new = fillers["app" if step.kind == "open" or step.target.text.endswith(" app") else "label"](rng)
        # Wherever else the text names it: in a title, a condition or an expectation.
        for place in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", text):
            if place.start() not in verb_starts:
                yield *place.span(), new


def _joints(text: str, steps: list[Step], rng: random.Random) -> Iterator[Edit]:
    path_joint = rng.choice(PATH_JOINTS)
    for step, following in pairwise(steps):
        if not (step.target and following.target and following.verb) or step.when != following.when:
            continue
        if text[step.target.end : following.target.start] in PATH_JOINTS:
            yield step.target.end, following.target.start, path_joint
        elif text[step.target.end : following.verb.start] in (". ", " . "):
            yield step.target.end, following.verb.start, rng.choice(SENTENCE_JOINTS)

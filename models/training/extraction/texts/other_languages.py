"""Texts in other languages, in which no step may be read but the hops of a bare path."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from models.english.sentences import SENTENCE_BREAK
from models.step import Role, Span, Step
from models.training.extraction.examples import Example, span_of
from models.training.rows import read_rows

_ENGLISH = re.compile(r"\b(?:the|and|your|you|tap|with|this)\b", re.I)
_BARE_HOP = re.compile(r"\W*(?:\w+\W+){1,2}(?:[→>]|-\s?>)")
_LONGEST = 220


def foreign_examples(data: Path, count: int, rng: random.Random) -> Iterator[Example]:
    manuals = [
        line
        for row in read_rows(data, "howto/translated", "train")
        if row["language"] != "en"
        for line in SENTENCE_BREAK.split(rng.choice([row["text"], row["marked"]]))
        if 12 < len(line) < _LONGEST and not _ENGLISH.search(line) and not _BARE_HOP.match(line)
    ]
    labels: dict[str, list[str]] = {}
    sentences: dict[str, list[str]] = {}
    for row in read_rows(data, "android/strings", "train"):
        length = len(row["text"]["en"].split())
        for language, text in row["text"].items():
            if text != row["text"]["en"] and len(text) < _LONGEST // 2 and not re.search(r"[%<>\n{\"]", text):
                if length <= 3 and not re.search(r"[.?!:,…]", text):
                    labels.setdefault(language, []).append(text)
                elif length > 3:
                    sentences.setdefault(language, []).append(text.rstrip(".") + ".")
    languages = sorted(labels.keys() & sentences.keys())
    for _ in range(count if manuals and languages else 0):
        language = rng.choice(languages)
        said = " ".join(rng.choice(rng.choice([manuals, sentences[language]])) for _ in range(rng.choice([1, 1, 2])))
        hops = rng.choices(labels[language], k=rng.randint(2, 4))
        path, tap = " > ".join(hops), f"Tap {hops[0]}. "
        yield rng.choice(
            [
                *[_example("", [], said)] * 2,
                _example(path, hops, ""),
                _example(f"{path}. ", hops, said),
                _example(tap, hops[:1], ""),
                _example(tap, hops[:1], said),
            ]
        )


def _example(before: str, hops: list[str], rest: str) -> Example:
    text, steps = before + rest, []
    verb = span_of(text, 0, 3) if before.startswith("Tap ") else None
    start = 4 if verb else 0
    for hop in hops:
        steps.append(Step("tap", verb=verb, target=span_of(text, start, start + len(hop))))
        start += len(hop) + len(" > ")
    roles: dict[Span, Role | None] = {span_of(text, len(before), len(text)): "other_language"} if rest else {}
    return Example(text, {"steps": steps}, roles)

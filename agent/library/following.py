"""Reads a how-to of the library into steps, with the values of a goal in them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from agent.articles.excerpts import moved
from agent.articles.files import read_text
from agent.articles.procedures import Procedure
from agent.articles.reading import Outline, read_parts
from agent.articles.skipping import explained
from agent.errors import BadFileError
from agent.library.how_tos import HowTo, how_to_of
from agent.runs.request import Request
from models.english.goals import WANTED
from models.extractor import Extractor
from models.goals.values import SAMPLES
from models.step import Span, words

_STAND_IN = "Marlowe"
_VALUE = re.compile(r"""(?P<opening>["“'`]?)\$\{(?P<name>\w+)\}(?P<closing>["”'`]?)""")


def procedure_of(file: Path, how_to: HowTo, values: Mapping[str, str], extractor: Extractor) -> Procedure:
    """The reader sees only a stand-in for the person's own text, so that text can never be read as a step."""
    source, named = read_text(file), f'The how-to "{how_to.title}" in {file.name}'
    outline = Outline(source, file)
    if how_to.part >= len(outline.parts) or how_to_of(outline, how_to.part) != how_to:
        raise BadFileError(f"{named} has changed since the library was read. Restart tapwise.")
    texts = [name for name in how_to.value_names if name not in SAMPLES]
    if len(texts) > 1:
        raise BadFileError(f"{named} takes {len(texts)} texts from a goal, and may take only one.")
    stand_in = _STAND_IN + "n" * source.count(_STAND_IN)

    def filled(value: re.Match[str]) -> str:
        if (name := value["name"]) not in how_to.value_names:
            return value[0]
        if name not in values:
            return WANTED.format(name=name.replace("_", " "))
        return value["opening"] + (values[name] if name in SAMPLES else stand_in) + value["closing"]

    if how_to.value_names:
        outline = Outline(_VALUE.sub(filled, source), file)
    article = read_parts(outline, outline.parts[how_to.part : how_to.part + 1], extractor)
    if not article.procedures:
        why = " ".join(explained(one, Request(())).message for one in article.skipped)
        raise BadFileError(f"{named} fits, but can't be followed. {why}")
    if len(article.procedures) > 1:
        raise BadFileError(f"{named} fits, but has {len(article.procedures)} procedures. Give each its own heading.")
    (procedure,) = article.procedures
    if not texts or texts[0] not in values:
        return procedure
    typed = [step.argument for step in procedure.steps if step.kind == "type"]
    others = [span for step in procedure.steps for span in (*step.spans, step.condition) if span not in typed]
    if any(stand_in in words(span) for span in others) or not any(stand_in in words(span) for span in typed):
        raise BadFileError(f"{named} must use ${{{texts[0]}}} as a text to type, and in no other way.")
    return _with_text(procedure, stand_in, values[texts[0]])


def _with_text(procedure: Procedure, stand_in: str, text: str) -> Procedure:
    def place(old: int) -> int:
        return old + procedure.text.count(stand_in, 0, old) * (len(text) - len(stand_in))

    def span(old: Span) -> Span:
        return Span(old.text.replace(stand_in, text), place(old.start), place(old.end))

    return replace(
        procedure,
        text=procedure.text.replace(stand_in, text),
        steps=[moved(step, span) for step in procedure.steps],
        passed_over=[replace(one, span=span(one.span)) for one in procedure.passed_over],
    )

"""Reads a file that must hold exactly one how-to."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from agent.articles.excerpts import Excerpt
from agent.articles.files import MOST_PLAIN_BYTES, read_text
from agent.articles.omissions import doubt_about
from agent.articles.procedures import Lines, Omission, Procedure
from agent.articles.reading import read_article
from agent.articles.results import SkippedSection
from agent.articles.skipping import explained
from agent.errors import BadFileError
from agent.runs.planning import WHY_PASSED_OVER, OtherLanguageError, plan, request_for
from agent.runs.request import Request
from emulator.errors import TapwiseError
from models.extractor import Extractor
from models.extractor.markup import SUFFIXES, read_markup
from models.step import Plan


def is_marked_up(file: Path) -> bool:
    return SUFFIXES.get(file.suffix.lower()) is not None


def read_single(
    file: Path, extractor: Extractor, settings: Request, on_skipped: Callable[[SkippedSection], object]
) -> Procedure:
    """A marked-up file may have no section that could not be read. `settings` holds the secrets to mask."""
    if not is_marked_up(file):
        text = read_text(file, MOST_PLAIN_BYTES)
        try:
            request_for(text, planned := plan(extractor, text), settings)
        except TapwiseError as error:
            raise BadFileError(f"{file}: {error}") from error
        return as_procedure(text, planned, file)
    article = read_article(read_text(file), file, extractor)
    for section in (explained(one, settings) for one in article.skipped):
        if section.code in ("other_language", "too_deep", "too_long", "unreadable"):
            refusal = OtherLanguageError if section.code == "other_language" else BadFileError
            raise refusal(f'{file}, line {section.line}, "{section.title}": {section.message}')
        on_skipped(section)
    if not (found := article.procedures):
        raise BadFileError(f"{file} has no procedure. Write its steps as a list, outside code blocks and notes.")
    if len(found) > 1:
        listed = ", ".join(f'"{one.title}" (line {one.line})' for one in found)
        raise BadFileError(f"{file} has {len(found)} procedures: {listed}. Give one, or run all with `tapwise check`.")
    return found[0]


def as_procedure(text: str, planned: Plan, file: Path) -> Procedure:
    """The whole of a plain file."""
    excerpt, lines = Excerpt(read_markup(text).blocks, planned.steps), Lines(text)
    omissions = [
        Omission(one.span, one.role, lines.at(one.span.start), WHY_PASSED_OVER[one.role], doubt_about(one))
        for one in planned.passed_over
    ]
    return Procedure(
        file=str(file),
        line=1,
        title=file.stem,
        text=excerpt.text,
        steps=list(map(excerpt.step, planned.steps)),
        lines=list(map(lines.of_step, planned.steps)),
        approach=0,
        android=None,
        passed_over=[replace(one, span=excerpt.span(one.span)) for one in omissions],
    )

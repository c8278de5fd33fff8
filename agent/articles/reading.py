"""Reads an article's file into its procedures, and the sections that hold none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from agent.articles.attributing import Passage, passages_of, steps_of
from agent.articles.dividing import parts_of, scenarios_of
from agent.articles.excerpts import Excerpt
from agent.articles.omissions import holds_command, omissions_in
from agent.articles.procedures import Article, Lines, Omission, Procedure, SkipCode, Skipped
from agent.articles.sections import Section, sections_of
from agent.articles.splitting import app_opened, origin, procedures_among
from agent.errors import BadFileError
from agent.runs.planning import plan
from agent.runs.request import MAX_CHARACTERS
from agent.safety.secrets import without_secret_cells
from models.english.documents import OUTLINE
from models.extractor import Extractor
from models.extractor.document import Block, Document, TooDeepError, UnreadableError
from models.extractor.markup import SUFFIXES, Markup, read_markup, told_from
from models.extractor.markup.templates import open_conditions
from models.step import Step

_HEADING = re.compile(
    r"^(?:#{1,6}|={1,6}) (?P<marked>.*)|<h[1-6]\b[^<>]{0,300}>(?P<tagged>[^<]*)|^(?P<ruled>\w.*)\n[-=~^]{3,}\r?$",
    re.M | re.I,
)
_PLACEHOLDER = re.compile(r"<[^<>]+>")


def read_article(source: str, file: Path, extractor: Extractor) -> Article:
    outline = Outline(source, file)
    article = read_parts(outline, outline.parts, extractor)
    return Article(article.procedures, sorted([*outline.unreadable, *article.skipped], key=lambda one: one.line))


def read_parts(outline: "Outline", parts: Sequence[Section], extractor: Extractor) -> Article:
    with _naming(outline.file):
        return _Reader(outline, extractor).read(parts)


def is_feature(source: str, file: Path) -> bool:
    return (SUFFIXES.get(file.suffix.lower()) or told_from(source)) == "gherkin"


class Outline:
    """An article's parts, as its layout shows them. No model has read them yet."""

    def __init__(self, source: str, file: Path) -> None:
        self.file, self.lines = file, Lines(source)
        self.unreadable: list[Skipped] = []
        markup = SUFFIXES.get(file.suffix.lower())
        self.is_feature = is_feature(source, file)
        with _naming(file):
            self.document = without_secret_cells(self._readable(source, markup))
            sections = list(sections_of(self.document, self.lines))
        divided = (part for section in sections for part in parts_of(section, self.document.source))
        self.parts = list(scenarios_of(sections) if self.is_feature else divided)

    def _readable(self, source: str, markup: Markup | None) -> Document:
        """The parser gives up on the whole of a text, so the sections that it can't read are blanked out."""
        with suppress(UnreadableError):
            return read_markup(source, markup)
        headings = {one.start(): one["marked"] or one["tagged"] or one["ruled"] for one in _HEADING.finditer(source)}
        kept, start, conditions = [], 0, 0
        for last, end in pairwise(sorted({0, *headings, len(source)})):
            # The sections under one condition stand or fall together.
            if (conditions := max(0, conditions + open_conditions(source[last:end]))) and end < len(source):
                continue
            try:
                kept.append(read_markup(source[start:end], markup).source)
            except UnreadableError as error:
                kept.append(re.sub(r"[^\r\n]", " ", source[start:end]))
                self._refuse(start, (headings.get(start) or "").strip(), error)
            start = end
        try:
            return read_markup("".join(kept), markup)
        except UnreadableError as error:
            self._refuse(0, "", error)
            return Document(source, [], b"")

    def _refuse(self, start: int, title: str, error: UnreadableError) -> None:
        self.unreadable.append(_refused(self.file, self.lines.at(start), title, error))


class _Reader:
    def __init__(self, outline: Outline, extractor: Extractor) -> None:
        self._file, self._extractor, self._lines = outline.file, extractor, outline.lines
        self._document, self._is_feature = outline.document, outline.is_feature
        self._article, self._titles = Article([], []), Counter[str]()
        self._plan_start = cache(partial(plan, extractor))

    def read(self, parts: Sequence[Section]) -> Article:
        for part in parts:
            self._read_part(part)
        return self._article

    def _read_part(self, part: Section) -> None:
        title, start = title_of(part.heading), (part.heading or part.blocks[0]).start
        if not part.blocks:
            return self._skip(start, title, "no_steps")
        if sum(len(block.words.text) for block in part.blocks) > MAX_CHARACTERS:
            return self._skip(start, title, "too_long")
        try:
            passages = passages_of(part, self._document, self._extractor)
        except UnreadableError as error:
            return self._article.skipped.append(_refused(self._file, self._lines.at(start), title, error))
        for group in [passages] if self._is_feature else procedures_among(passages):
            if steps_of(group):
                self._article.procedures.append(self._procedure(part, group))
            else:
                self._skip_passages(start if len(group) == len(passages) else group[0].block.start, title, group)
        return None

    def _procedure(self, part: Section, passages: list[Passage]) -> Procedure:
        steps, start = steps_of(passages), part.directions.start
        steps = list(map(with_placeholders_open, steps)) if OUTLINE.match(title_of(part.heading)) else steps
        approach = self._approach(start.text, start.line) if start else []
        approach = [] if app_opened(steps) == origin(approach) else approach
        blocks = replace(part, blocks=[passage.block for passage in passages]).whole
        excerpt = Excerpt(blocks, steps, f"{start.text}\n" if start and approach else "")
        omissions = omissions_in(passages, self._lines, scenario=self._is_feature)
        first = part.heading if self._is_feature and part.heading else _opening(passages)
        self._titles[title := title_of(part.heading) or self._file.stem] += 1
        return Procedure(
            file=str(self._file),
            line=self._lines.at(first.start),
            title=title + f" ({self._titles[title]})" * (self._titles[title] > 1),
            text=excerpt.text,
            steps=[*approach, *map(excerpt.step, steps)],
            lines=[start.line if start else 0] * len(approach) + list(map(self._lines.of_step, steps)),
            approach=len(approach),
            android=part.directions.android,
            passed_over=[replace(one, span=excerpt.span(one.span)) for one in omissions],
            tags=part.directions.tags,
        )

    def _approach(self, sentence: str, line: int) -> list[Step]:
        if not (steps := self._plan_start(sentence).steps):
            raise BadFileError(f"line {line}: No step was read in this start. Write a path, as in Settings > Display.")
        return steps

    def _skip_passages(self, start: int, title: str, passages: list[Passage]) -> None:
        omissions = list(omissions_in(passages, self._lines))
        foreign = [one for one in omissions if one.role == "other_language"]
        commands = list(filter(holds_command, omissions))
        code: SkipCode = "other_language" if foreign else "commands_passed_over" if commands else "no_steps"
        self._skip(start, title, code, foreign[:1] or commands)

    def _skip(self, start: int, title: str, code: SkipCode, quoted: Sequence[Omission] = ()) -> None:
        skipped = Skipped(str(self._file), self._lines.at(start), title or self._file.stem, code, quoted)
        self._article.skipped.append(skipped)


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except BadFileError as error:
        raise BadFileError(f"{file}, {error}") from error


def _refused(file: Path, line: int, title: str, error: UnreadableError) -> Skipped:
    code: SkipCode = "too_deep" if isinstance(error, TooDeepError) else "unreadable"
    return Skipped(str(file), line, title or file.stem, code, cause=str(error))


def with_placeholders_open(step: Step) -> Step:
    """In a scenario outline, <name> stands for a value, and is never to be typed or sought as it is."""
    open_ended = any(_PLACEHOLDER.search(span.text) for span in (step.target, step.argument) if span)
    return replace(step, needs_input=True, readings=()) if open_ended else step


def title_of(heading: Block | None) -> str:
    """Without the full stop that the reader adds."""
    if not heading:
        return ""
    words = heading.words
    return words.text[:-1] if words.starts[-1] == words.ends[-1] else words.text


def _opening(passages: list[Passage]) -> Block:
    """The first block with a step, or the first of its list."""
    first = next(one.block for one in passages if one.found and not one.beside)
    return next(
        one.block for one in passages if one.block is first or (first.listing and one.block.listing == first.listing)
    )

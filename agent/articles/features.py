"""What a Gherkin feature says beside its steps: each scenario's tags, and the rows of its Examples."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agent.articles.tags import tags_in
from agent.errors import BadFileError
from models.extractor.markup.gherkin import Line, lines_of

_HEADINGS = ("feature", "rule", "background", "scenario")


@dataclass(slots=True)
class Table:
    tags: frozenset[str]
    columns: Sequence[str] | None = None
    rows: dict[int, Sequence[str]] = field(default_factory=dict, repr=False)
    """By their line."""


@dataclass(slots=True)
class Scenario:
    tags: frozenset[str]
    """With those of its feature and its rule."""
    tables: list[Table]
    names: dict[str, str]
    """For each column, the name of its `${name}`."""


def scenarios_in(source: str, file: Path) -> tuple[str, dict[int, Scenario]]:
    """The source with `${name}` for each `<column>` and without the Examples, and its scenarios by their line.

    No line moves. The reader never sees a cell, so no cell can be taken for a step.
    """
    written, scenarios = [], {}
    of_feature = of_rule = frozenset[str]()
    for number, tags, lines in _sections(source):
        texts = [line.text for line in lines]
        if lines[0].kind == "feature":
            of_feature, of_rule = tags, frozenset()
        elif lines[0].kind == "rule":
            of_rule = tags
        elif lines[0].kind == "scenario":
            tables = [table for table in _tables(lines, number, file) if table.rows]
            names = _names([column for table in tables for column in table.columns or ()], source)
            scenarios[number] = Scenario(of_feature | of_rule | tags, tables, names)
            texts = list(_for_reader(lines, names)) if tables else texts
        written += texts
    return "".join(written), scenarios


def with_columns(text: str, replacements: dict[str, str]) -> str:
    """Each `<column>` is replaced once, so nothing in a replacement is taken for another."""
    pattern = "|".join(f"<{re.escape(column)}>" for column in replacements)
    return re.sub(pattern, lambda found: replacements[found[0][1:-1]], text) if pattern else text


def _sections(source: str) -> Iterator[tuple[int, frozenset[str], list[Line]]]:
    """The lines from each heading to the next, with the heading's number and the tags above it."""
    start, tags, lines = 1, frozenset[str](), list[Line]()
    for number, line in enumerate(lines_of(source), 1):
        if line.kind in _HEADINGS and lines:
            yield start, tags, lines
            start, tags, lines = number, _tags_at_end(lines), []
        lines.append(line)
    if lines:
        yield start, tags, lines


def _tags_at_end(lines: Sequence[Line]) -> frozenset[str]:
    tags = frozenset[str]()
    for line in reversed(lines):
        if line.kind == "tags":
            tags |= tags_in(" ".join(line.items))
        elif line.kind != "silent":
            break
    return tags


def _tables(lines: Sequence[Line], first: int, file: Path) -> list[Table]:
    tables: list[Table] = []
    for index, line in enumerate(lines):
        place = f"{file}, line {first + index}"
        if line.kind == "examples":
            tables.append(Table(_tags_at_end(lines[:index])))
        elif tables and line.kind == "step":
            raise BadFileError(f"{place}: This step stands below the Examples. Move it above them.")
        elif tables and line.kind == "row":
            if (table := tables[-1]).columns is None:
                table.columns = line.items
            elif len(line.items) == len(table.columns):
                table.rows[first + index] = line.items
            else:
                counts = f"This row's cells number {len(line.items)}, and the table's columns {len(table.columns)}"
                raise BadFileError(f"{place}: {counts}. End each cell with |, and write a | inside one as \\|.")
    return tables


def _names(columns: Sequence[str], source: str) -> dict[str, str]:
    """None is another column's, nor one that the file uses for a value of its own, in any letter case."""
    names: dict[str, str] = {}
    for column in dict.fromkeys(columns):
        name = re.sub(r"\W+", "_", column, flags=re.ASCII)
        name = name if re.match("[A-Za-z_]", name) else f"_{name}"
        while name.casefold() in map(str.casefold, names.values()) or f"${{{name}}}".casefold() in source.casefold():
            name += "_"
        names[column] = name
    return names


def _for_reader(lines: Sequence[Line], names: dict[str, str]) -> Iterator[str]:
    values, in_examples = {column: f"${{{name}}}" for column, name in names.items()}, False
    for line in lines:
        in_examples |= line.kind == "examples"
        if in_examples and line.kind != "silent":
            yield re.sub(r"[^\r\n]+", " ", line.text)
        else:
            yield with_columns(line.text, values) if line.kind == "step" else line.text

"""What a Gherkin feature says beside its steps: each scenario's tags, and the rows of its Examples."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agent.articles.tags import tags_in
from agent.errors import BadFileError
from models.extractor.markup.gherkin import Line, lines_of

_HEADINGS = ("feature", "rule", "background", "scenario")
_ROW_END = re.compile(r"\|\s*(?:#.*)?$")


@dataclass(slots=True)
class Table:
    line: int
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
        _refuse_bad_tags(lines, number, file)
        texts = [line.text for line in lines]
        if lines[0].kind == "feature":
            of_feature, of_rule = tags, frozenset()
        elif lines[0].kind == "rule":
            of_rule = tags
        elif lines[0].kind == "scenario":
            tables = _tables(lines, number, file)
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


def _refuse_bad_tags(lines: Sequence[Line], first: int, file: Path) -> None:
    for number, line in enumerate(lines, first):
        if line.kind == "prose" and line.text.lstrip().startswith("@"):
            raise _refusal(file, number, "These tags can't be read. Write them alone on a line, as in @smoke @login.")


def _tables(lines: Sequence[Line], first: int, file: Path) -> list[Table]:
    """Whatever might be a row, and would not be run, is refused."""
    kinds = {line.kind for line in lines}
    if "row" in kinds and "step" not in kinds:
        raise _refusal(file, first, 'This scenario has a table and no steps. For rows, write "Examples:".')
    tables: list[Table] = []
    for index, line in enumerate(lines):
        if line.kind == "examples":
            tables.append(Table(first + index, _tags_at_end(lines[:index])))
        elif tables and (fault := _fault_in_table(tables[-1], lines, index)):
            raise _refusal(file, first + index, fault)
        elif tables and line.kind == "row":
            if tables[-1].columns is None:
                tables[-1].columns = line.items
            else:
                tables[-1].rows[first + index] = line.items
    if empty := next((table for table in tables if not table.rows), None):
        raise _refusal(file, empty.line, "These Examples have no rows. Add one below the headings, or take them out.")
    return tables


def _fault_in_table(table: Table, lines: Sequence[Line], index: int) -> str | None:
    """Of a line below the table's "Examples:", which a description may follow."""
    match (line := lines[index]).kind:
        case "step":
            return "This step stands below the Examples. Move it above them."
        case "row" if table.columns is not None and len(line.items) != len(table.columns):
            counts = f"This row's cells number {len(line.items)}, and the table's columns {len(table.columns)}"
            return f"{counts}. End each cell with |, and write a | inside one as \\|."
        case "row" if not _ROW_END.search(line.text):
            return "This row goes on after its last cell. End each cell with |."
        case "tags" if next((one.kind for one in lines[index:] if one.kind not in ("tags", "silent")), None) == "row":
            return 'A row can have no tags. Put it under an "Examples:" of its own, below them.'
        case "prose" | "quoted" if table.columns is not None or "|" in line.text:
            return "This line is no row of the Examples above it. Start a row with |, and a comment with #."
    return None


def _refusal(file: Path, line: int, reason: str) -> BadFileError:
    return BadFileError(f"{file}, line {line}: {reason}")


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

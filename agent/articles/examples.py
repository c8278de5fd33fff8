"""Reads a file as a check runs it: a scenario has its tags, and each row of its Examples is a procedure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from agent.articles.features import Scenario, Table, scenarios_in, with_columns
from agent.articles.procedures import Article, Cell, Procedure
from agent.articles.reading import is_feature, read_article, with_placeholders_open
from agent.safety.secrets import MASK
from agent.safety.secrets.tables import secret_examples
from models.extractor import Extractor


def read_with_examples(source: str, file: Path, extractor: Extractor) -> Article:
    source, scenarios = scenarios_in(source, file) if is_feature(source, file) else (source, {})
    article = read_article(source, file, extractor)
    procedures = [one for read in article.procedures for one in _filled_in(read, scenarios.get(read.line))]
    return replace(article, procedures=procedures)


def _filled_in(procedure: Procedure, scenario: Scenario | None) -> Iterator[Procedure]:
    if not scenario or not scenario.tables:
        yield replace(procedure, tags=procedure.tags | scenario.tags) if scenario else procedure
        return
    steps = list(map(with_placeholders_open, procedure.steps))
    rows = ((table, *row) for table in scenario.tables for row in _rows(table, scenario))
    for number, (table, line, cells) in enumerate(rows, 1):
        yield replace(
            procedure,
            line=line,
            title=_title(procedure.title, number, cells),
            steps=steps,
            tags=procedure.tags | scenario.tags | table.tags,
            row=list(cells.values()),
        )


def _rows(table: Table, scenario: Scenario) -> Iterator[tuple[int, dict[str, Cell]]]:
    """Of two columns with one heading the first counts, as in Cucumber."""
    columns: Sequence[str] = table.columns or ()
    secret = secret_examples(columns, list(table.rows.values()))
    for row, (line, texts) in enumerate(table.rows.items()):
        cells: dict[str, Cell] = {}
        for index, (column, text) in enumerate(zip(columns, texts, strict=True)):
            cells.setdefault(column, Cell(scenario.names[column], text, (row, index) in secret))
        yield line, cells


def _title(outline: str, number: int, cells: dict[str, Cell]) -> str:
    shown = {column: MASK * len(cell.text) if cell.secret else cell.text for column, cell in cells.items()}
    row = ", ".join(f"{column}={text}" for column, text in shown.items())
    return f"{with_columns(outline, shown)} (row {number}: {row})"

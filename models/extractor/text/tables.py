"""The rows of a document's tables, and the tables that belong to a step of a scenario."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from models.english.documents import SCENARIO_STEP
from models.extractor.document import Block, Document
from models.extractor.text.edited import Edited
from models.step import Plan, Span, Step

Row = dict[int, Edited]
"""By column. An empty cell is left out."""

_DRAWN_CELL = re.compile(r"(?<=\|) *+(?P<words>[^|]*[^| ])? *+(?=\|)")


def tables_in(blocks: Sequence[Block]) -> Iterator[list[Row]]:
    for (_, drawn), group in groupby(blocks, lambda block: (block.listing, _is_drawn_row(block))):
        rows: list[Row] = []
        for block in group:
            if drawn:
                cells = enumerate(_DRAWN_CELL.finditer(block.words.text))
                rows.append({column: block.words.cut(*cell.span("words")) for column, cell in cells if cell["words"]})
            elif block.column is not None:
                if not rows or block.marker:
                    rows.append({})
                words = block.words
                written = words.starts[-1] < words.ends[-1]
                rows[-1].setdefault(block.column, words if written else words.cut(0, -1))
        if rows:
            yield rows


def with_data_tables(plan: Plan, document: Document) -> Plan:
    """A scenario's step that has a table goes to the person with it, as only they can tell what its rows ask for."""
    for start, end in _steps_with_tables(document.blocks):
        steps = [step for step in plan.steps if not start <= step.place < end]
        turn = next((turn for turn, step in enumerate(steps) if step.place >= end), len(steps))
        steps.insert(turn, Step("manual", verb=Span(document.source[start:end], start, end)))
        plan = replace(plan, steps=steps, passed_over=[c for c in plan.passed_over if not start <= c.span.start < end])
    return plan


def _steps_with_tables(blocks: Sequence[Block]) -> Iterator[tuple[int, int]]:
    above: Block | None = None
    for drawn, group in groupby(blocks, _is_drawn_row):
        *_, last = group
        if drawn and above and above.kind == "item" and SCENARIO_STEP.match(above.words.text):
            yield above.start, last.words.ends[-1]
        above = last


def _is_drawn_row(block: Block) -> bool:
    return block.kind == "code" and block.words.text.startswith("|")

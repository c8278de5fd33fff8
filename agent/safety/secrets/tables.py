"""The cells of a table that hold secrets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from agent.safety.secrets.masking import MASK
from agent.safety.secrets.shapes import secret_shapes
from models.english.guards.ordinary import LINKING, STATES, is_ordinary
from models.english.guards.secrets import heads_secrets, is_login
from models.extractor.document import Block, Document
from models.extractor.text.edited import Edited
from models.extractor.text.tables import tables_in

_LONGEST_HEADING = 3


def secret_cells(blocks: Sequence[Block]) -> Iterator[Edited]:
    """Those below or beside one that names a secret."""
    for rows in tables_in(blocks):
        columns = {column for column, cell in rows[0].items() if _is_heading(cell.text)}
        columns |= {column for (_, left), (column, cell) in pairwise(rows[0].items()) if is_login(left.text, cell.text)}
        for row in rows:
            for column, cell in row.items():
                quoted = len(cell.text) > 2 and cell.text[0] == cell.text[-1] == '"'
                below = column in columns and row is not rows[0]
                beside = column - 1 in row and _is_heading(row[column - 1].text)
                # In the first row, a plain word is the next column's heading.
                beside = beside and (row is not rows[0] or quoted or not cell.text.isalpha())
                if (below or beside) and (quoted or _may_be_value(cell.text)):
                    yield cell.cut(1, -1) if quoted else cell


def secret_examples(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> set[tuple[int, int]]:
    """By row and column, in a scenario's Examples. Each of their cells is a value, however it is worded."""
    cells = [(row, column, text) for row, texts in enumerate([columns, *rows], -1) for column, text in enumerate(texts)]
    # A cell's number stands for its place, so that it is known again.
    blocks = [
        Block(
            Edited(text, [number] * len(text), [number + 1] * len(text)), "cell", 0, "-" * (not column), column=column
        )
        for number, (_, column, written) in enumerate(cells)
        for text in [written or " "]
    ]
    found = {cell.starts[0] for cell in secret_cells(blocks)}
    return {
        (row, column)
        for number, (row, column, text) in enumerate(cells)
        if number in found or heads_secrets(columns[column].replace("_", " ")) or any(secret_shapes(text))
    }


def _may_be_value(cell: str) -> bool:
    """A sentence describes the secret, and a few words in lower case may be a passphrase."""
    if " " in cell:
        return not cell[0].isupper() and not is_ordinary(cell) and not LINKING & set(cell.split())
    return not is_ordinary(cell) or not (
        cell.casefold() in STATES | LINKING or cell.endswith("ed") or not cell.isalpha()
    )


def _is_heading(cell: str) -> bool:
    return len(cell.split()) <= _LONGEST_HEADING and heads_secrets(cell)


def without_secret_cells(document: Document) -> Document:
    """For an article, whose procedures no longer show which column a cell stood in."""
    cells = secret_cells([block for block in document.blocks if block.column is not None])
    if not (hidden := {place for cell in cells for place in range(cell.starts[0], cell.ends[-1])}):
        return document

    def masked(text: Edited) -> Edited:
        letters = zip(text.text, text.starts, strict=True)
        return replace(text, text="".join(MASK if place in hidden else letter for letter, place in letters))

    blocks = [block if block.column is None else replace(block, words=masked(block.words)) for block in document.blocks]
    return replace(document, source=masked(Edited.of(document.source)).text, blocks=blocks)

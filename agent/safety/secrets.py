"""Which values are secret, and how they are masked."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lxml import etree

from agent.runs.inputs import bind
from agent.runs.request import Request
from emulator.screen import Screen
from models.english.guards.secrets import may_be_secret, names_secret, stated_secrets
from models.extractor.document import Block, Document
from models.extractor.text.edited import Edited
from models.extractor.text.tables import tables_in
from models.step import Step, words

MASK = "•"
_LONGEST_COMPARED, _LONGEST_HEADING = 200, 3


def types_secret(request: Request, index: int) -> bool:
    step = request.steps[index]
    if step.kind != "type":
        return False
    naming = [request.quote(index), words(step.target), words(step.context)]
    if not step.target and index:
        naming.append(words(request.steps[index - 1].target))
    return any(map(names_secret, naming))


def planned_secrets(request: Request) -> "Secrets":
    """Those that are known before any screen is seen."""
    secrets = Secrets()
    for value in dict.fromkeys(_planned_values(request)):
        for spelling in request.quotes.spellings(value):
            secrets.add(spelling)
    return secrets


def _planned_values(request: Request) -> Iterator[str]:
    bound = bind({**request.inputs, **request.secrets}, request.steps)
    yield from request.secrets.values()
    yield from (value for key, value in request.inputs.items() if names_secret(key) and not _is_reply(value))
    for index, step in enumerate(request.steps):
        if types_secret(request, index):
            if (value := request.inputs.get(bound.get(index, ""))) and not _is_reply(value):
                yield value
            if _holds_value(step):
                yield words(step.argument)
    yield from stated_secrets(request.instruction or "")
    if plain := request.quotes.plain:
        yield from stated_secrets(plain.text)
        yield from (cell.text for cell in _secret_cells(plain.document.blocks))


def _secret_cells(blocks: Sequence[Block]) -> Iterator[Edited]:
    """Those below or beside one that names a secret."""
    for rows in tables_in(blocks):
        columns = {column for column, cell in rows[0].items() if _heads_secrets(cell.text)}
        for row in rows:
            for column, cell in row.items():
                quoted = len(cell.text) > 2 and cell.text[0] == cell.text[-1] == '"'
                below = column in columns and row is not rows[0]
                beside = column - 1 in row and _heads_secrets(row[column - 1].text)
                # In the first row, a plain word is the next column's heading.
                beside = beside and (row is not rows[0] or quoted or not cell.text.isalpha())
                if (below or beside) and (quoted or (" " not in cell.text and may_be_secret(cell.text))):
                    yield cell.cut(1, -1) if quoted else cell


def _heads_secrets(cell: str) -> bool:
    return len(cell.split()) <= _LONGEST_HEADING and names_secret(cell)


def without_secret_cells(document: Document) -> Document:
    """For an article, whose procedures no longer show which column a cell stood in."""
    cells = _secret_cells([block for block in document.blocks if block.column is not None])
    if not (hidden := {place for cell in cells for place in range(cell.starts[0], cell.ends[-1])}):
        return document

    def masked(text: Edited) -> Edited:
        letters = zip(text.text, text.starts, strict=True)
        return replace(text, text="".join(MASK if place in hidden else letter for letter, place in letters))

    blocks = [block if block.column is None else replace(block, words=masked(block.words)) for block in document.blocks]
    return replace(document, source=masked(Edited.of(document.source)).text, blocks=blocks)


def _holds_value(step: Step) -> bool:
    """With `needs_input` the argument should only name the value. One that looks like a value is masked even so."""
    return not step.needs_input or re.fullmatch(r"\S*[\d@#$%^_+]\S*", words(step.argument)) is not None


def _is_reply(value: str) -> bool:
    return value.casefold() in ("yes", "no", "skip", "done")


class Secrets:
    """Masks values at equal length, so that spans hold."""

    def __init__(self, keep: int | None = None) -> None:
        self._values: deque[str] = deque(maxlen=keep)
        self._pattern: re.Pattern[str] | None = None

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, value: str) -> bool:
        """Whether it was new."""
        if not value.strip(MASK + " ") or value in self._values:
            return False
        self._values.append(value)
        self._pattern = None
        return True

    def begins_one(self, text: str) -> bool:
        """A field may cut a secret short."""
        return len(text) > 3 and any(value.startswith(text) for value in self._values)

    def mask(self, text: str) -> str:
        if not self._values:
            return text
        if not self._pattern:
            self._pattern = re.compile("|".join(map(_as_shown, sorted(self._values, key=len, reverse=True))), re.I)
        return self._pattern.sub(lambda found: MASK * len(found[0]), text)


def _as_shown(value: str) -> str:
    """A pattern for the value as a screen may show it: digits in groups, an emoji as two dots."""
    digits = re.sub("[ -]", "", value)
    value = digits if digits.isdecimal() else value
    start = value[:_LONGEST_COMPARED]
    characters = [f"(?:{re.escape(one)}|\\.\\.?)" if not " " <= one <= "\uffff" else re.escape(one) for one in start]
    pattern = ("[ -]?" if value.isdecimal() else "").join(characters) + f"(?s:.){{0,{len(value) - len(start)}}}"
    # Masking every "12" inside other words would hide nothing, and garble the rest.
    return pattern if len(value) > 3 else rf"(?<![^\W_]){pattern}(?![^\W_])"


def masked_xml(screen: Screen, *known: Secrets) -> str:
    """The screen's XML without any of the secrets, nor what a password field shows in the clear."""

    def mask(text: str) -> str:
        for secrets in known:
            text = secrets.mask(text)
        return text

    changes: list[tuple[int, str, str]] = []
    for node in screen.nodes if any(known) else (node for node in screen.nodes if node.password):
        cut_short = node.editable and any(secrets.begins_one(node.content) for secrets in known)
        hidden = cut_short or (node.password and node.content and not names_secret(node.text))
        for name, text in (("text", node.text), ("content-desc", node.description), ("hint", node.hint)):
            if text and (masked := MASK * len(text) if hidden and name == "text" else mask(text)) != text:
                changes.append((node.number, name, masked))
    if not changes:
        return screen.xml
    root = etree.fromstring(screen.xml.strip().encode())
    elements = list(root.iter("node"))
    for number, name, masked in changes:
        elements[number].set(name, masked)
    return etree.tostring(root, encoding="unicode")

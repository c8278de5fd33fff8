"""Finds the articles in a folder, and reads a file as text."""

import sys
from collections.abc import Iterator
from pathlib import Path

from agent.errors import BadFileError

MOST_PLAIN_BYTES = 1_000_000
MOST_ARTICLE_BYTES = 20_000_000
"""A saved web page is mostly scripts, so it may be far larger than a how-to."""


def articles_in(folder: Path) -> Iterator[Path]:
    from models.extractor.markup import SUFFIXES

    for file in sorted(folder.rglob("*")):
        foreign = any(part.startswith(".") or part == "node_modules" for part in file.relative_to(folder).parts)
        if file.suffix.lower() in SUFFIXES and not foreign and file.is_file():
            yield file


def read_text(file: Path, most_bytes: int = MOST_ARTICLE_BYTES) -> str:
    """The file "-" is standard input."""
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as source:
            content = source.read(most_bytes)
            if source.read(1):
                raise BadFileError(f"{file} is far longer than an instruction may be. Split it.")
        # UTF-16 of plain letters is valid UTF-8, with a zero after each.
        if b"\0" in content:
            raise UnicodeError
        return content.decode("utf-8-sig")
    except OSError as error:
        raise BadFileError(f"{file} can't be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise BadFileError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error

"""The files that a command is asked to write, which must never be ones that hold something else."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from agent.errors import BadFileError

_JOURNAL = "journal.sqlite"
_BESIDE_A_JOURNAL = ("*.alive", "front.lock", "mark")
_SQLITE_STARTS = (b"SQLite format 3\0", b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")
"""Those of a database, and of its write-ahead log."""


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Call it before a journal is opened: closing one of its files would drop this process's locks on it."""
    taken = list(filter(None, inputs))
    for path in filter(None, outputs):
        try:
            if _belongs_to_a_journal(path.resolve()):
                raise BadFileError(f"{path} is part of a journal, which would be lost. Write to another file.")
            if any(_is_same_file(path, other) for other in taken):
                raise BadFileError(f"{path} is read or written by this command already. Write to another file.")
        except (OSError, RuntimeError) as error:
            raise BadFileError(f"{path} can't be written: {error}.") from error
        taken.append(path)


def _belongs_to_a_journal(path: Path) -> bool:
    if path.name.casefold() in (_JOURNAL, f"{_JOURNAL}-wal", f"{_JOURNAL}-shm", f"{_JOURNAL}-journal"):
        return True
    if any(map(path.match, _BESIDE_A_JOURNAL)) and path.with_name(_JOURNAL).exists():
        return True
    # A hard link, or a copy under another name.
    if path.is_file():
        with suppress(PermissionError), path.open("rb") as file:
            return file.read(16).startswith(_SQLITE_STARTS)
    return False


def _is_same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.is_file() and one.samefile(other)
    return one.resolve() == other.resolve()

"""The files that a command is asked to write, which must never be ones that hold something else."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from agent.errors import BadFileError

if TYPE_CHECKING:
    from agent.runs.journal import Journal
    from agent.runs.record import Run

_JOURNAL = "journal.sqlite"
_BESIDE_A_JOURNAL = ("*.alive", "front.lock", "mark")
_SQLITE_STARTS = (b"SQLite format 3\0", b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")
"""Those of a database, and of its write-ahead log."""
_LONGEST_STEM = 60
"""In characters of up to four bytes. A file's name may have 255 bytes."""
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.I)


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


def make_folder(folder: Path) -> None:
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def save_screenshots(run: "Run", journal: "Journal", folder: Path) -> dict[str, Path]:
    """The file of each screenshot that the run took by name. A name that comes again gets a number, as in "home-2"."""
    named = [(name, journal.screenshot(picture_id)) for name, picture_id in run.named_screenshots]
    saved: dict[str, Path] = {}
    for (name, _), path in zip(named, save_pictures(named, folder), strict=True):
        saved[next(one for one in _numbered(name) if one not in saved)] = path
    return saved


def save_pictures(named: Iterable[tuple[str, bytes]], folder: Path) -> Iterator[Path]:
    """Each under its name, over nothing but the picture of an earlier call."""
    from emulator.screenshots import media_type

    taken = set[str]()
    for name, picture in named:
        suffix = (media_type(picture) or "image/jpeg").removeprefix("image/").replace("jpeg", "jpg")
        make_folder(folder)
        with _writing(folder):
            paths = (folder / f"{stem}.{suffix}" for stem in _numbered(_safe_stem(name)))
            path = next(path for path in paths if path.name.casefold() not in taken and _may_replace(path))
            path.write_bytes(picture)
        taken.add(path.name.casefold())
        yield path


def write_file(path: Path, content: bytes, *, append: bool = False) -> None:
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab" if append else "wb") as file:
            file.write(content)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadFileError(f"{path} can't be written: {error.strerror}.") from error


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def _safe_stem(name: str) -> str:
    stem = "-".join(re.findall(r"\w+", re.sub(r"\.(?:png|jpe?g|webp)$", "", name, flags=re.I)))[:_LONGEST_STEM]
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem or "screenshot"


def _may_replace(path: Path) -> bool:
    from emulator.screenshots import media_type

    if path.is_symlink() or not path.is_file():
        return not os.path.lexists(path)
    # A hard link may lead to the open journal, and closing that would drop this process's locks on it.
    if path.stat().st_nlink > 1:
        return False
    with path.open("rb") as file:
        return media_type(file.read(16)) is not None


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

"""Keeps the results of slow work on disk, whole, for as long as the code and their inputs stay the same."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import torch

from models.runtime.manifest import checksum, digest
from models.runtime.sessions import SHIPPED_WEIGHTS

T = TypeVar("T")

PACKAGE = SHIPPED_WEIGHTS.parent


def kept(path: Path, make: Callable[[], T], *inputs: object) -> T:
    """What the file holds, if this code saved it for these inputs. Otherwise the value is made and saved."""
    key = digest(code_digest(), *inputs)
    if path.exists() and (saved := torch.load(path, mmap=True, weights_only=False)).get("key") == key:
        value: T = saved["value"]
        return value
    value = make()
    with written_whole(path) as unfinished:
        torch.save({"key": key, "value": value}, unfinished)
    return value


def last_kept(path: Path) -> Any:
    return torch.load(path)["value"]


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A path to write to, which then takes the place of `path`. So a cut leaves no half of a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_stem(f"{path.stem}.unfinished")
    yield unfinished
    unfinished.replace(path)


def checksums(folder: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: checksum(folder / name) for name in names}


def digest_of_files(folder: Path, *patterns: str) -> str:
    names = {path.relative_to(folder).as_posix() for pattern in patterns for path in folder.rglob(pattern)}
    return digest(checksums(folder, sorted(names)))


@cache
def code_digest() -> str:
    """Unlike a commit, it tells one uncommitted change from another, and stays when only a doc changes."""
    return digest_of_files(PACKAGE, "*.py", "*.txt")

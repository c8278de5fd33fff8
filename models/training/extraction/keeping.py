"""Keeps the result of slow work on disk for as long as its inputs stay the same."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import torch

T = TypeVar("T")


def key_of(inputs: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in inputs)).hexdigest()


def kept(path: Path, key: str, make: Callable[[], T]) -> T:
    """What the file holds, if it was saved under this key. Otherwise the value is made and saved."""
    if path.exists() and (saved := torch.load(path, mmap=True)).get("key") == key:
        value: T = saved["value"]
        return value
    value, unfinished = make(), path.with_suffix(".part")
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save({"key": key, "value": value}, unfinished)
    unfinished.replace(path)
    return value


def last_kept(path: Path) -> Any:
    return torch.load(path)["value"]

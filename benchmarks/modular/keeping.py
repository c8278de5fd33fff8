"""Keeps what is finished in files, so that a run which was cut off goes on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` only once the block has ended well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    yield partial
    partial.replace(path)


def kept(path: Path, shape: type[T], work: Callable[[], T]) -> T:
    """The result of `work`, which is done only if `path` does not hold it yet."""
    adapter = TypeAdapter(shape)
    if not path.exists():
        with written_whole(path) as partial:
            partial.write_bytes(adapter.dump_json(work()))
    return adapter.validate_json(path.read_bytes())

"""The tasks in PixelHelp TFRecords and in task files, one at a time, each with its screens."""

import codecs
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from models.records.errors import BadRecordError, at
from models.records.files import opened
from models.records.lines import rows
from models.records.pixelhelp import pixelhelp_task
from models.records.subtokens import SubtokenVocabulary
from models.records.tasks import ScreenRow, Task
from models.records.tfrecord import HEADER, is_header, payloads

_USUAL_SCREENS = ("screens.jsonl.gz", "screens.jsonl", "../screens/screens.jsonl.gz", "../screens/screens.jsonl")
_GIVE = "Give a PixelHelp TFRecord, or a task file of JSON lines in UTF-8."


@dataclass(slots=True)
class Sources:
    paths: Sequence[Path]
    screens: Path | None = None
    vocabulary: SubtokenVocabulary | None = None
    split: str | None = None
    """Tasks that name another split are left out."""
    _loaded: set[Path] = field(default_factory=set)
    # A database without a name is a temporary file, which keeps a large screens file out of memory.
    _store: sqlite3.Connection = field(default_factory=lambda: sqlite3.connect(""))

    def __post_init__(self) -> None:
        self._store.execute("CREATE TABLE screens (file TEXT, id TEXT, xml TEXT, PRIMARY KEY (file, id))")

    def close(self) -> None:
        self._store.close()

    def verify(self) -> int:
        """Read everything once, so that a fault shows before a phone is touched. Returns the number of tasks."""
        count = 0
        for place, task in self._located():
            with at(place):
                for action in task.actions:
                    task.screen_of(action)
            count += 1
        if not count:
            raise BadRecordError(f"No task is in the split {self.split!r}. Give another --split, or none.")
        return count

    def __iter__(self) -> Iterator[Task]:
        return (task for _, task in self._located())

    def _located(self) -> Iterator[tuple[str, Task]]:
        for path in self.paths:
            if path.exists() and not path.is_file():
                raise BadRecordError(f"{path} is a folder or a pipe. {_GIVE}")
            with opened(path) as stream:
                for place, task in self._read(path, stream):
                    if self.split is None or task.split in (self.split, None):
                        with at(place):
                            self._add_screens(task, path)
                        task.id = task.id or f"{path.name}, {place.partition(' at ')[0]}"
                        yield f"{path}: {place}", task

    def _read(self, path: Path, stream: IO[bytes]) -> Iterator[tuple[str, Task]]:
        start = stream.read(4096)
        stream.seek(0)
        first = start.removeprefix(codecs.BOM_UTF8).lstrip()[:1]
        if is_header(start[:HEADER]) or ".tfrecord" in path.name:
            for place, payload in payloads(stream):
                with at(place):
                    task = pixelhelp_task(payload, self.vocabulary)
                yield place, task
        elif first == b"{":
            yield from rows(stream, Task)
        elif not first:
            raise BadRecordError(f"The file is empty. {_GIVE}")
        else:
            raise BadRecordError(f"It starts with neither a TFRecord's header nor a JSON object. {_GIVE}")

    def _add_screens(self, task: Task, path: Path) -> None:
        for screen in [action.screen for action in task.actions if action.screen not in task.screens]:
            usual = (path.parent / name for name in _USUAL_SCREENS)
            file = self.screens or next(filter(Path.is_file, usual), None)
            if not file:
                raise BadRecordError(
                    f"Screen {screen} is not in the task, and there is no screens.jsonl[.gz] beside the file or in "
                    "../screens. Name the screens file with --screens."
                )
            self._load(file)
            query = "SELECT xml FROM screens WHERE file = ? AND id = ?"
            if not (found := self._store.execute(query, (file.absolute().as_uri(), screen)).fetchone()):
                raise BadRecordError(f"Screen {screen} is not in {file}. Name the file that has it with --screens.")
            task.screens[screen] = found[0]

    def _load(self, file: Path) -> None:
        if file not in self._loaded:
            name = file.absolute().as_uri()
            with opened(file) as stream, self._store:
                screens = ((name, row.id, row.xml) for _, row in rows(stream, ScreenRow))
                self._store.executemany("INSERT OR REPLACE INTO screens VALUES (?, ?, ?)", screens)
            self._loaded.add(file)

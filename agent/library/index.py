"""Keeps what was made of a library's files, so that a restart neither parses nor encodes them again."""

import hashlib
import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

INDEX_FILE = "library.sqlite"
_SCHEMA = "CREATE TABLE IF NOT EXISTS made (key BLOB PRIMARY KEY, content BLOB NOT NULL)"
_AT_ONCE, _SPARE = 200, 50_000


class Index:
    """It is only a cache. If it can't be read or written, everything is made anew."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._new: dict[bytes, bytes] = {}
        self._used: set[bytes] = set()

    def get(self, source: str, make: Callable[[], bytes]) -> bytes:
        """`source` must hold all that the content depends on."""
        self._used.add(key := hashlib.sha256(source.encode(errors="replace")).digest()[:16])
        with _dispensable():
            if row := self._db.execute("SELECT content FROM made WHERE key = ?", (key,)).fetchone():
                return bytes(row[0])
        content = self._new[key] = self._new.get(key) or make()
        if len(self._new) >= _AT_ONCE:
            self.write()
        return content

    def write(self) -> None:
        new, self._new = self._new, {}
        with _dispensable(), self._db:
            self._db.executemany("INSERT OR REPLACE INTO made VALUES (?, ?)", new.items())

    def prune(self) -> None:
        """Other libraries may share the data folder, so what is unused goes only once there is much of it."""
        with _dispensable(), self._db:
            unused = [
                row for row in self._db.execute("SELECT key FROM made ORDER BY rowid") if row[0] not in self._used
            ]
            self._db.executemany("DELETE FROM made WHERE key = ?", unused[:-_SPARE])


@contextmanager
def open_index(folder: Path) -> Iterator[Index]:
    try:
        (path := folder / INDEX_FILE).touch(mode=0o600)
        db = sqlite3.connect(path)
        db.execute(_SCHEMA)
    except (OSError, sqlite3.Error) as error:
        logging.getLogger("tapwise").warning("%s can't be used, so the library is encoded anew: %s", path, error)
        (db := sqlite3.connect(":memory:")).execute(_SCHEMA)
    with closing(db):
        yield (index := Index(db))
        index.write()


@contextmanager
def _dispensable() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        logging.getLogger("tapwise").debug("%s failed: %s", INDEX_FILE, error)

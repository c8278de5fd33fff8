"""Keeps what was made of a library's files, so that a restart neither parses nor encodes them again."""

import hashlib
import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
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

    def made(self, sources: Sequence[str], make: Callable[[list[int]], Iterable[bytes]]) -> list[bytes]:
        """The content for each source, which holds all that it depends on. `make` gets the places of the new."""
        keys = [hashlib.sha256(source.encode(errors="replace")).digest()[:16] for source in sources]
        self._used.update(keys)
        known = {key: content for key in keys if (content := self._new.get(key) or self._stored(key))}
        new = [place for place, key in enumerate(keys) if key not in known]
        self._new |= (fresh := {keys[place]: content for place, content in zip(new, make(new), strict=True)})
        if len(self._new) >= _AT_ONCE:
            self.write()
        return [known.get(key) or fresh[key] for key in keys]

    def _stored(self, key: bytes) -> bytes | None:
        with _dispensable():
            for (content,) in self._db.execute("SELECT content FROM made WHERE key = ?", (key,)).fetchall():
                return bytes(content)
        return None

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

"""Every run, with its screen-action pairs and events, in SQLite."""

import hashlib
import json
import sqlite3
import threading
import uuid
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path
from pydantic import ValidationError

from agent.codes import Cause, Reason
from agent.errors import JournalError, RunActiveError, UnknownRunError, UnknownScreenError
from agent.runs import search
from agent.runs.record import Event, Problem, Run, RunSummary, Status
from agent.speech import describe_reason

VERSION = 3
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS runs (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, key TEXT UNIQUE, created REAL NOT NULL, status TEXT NOT NULL,
    owner TEXT, summary TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS live_runs ON runs (owner) WHERE owner IS NOT NULL;
CREATE INDEX IF NOT EXISTS runs_by_status ON runs (status);
CREATE TABLE IF NOT EXISTS parts (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE, part TEXT NOT NULL, number INTEGER NOT NULL,
    body TEXT NOT NULL, PRIMARY KEY (run, part, number)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS screens (id TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS sightings (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE, screen TEXT NOT NULL, PRIMARY KEY (run, screen)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS sightings_by_screen ON sightings (screen);
CREATE TRIGGER IF NOT EXISTS forget_screen AFTER DELETE ON sightings
WHEN NOT EXISTS (SELECT 1 FROM sightings WHERE screen = old.screen)
BEGIN DELETE FROM screens WHERE id = old.screen; END;
CREATE TABLE IF NOT EXISTS secret_places (phone TEXT NOT NULL, place TEXT NOT NULL, UNIQUE (phone, place));
{search.TABLE};
PRAGMA user_version = {VERSION};
COMMIT;
"""
"""Each version has only added to the one before, so this also brings an older journal up to date."""
MOST_PLACES = 1000
_AT_A_TIME = 5_000
"""How many runs are searched or made searchable under one hold of the lock, for which a live run may be waiting."""
_PICTURE = ".jpg"
_LISTS = ("steps", "actions", "departures")
_SUMMARY = set(RunSummary.model_fields)
FLEET = "fleet"
"""The owner of a front service's open runs, which go on whichever process dies."""


class Entry:
    """Writes to one run, inside a transaction. Each part is a row, so a long run costs no more per step."""

    def __init__(self, db: sqlite3.Connection, run: Run) -> None:
        self._db, self._run = db, run

    def summary(self) -> None:
        run = self._run
        self._db.execute(
            "UPDATE runs SET status = ?, summary = ?, owner = iif(?, NULL, owner) WHERE id = ?",
            (run.status, run.model_dump_json(include=_SUMMARY), run.ended_at is not None, run.id),
        )

    def item(self, part: str, number: int) -> None:
        self._put(part, number, getattr(self._run, part)[number].model_dump_json())

    def drop_action(self, number: int) -> None:
        self._db.execute("DELETE FROM parts WHERE run = ? AND part = 'actions' AND number = ?", (self._run.id, number))

    def event(self, event: Event) -> None:
        self._put("events", event.id, event.model_dump_json())

    def screenshot(self, picture: bytes) -> str:
        picture_id = hashlib.sha256(picture).hexdigest()[:24]
        self.screen(picture_id + _PICTURE, picture)
        return picture_id

    def screen(self, screen_id: str, content: bytes) -> None:
        if not self._db.execute("SELECT 1 FROM screens WHERE id = ?", (screen_id,)).fetchone():
            self._db.execute("INSERT INTO screens VALUES (?, ?)", (screen_id, zlib.compress(content, 3)))
        self._db.execute("INSERT OR IGNORE INTO sightings VALUES (?, ?)", (self._run.id, screen_id))

    def rewrite_screens(self, rewrite: Callable[[str], str]) -> set[str]:
        """The ids of the run's hierarchies that changed, which they keep."""
        query = "SELECT id, content FROM screens JOIN sightings ON screen = id WHERE run = ? AND id NOT LIKE ?"
        changed = set()
        for screen_id, content in self._db.execute(query, (self._run.id, f"%{_PICTURE}")).fetchall():
            if (xml := rewrite(old := zlib.decompress(content).decode())) != old:
                changed.add(screen_id)
                self._db.execute(
                    "UPDATE screens SET content = ? WHERE id = ?", (zlib.compress(xml.encode()), screen_id)
                )
        return changed

    def drop_screenshot(self, picture_id: str) -> None:
        self._db.execute("DELETE FROM sightings WHERE run = ? AND screen = ?", (self._run.id, picture_id + _PICTURE))

    def whole(self) -> None:
        self.summary()
        self._put("rest", 0, self._run.model_dump_json(exclude={*_SUMMARY, *_LISTS}))
        surplus = "DELETE FROM parts WHERE run = ? AND part = 'steps' AND number >= ?"
        self._db.execute(surplus, (self._run.id, len(self._run.steps)))
        for part in _LISTS:
            for number in range(len(getattr(self._run, part))):
                self.item(part, number)
        self._db.execute(f"{search.NOTE} id = ?", (self._run.id,))

    def _put(self, part: str, number: int, body: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", (self._run.id, part, number, body))


class Journal:
    """Several processes may share one. Each holds a lock file for life, which tells its runs from a dead one's."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder = folder or user_data_path("tapwise")
        self._lock = threading.RLock()
        self._owner = uuid.uuid4().hex
        path = folder / "journal.sqlite"
        with self._reporting():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite gives its write-ahead log the permissions of this file.
            path.touch(mode=0o600)
            self._db = sqlite3.connect(path, timeout=10, check_same_thread=False, isolation_level=None)
            self._db.create_function("words_of", -1, search.words_of, deterministic=True)
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                raise JournalError(f"The journal in {folder} was written by a newer tapwise. Upgrade tapwise.")
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
                f"PRAGMA secure_delete = ON; {'' if version == VERSION else _SCHEMA}"
            )
            self._alive = self._life_of(self._owner)
            self._alive.acquire()
        self.recover()
        self._make_searchable()

    def close(self) -> None:
        with self._lock:
            self._db.close()
        self._bury(self._alive)

    def add(self, run: Run, key: str | None, owner: str | None = None) -> None:
        with self.writing(run) as entry:
            self._db.execute(
                "INSERT INTO runs (id, key, created, status, owner, summary) VALUES (?, ?, ?, '', ?, '')",
                (run.id, key, run.created_at.timestamp(), owner or self._owner),
            )
            entry.whole()

    @contextmanager
    def writing(self, run: Run, *, durable: bool = False) -> Iterator[Entry]:
        """Any commit outlives the process. A durable one outlives a power cut too, at the cost of a sync."""
        with self._lock, self._reporting():
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield Entry(self._db, run)

    def secret_places(self, phone: str) -> list[str]:
        """Where the phone has shown secrets, the latest last. They outlive the runs that saw them."""
        return [
            place for (place,) in self._query("SELECT place FROM secret_places WHERE phone = ? ORDER BY rowid", phone)
        ]

    def add_secret_places(self, rows: Collection[tuple[str, str]]) -> None:
        """Each row is a phone's name and a place. Only the latest of a phone are kept."""
        latest = "SELECT rowid FROM secret_places WHERE phone = ?1 ORDER BY rowid DESC LIMIT ?2"
        with self._lock, self._reporting(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.executemany("INSERT OR REPLACE INTO secret_places VALUES (?, ?)", rows)
            for phone in {phone for phone, _ in rows}:
                self._db.execute(
                    f"DELETE FROM secret_places WHERE phone = ?1 AND rowid NOT IN ({latest})", (phone, MOST_PLACES)
                )

    def scrub(self) -> None:
        """Empty the write-ahead log, which keeps old versions of rows that were rewritten or deleted."""
        self._query("PRAGMA wal_checkpoint(TRUNCATE)")

    def run(self, run_id: str) -> Run:
        with self._lock:
            found = self._query("SELECT summary FROM runs WHERE id = ?", run_id)
            parts = self._query(
                "SELECT part, body FROM parts WHERE run = ? AND part != 'events' ORDER BY 1, number", run_id
            )
        if not found:
            raise UnknownRunError("There is no run with that id. GET /runs lists them.")
        with self._reporting():
            fields = json.loads(found[0][0]) | {part: [] for part in _LISTS}
            for part, body in parts:
                if part == "rest":
                    fields |= json.loads(body)
                else:
                    fields[part].append(json.loads(body))
            return Run.model_validate(fields)

    def run_with_key(self, key: str) -> str | None:
        return next((run_id for (run_id,) in self._query("SELECT id FROM runs WHERE key = ?", key)), None)

    def fleet_runs(self) -> list[str]:
        return [run_id for (run_id,) in self._query("SELECT id FROM runs WHERE owner = ?", FLEET)]

    def relayed_runs(self) -> dict[str, int]:
        """How many events each run has that a worker keeps for a front service. Such a run's key is its id."""
        last = "SELECT ifnull(max(number), 0) FROM parts WHERE run = runs.id AND part = 'events'"
        query = f"SELECT id, ({last}) FROM runs WHERE key > '' AND key = id AND (owner IS NULL OR owner = ?)"
        return {run_id: int(count) for run_id, count in self._query(query, self._owner)}

    def runs(
        self, limit: int, before: str | None = None, status: Status | None = None, device: str = "", text: str = ""
    ) -> list[RunSummary]:
        """The newest first. `before` is the last run of the previous page. A run must have each word of the `text`."""
        sought = [("device = ?", device)] * bool(device) + [("instr(words, ?)", one) for one in search.terms_of(text)]
        given = [("status = ?", status)] * bool(status) + sought
        conditions = " AND ".join(["number >= ? AND number < ?", *(condition for condition, _ in given)])
        tables = "runs JOIN search USING (number)" if sought else "runs"
        query = f"SELECT summary FROM {tables} WHERE {conditions} ORDER BY number DESC LIMIT ?"
        rows: list[tuple[str, ...]] = []
        for low, high in self._stretches(before):
            rows += self._query(query, low, high, *(value for _, value in given), limit - len(rows))
            if len(rows) == limit:
                break
        with self._reporting():
            return [RunSummary.model_validate_json(summary) for (summary,) in rows]

    def events(self, run_id: str, after: int = 0) -> list[Event]:
        query = "SELECT body FROM parts WHERE run = ? AND part = 'events' AND number > ? ORDER BY number"
        with self._reporting():
            return [Event.model_validate_json(body) for (body,) in self._query(query, run_id, after)]

    def screen(self, screen_id: str) -> str:
        with self._reporting():
            return self._content(screen_id.partition(".")[0]).decode()

    def screenshot(self, picture_id: str) -> bytes:
        return self._content(picture_id + _PICTURE)

    def _content(self, screen_id: str) -> bytes:
        with self._lock, self._reporting():
            row = self._db.execute("SELECT content FROM screens WHERE id = ?", (screen_id,)).fetchone()
        if not row:
            raise UnknownScreenError("There is no screen with that id. Each action of a run names its screen.")
        with self._reporting():
            return zlib.decompress(row[0])

    def delete_ended(self, run_ids: Collection[str]) -> None:
        listed = "SELECT value FROM json_each(?)"
        self._query(f"DELETE FROM runs WHERE owner IS NULL AND id IN ({listed})", json.dumps(list(run_ids)))
        self.scrub()

    def delete(self, run_id: str) -> None:
        """Its screens go with it, unless another run saw them too."""
        if self.run(run_id).ended_at is None:
            raise RunActiveError("That run has not ended. Cancel it first.")
        self.delete_ended([run_id])

    def delete_older(self, moment: datetime) -> int:
        deleted = self._query("DELETE FROM runs WHERE owner IS NULL AND created < ? RETURNING id", moment.timestamp())
        self.scrub()
        return len(deleted)

    def recover(self) -> None:
        """Mark the runs of processes that have died as interrupted."""
        for (owner,) in self._query(
            "SELECT DISTINCT owner FROM runs WHERE owner IS NOT NULL AND owner NOT IN (?, ?)", self._owner, FLEET
        ):
            life = self._life_of(owner)
            try:
                life.acquire(blocking=False)
            except Timeout:
                continue
            message = describe_reason(Reason(Cause.INTERRUPTED))
            for (run_id,) in self._query("SELECT id FROM runs WHERE owner = ?", owner):
                run, problem = self.run(run_id), Problem(code=Cause.INTERRUPTED.code, message=message)
                last_signs = [event.at for event in self.events(run_id)] + [action.at for action in run.actions]
                self.end(run, "interrupted", problem, max(last_signs, default=run.created_at))
            self._bury(life)

    def end(self, run: Run, status: Status, problem: Problem, moment: datetime | None = None) -> None:
        """End a run that nobody is carrying out, now or as of an earlier `moment`."""
        problem.step = next((index for index, step in enumerate(run.steps) if step.status == "running"), None)
        run.end(status, problem)
        run.ended_at = moment or run.ended_at
        number = max((event.id for event in self.events(run.id)), default=0) + 1
        with self.writing(run) as entry:
            entry.whole()
            entry.event(Event(id=number, type="status", status=status, step=problem.step, message=problem.message))

    def _make_searchable(self) -> None:
        """For the runs that an older tapwise wrote. One that is live may yet have to mask its text anew."""
        missing = "owner IS NULL AND number NOT IN (SELECT number FROM search)"
        numbers = [number for (number,) in self._query(f"SELECT number FROM runs WHERE {missing}")]
        for start in range(0, len(numbers), _AT_A_TIME):
            listed = json.dumps(numbers[start : start + _AT_A_TIME])
            self._query(f"{search.NOTE} number IN (SELECT value FROM json_each(?))", listed)

    def _stretches(self, before: str | None) -> Iterator[tuple[int, int]]:
        """Of the runs' numbers, the newest first."""
        end = "iif(?1 > '', (SELECT number FROM runs WHERE id = ?1), (SELECT max(number) + 1 FROM runs))"
        ((first, last),) = self._query(f"SELECT (SELECT min(number) FROM runs), {end}", before)
        return ((high - _AT_A_TIME, high) for high in range(int(last or 0), int(first or 0), -_AT_A_TIME))

    def _life_of(self, owner: str) -> FileLock:
        return FileLock(self.folder / f"{owner}.alive", mode=0o600, thread_local=False)

    @staticmethod
    def _bury(life: FileLock) -> None:
        life.release()
        Path(life.lock_file).unlink(missing_ok=True)

    def _query(self, query: str, *values: object) -> list[tuple[str, ...]]:
        with self._lock, self._reporting():
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise JournalError(
                f"The journal in {self.folder} can't be used: {error}. Free some space, or give another --data folder."
            ) from error
        except (zlib.error, json.JSONDecodeError, ValidationError, UnicodeDecodeError):
            # Their own messages quote the row.
            raise JournalError(
                f"The journal in {self.folder} is damaged: a stored item can't be read. "
                "Restore it from a backup, or give another --data folder."
            ) from None

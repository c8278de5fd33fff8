"""The front service's journal: a copy of what the workers wrote, which outlives them."""

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from agent.codes import Cause
from agent.errors import FleetError
from agent.fleet.messages import News
from agent.runs.journal import FLEET, Journal
from agent.runs.record import Problem, Run, Status

WORKER_LOST = Cause.WORKER_LOST.code


@dataclass(slots=True)
class OpenRun:
    record: Run
    seen: int = 0
    """The id of the last event that was copied."""
    queue: str = ""
    """Its task queue. After a restart, Temporal is asked for that."""
    listeners: set[Callable[[], object]] = field(default_factory=set)


class RunMirror(Journal):
    """Its runs are written from one thread."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._sole_use = FileLock(folder / "front.lock", mode=0o600, thread_local=False)
        try:
            self._sole_use.acquire(blocking=False)
        except Timeout as error:
            self.close()
            raise FleetError(f"Another front service uses {folder}. Give this one its own --data.") from error
        mark = folder / "mark"
        with self._reporting():
            if not mark.exists():
                mark.write_text(secrets.token_hex(4))
            self._mark = mark.read_text()
        self.open = {one: OpenRun(self.run(one), self._last_event(one)) for one in self.fleet_runs()}

    def new_id(self) -> str:
        """It ends in this mirror's mark, which tells a run that was deleted here from another front service's."""
        return secrets.token_hex(8) + self._mark

    def issued(self, run_id: str) -> bool:
        return run_id.endswith(self._mark)

    def admit(self, run: Run, key: str | None, queue: str) -> None:
        self.add(run, key, owner=FLEET)
        self.open[run.id] = OpenRun(run, queue=queue)

    def is_outdated(self, news: News) -> bool:
        """Whether the run has found part of its text to be a secret, and has masked that in all it wrote before."""
        run = self.open.get(news.id)
        return bool(run and news.record and _plan(news.record) != _plan(run.record))

    def copy(self, news: News) -> None:
        """News that has been overtaken by other news is dropped."""
        run, seen = self.open.get(news.id), news.last
        if not run or seen < run.seen or (seen == run.seen and not news.record):
            return
        if news.record:
            news.record.fingerprint = run.record.fingerprint
        self._write(news.record or run.record, news, anew=not news.after and self.is_outdated(news))
        run.record, run.seen = news.record or run.record, seen
        self._notify(run)

    def complete(self, news: News) -> None:
        """A lost worker is back with all of a run. That stays `interrupted`, but gets every action that was sent."""
        assert news.record
        lost = self.run(news.id)
        kept = {name: getattr(lost, name) for name in ("status", "error", "ended_at", "fingerprint")}
        record = news.record.model_copy(update=kept)
        # The last of the events that were told here, the loss, keeps its place.
        told = self._last_event(news.id)
        self._write(record, news, anew=True, before=told)

    def give_up(self, run_id: str, status: Status, code: str, message: str) -> None:
        """End a run that has no worker to end it. Its events tell how far it had come."""
        if not (run := self.open.get(run_id)):
            return
        record, events = run.record.model_copy(deep=True), self.events(run_id)
        told = [event.action for event in events if event.type == "action" and event.action]
        record.actions = max(told, record.actions, key=len)
        for event in events:
            if event.step is not None and event.step_status:
                record.steps[event.step].status = event.step_status
        self.end(record, status, Problem(code=code, message=message))
        run.record = record
        self._notify(run)

    def _write(self, record: Run, news: News, *, anew: bool, before: float = math.inf) -> None:
        """`anew` overwrites what was copied before. Only the events whose ids are below `before` are written."""
        with self.writing(record, durable=record.ended_at is not None) as entry:
            if anew:
                self._db.execute("DELETE FROM sightings WHERE run = ?", (record.id,))
                self._db.executemany("DELETE FROM screens WHERE id = ?", zip(news.screens))
            for screen_id, xml in news.screens.items():
                entry.screen(screen_id, xml.encode())
            for picture in news.pictures:
                entry.screenshot(picture)
            for event in news.events:
                if event.id < before:
                    entry.event(event)
            if news.record:
                # An action that was intended may have been taken back since.
                entry.drop_action(len(record.actions))
                entry.whole()
        if anew:
            self.scrub()

    def _last_event(self, run_id: str) -> int:
        return max((event.id for event in self.events(run_id)), default=0)

    def _notify(self, run: OpenRun) -> None:
        if run.record.ended_at:
            del self.open[run.record.id]
        for listener in list(run.listeners):
            listener()


def _plan(run: Run) -> list[object]:
    return [run.instruction, run.remasked, *(step.to_step() for step in run.steps)]

"""What a worker answers when it is called. Its journal keeps each run until the front service has taken it over."""

import math
import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from cachetools import TTLCache

from agent.errors import JournalError, UnknownScreenError
from agent.fleet.messages import News, Stock, Verdict
from agent.runs.service import Service

T = TypeVar("T")

_VERDICT_LIFE = 3600.0
"""Seconds for which a verdict waits for a check that may have been killed."""


class Outbox:
    def __init__(self, service: Service, labels: Mapping[str, str], offline: Collection[str]) -> None:
        self._service, self._labels, self._offline = service, dict(labels), offline
        self._verdicts: TTLCache[str, Verdict] = TTLCache(math.inf, _VERDICT_LIFE)
        """By dispatch. They quote the screen, so they don't go through Temporal."""
        self._lock = threading.Lock()
        self.calls: dict[str, Callable[..., Any]] = {
            "stock": self._stock,
            "news": self._news,
            "forget": service.forget_relayed,
            "answer": service.answer,
            "cancel": service.cancel,
            "look": service.look,
            "apps": lambda device: list(service.apps(device)),
            "verdict": self._verdict,
            "forget verdict": self._forget_verdict,
        }

    def keep(self, dispatch_id: str, verdict: Verdict) -> None:
        """Until the check says that it has it, since a reply can be lost."""
        with self._lock:
            self._verdicts[dispatch_id] = verdict

    def holds_any(self) -> bool:
        stock = self._stock()
        return bool(stock.runs or stock.verdicts)

    def _verdict(self, dispatch_id: str) -> Verdict | None:
        with self._lock:
            return self._verdicts.get(dispatch_id)

    def _forget_verdict(self, dispatch_id: str) -> None:
        with self._lock:
            self._verdicts.pop(dispatch_id, None)

    def _stock(self) -> Stock:
        devices = [one.model_copy(update={"labels": self._labels, "demo": False}) for one in self._service.devices()]
        with self._lock:
            verdicts = set(self._verdicts)
        runs = self._service.relayed_runs()
        return Stock(devices=devices, labels=self._labels, offline=set(self._offline), runs=runs, verdicts=verdicts)

    def _news(self, seen: Mapping[str, int], whole: bool) -> list[News]:
        return [self._news_of(run_id, after, whole=whole) for run_id, after in seen.items()]

    def _news_of(self, run_id: str, after: int, *, whole: bool) -> News:
        """The record comes along only with a new status or a late secret, so a long run costs no more per step."""
        service, record = self._service, None
        while True:
            events = service.events(run_id, after)
            if whole or service.was_remasked(run_id) or any(event.type in ("status", "question") for event in events):
                record = service.run(run_id)
            # Read again if the run went on meanwhile, as the record must be the one that the last event left.
            if not record or not service.events(run_id, events[-1].id if events else after):
                break
        actions = [event.action for event in events if event.action] + (record.actions[-1:] if record else [])
        stops = [*(event.question for event in events), record]
        pictures = [one.screenshot for one in (*actions, record and record.error) if one]
        screens = {stop.screen for stop in stops if stop} | {one for act in actions for one in (act.screen, act.after)}
        return News(
            id=run_id,
            after=after,
            events=events,
            record=record,
            screens=_readable(service.journal.screen, screens),
            pictures=list(_readable(service.journal.screenshot, pictures).values()),
        )


def _readable(read: Callable[[str], T], ids: Iterable[str | None]) -> dict[str, T]:
    """A screen that the journal has lost must not keep back how the run ended."""
    found = {}
    for one in filter(None, ids):
        with suppress(JournalError, UnknownScreenError):
            found[one] = read(one)
    return found

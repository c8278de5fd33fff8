"""What a worker answers when it is called. Its journal keeps each run until the front service has taken it over."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from agent.fleet.messages import News, Stock, Verdict
from agent.runs.service import Service


class Outbox:
    def __init__(self, service: Service, labels: Mapping[str, str], offline: Collection[str]) -> None:
        self._service, self._labels, self._offline = service, dict(labels), offline
        self.verdicts: dict[str, Verdict] = {}
        """By dispatch. They quote the screen, so they don't go through Temporal."""
        self.calls: dict[str, Callable[..., Any]] = {
            "stock": self._stock,
            "news": self._news,
            "forget": service.journal.delete_ended,
            "answer": service.answer,
            "cancel": service.cancel,
            "verdict": lambda dispatch_id: self.verdicts.pop(dispatch_id, None),
        }

    def _stock(self) -> Stock:
        devices = [one.model_copy(update={"labels": self._labels}) for one in self._service.devices()]
        runs, verdicts = self._service.journal.relayed_runs(), set(self.verdicts)
        return Stock(devices=devices, labels=self._labels, offline=set(self._offline), runs=runs, verdicts=verdicts)

    def _news(self, seen: Mapping[str, int], whole: bool) -> list[News]:
        return [self._news_of(run_id, after, whole=whole) for run_id, after in seen.items()]

    def _news_of(self, run_id: str, after: int, *, whole: bool) -> News:
        """The record comes along only when its status has changed, so that a long run costs no more per step."""
        service, record = self._service, None
        while True:
            events = service.events(run_id, after)
            if whole or any(event.type in ("status", "question") for event in events):
                record = service.run(run_id)
            # Read again if the run went on meanwhile, as the record must be the one that the last event left.
            if not record or not service.events(run_id, after + len(events)):
                break
        actions = [event.action for event in events if event.action] + (record.actions[-1:] if record else [])
        stops = [*(event.question for event in events), record.error if record else None]
        screens = {stop.screen for stop in stops if stop} | {one for act in actions for one in (act.screen, act.after)}
        return News(
            id=run_id,
            after=after,
            events=events,
            record=record,
            screens={screen: service.journal.screen(screen) for screen in screens if screen},
            pictures=[service.journal.screenshot(action.screenshot) for action in actions if action.screenshot],
        )

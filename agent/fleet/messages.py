"""What the hosts of a fleet tell each other, always encrypted."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from pydantic import BaseModel, ConfigDict

from agent.articles.procedures import Procedure
from agent.articles.results import Checked
from agent.articles.terms import Wanted
from agent.runs.record import DeviceState, Event, Run, RunSummary
from agent.runs.request import Request

MAX_LABELS = 5
"""A worker polls a queue for each combination of its labels."""

Route = tuple[str | None, tuple[tuple[str, str], ...]]
"""Who may take a dispatch: one device with all the labels of its worker, or any device that has these labels."""


def route(device: str | None, labels: Mapping[str, str]) -> Route:
    return device, tuple(sorted(labels.items()))


def shared_routes(labels: Mapping[str, str]) -> Iterator[Route]:
    for count in range(len(labels) + 1):
        yield from (route(None, dict(some)) for some in combinations(labels.items(), count))


class Trial(BaseModel):
    """One procedure of a `tapwise check`."""

    check: str
    procedure: Procedure
    setup: Request | None
    wanted: Wanted = Wanted()


class Assignment(BaseModel):
    """A run, or a trial with a request that holds only settings."""

    accepted: RunSummary
    request: Request
    trial: Trial | None = None


class Stock(BaseModel):
    """What a worker has now."""

    devices: list[DeviceState]
    labels: dict[str, str]
    offline: set[str]
    runs: dict[str, int]
    """The id of the last event of each run that a front service has yet to take over."""
    verdicts: set[str]
    """The dispatches of trials whose verdicts have yet to be fetched."""


class News(BaseModel):
    """What a run has done since some event."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    id: str
    after: int
    events: list[Event]
    record: Run | None
    screens: dict[str, str]
    pictures: list[bytes]

    @property
    def last(self) -> int:
        """The id of its last event. Ids have a gap where the worker's journal failed."""
        return self.events[-1].id if self.events else self.after


class Verdict(BaseModel):
    """How a trial went."""

    result: Checked
    unused_inputs: set[str]

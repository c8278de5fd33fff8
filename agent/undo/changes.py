"""What an undo is to put back, and the way to each thing, as plain data."""

from dataclasses import dataclass, field, replace
from typing import Literal

from models.screen.identity import Page


@dataclass(frozen=True, slots=True)
class Spot:
    """An object, by what stays the same from one visit to the next."""

    label: str
    context: str = ""
    """What tells it from its namesakes, as a text would say it: "under SIM 2"."""
    pictured: bool = False
    """Its label is the name of its picture."""


@dataclass(frozen=True, slots=True)
class Hop:
    """An action that led on from a page. A `barred` one may have changed something, so it is never made again."""

    page: Page
    kind: Literal["tap", "unfold", "drop-down", "search", "enter", "result", "barred"]
    spot: Spot
    query: str = ""
    shows: tuple[str, ...] = field(default=(), compare=False)
    """The value that its row or drop-down showed."""


@dataclass(frozen=True, slots=True)
class Way:
    app: str
    """The app at whose main page it starts. Without one, it starts wherever the first hop was made."""
    hops: tuple[Hop, ...]
    page: Page
    """Where it ends."""

    @property
    def pages(self) -> list[Page]:
        return [*(hop.page for hop in self.hops), self.page]

    def but_last(self) -> "Way":
        return replace(self, hops=self.hops[:-1], page=self.hops[-1].page)


@dataclass(frozen=True, slots=True)
class Change:
    way: Way
    kind: Literal["on", "off", "tap"]
    """What puts it back. A `tap` chooses the earlier option."""
    spot: Spot
    save: str = ""
    """The button that kept it, if it needed one."""


@dataclass(frozen=True, slots=True)
class Lasting:
    """Something that a step did, and that can't be put back."""

    step: int
    label: str
    message: str


@dataclass(frozen=True, slots=True)
class Undo:
    run: str
    changes: tuple[Change, ...]
    """The latest first."""
    lasting: tuple[Lasting, ...]

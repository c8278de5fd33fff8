"""The tasks that are timed: each turns on one switch of Settings, from the home screen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from agent.finding.apps import SETTINGS_PACKAGE
from benchmarks.speed.script import Hop
from emulator.virtual import VirtualPhone
from emulator.virtual.apps.settings import SETTINGS
from emulator.virtual.pages import App, Page, Row, Switch
from models.training.rows import read_rows
from models.wording import wording

_TITLE = "android:id/title"


@dataclass(frozen=True, slots=True)
class Task:
    hops: tuple[Hop, ...]
    """The rows to tap. The last is the switch."""
    key: str | None
    """The switch's state. None if the last row does not exist."""

    @property
    def text(self) -> str:
        *rows, switch = (hop.label for hop in self.hops)
        return " ".join(["Open Settings.", *(f'Tap "{row}".' for row in rows), f'Turn on "{switch}".'])

    @property
    def scrolls(self) -> bool:
        return any(hop.scrolls for hop in self.hops)

    def missing(self) -> "Task":
        return Task((*self.hops[:-1], replace(self.hops[-1], label="Quantum teleporter")), None)


def settings(data: Path | None) -> App:
    """With the data folder, a real Settings app's tree of pages. Without it, the demo phone's."""
    if not data:
        return SETTINGS
    pages = {page["id"]: page for page in read_rows(data, "android/settings", "dev")}

    def built(name: str, above: frozenset[str]) -> Page:
        page, items = pages[name], list[Row | Switch]()
        for row in {row["title"]: row for row in page["rows"] if _is_plain(row["title"], 45)}.values():
            summary = row["summary"][:60] if _is_plain(row["summary"], 999) else ""
            if row["kind"] in ("switch", "checkbox"):
                items.append(Switch(row["title"], key=f"{name} {row['title']}"))
            elif row["kind"] != "note":
                leads_on = row["opens"] in pages.keys() - above
                inner = built(row["opens"], above | {name}) if leads_on else Page(row["title"])
                items.append(Row(row["title"], summary, tap=inner))
        return Page(page["page"] if _is_plain(page["page"], 45) else (page["parent_path"] or ["Settings"])[-1], items)

    top = next(name for name, page in pages.items() if page["parent_path"] == [])
    return App(SETTINGS_PACKAGE, "Settings", built(top, frozenset({top})))


def tasks(app: App) -> list[Task]:
    """For each switch at most two pages down. No label on the way has a namesake, which would confuse a script."""
    assert isinstance(app.main, Page)
    return list(_tasks(app, app.main, ()))


def _tasks(app: App, page: Page, before: Sequence[Hop]) -> Iterator[Task]:
    phone = VirtualPhone([replace(app, main=page)], start=app.package)
    shown = [view for view in phone.windows()[0].root.walk() if view.id == _TITLE]
    whole = [view.text for view in shown if view.bounds.height == shown[0].bounds.height]
    items = [item for item in page.items if isinstance(item, Row | Switch)]
    uses = Counter(wording(item.label).key for item in items)
    uses.update(wording(hop.label).key for hop in before)
    for item in items:
        if uses[wording(item.label).key] > 1 or len(before) > 2:
            continue
        hops = (*before, Hop(item.label, item.label not in whole, whole[0]))
        if isinstance(item, Switch) and not (item.tap or item.opens or item.on):
            yield Task(hops, item.slot)
        elif isinstance(item, Row) and isinstance(item.tap, Page) and item.tap.kind == "page":
            yield from _tasks(app, item.tap, hops)


def _is_plain(words: str | None, longest: int) -> bool:
    return words is not None and 0 < len(words) < longest and "{" not in words

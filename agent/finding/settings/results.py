"""The results that Settings' search shows, each with the place that it gives for its setting."""

import re
from dataclasses import dataclass

from emulator.screen import Screen
from models.english.settings_search import ALL_RESULTS, RECENT_SEARCHES
from models.languages.labels import says_on
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, is_heading
from models.wording import fold, wording

_CRUMB_BREAK = re.compile(r"\s*[>›»→<]\s*")


@dataclass(frozen=True, slots=True)
class Hit:
    label: str
    place: tuple[str, ...] = ()
    """The pages on the way to it, as far as the result names them."""
    number: int = 1
    """Among the results of this label that name no place, and so may be different settings."""

    @property
    def where(self) -> str:
        return " > ".join(self.place)

    def leads_to(self, other: "Hit") -> bool:
        """Whether the other is this very result, or lies on the page that this one opens."""
        own, its = ([wording(name).key for name in (*hit.place, hit.label)] for hit in (self, other))
        return own in (its, its[:-1])


def search_field(screen: Screen) -> ScreenObject | None:
    return next((thing for thing in app_objects(screen) if thing.role == "field"), None)


def hits_on(screen: Screen) -> dict[Hit, ScreenObject]:
    """In the order shown. The field, which echoes the query, and the buttons beside it are none."""
    field, heading = search_field(screen), ""
    hits: dict[Hit, ScreenObject] = {}
    for thing in app_objects(screen):
        if thing.source != "text" or (field and _is_in_bar(thing, field)):
            continue
        if thing.listed and is_heading(thing):
            heading = "" if ALL_RESULTS.fullmatch(fold(thing.label)) else thing.label
        elif thing.touchable and thing.role != "field" and not RECENT_SEARCHES.fullmatch(fold(heading)):
            place = _place(thing, heading)
            twins = [] if place else [hit for hit in hits if (hit.label, hit.place) == (thing.label, ())]
            hits.setdefault(Hit(thing.label, place, len(twins) + 1), thing)
    return hits


def _is_in_bar(thing: ScreenObject, field: ScreenObject) -> bool:
    """The field may be below the list."""
    middle = thing.bounds.centre.y
    return middle <= field.bounds.bottom and (middle >= field.bounds.top or not thing.listed)


def _place(thing: ScreenObject, heading: str) -> tuple[str, ...]:
    """Its breadcrumb, which comes after any summary. Samsung names the first page in a heading above."""
    lines = [line for line in thing.details if says_on(line) is None and not line.endswith(".")]
    crumb = next((line for line in lines if _CRUMB_BREAK.search(line)), lines[-1] if lines else "")
    names = [name for name in _CRUMB_BREAK.split(crumb) if name]
    if heading and fold(heading) not in map(fold, names or [thing.label]):
        names.insert(0, heading)
    return tuple(names[1:] if names and fold(names[0]) == "settings" else names)

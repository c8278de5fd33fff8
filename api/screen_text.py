"""A screen as lines of text, in which no label can pose as another line."""

import json
from collections.abc import Iterator

from agent.runs.outline import Outline, ShownObject


def screen_lines(outline: Outline) -> Iterator[str]:
    if not outline.app and not outline.objects:
        yield outline.summary
        return
    page = "a dialog" if outline.dialog else f"page {_literal(outline.page)}" if outline.page else "a page"
    yield f"App {_literal(outline.app)}, {page}{', which scrolls' * outline.scrolls}:"
    yield from map(object_line, outline.objects)
    if outline.more:
        yield f"and {outline.more} more"


def object_line(thing: ShownObject) -> str:
    states = {
        "on" if thing.on else "off": thing.on is not None,
        f"holds {_literal(thing.value or '')}": thing.value,
        "selected": thing.selected,
        "disabled": not thing.enabled,
        "covered": thing.covered,
    }
    details = [f"({', '.join(map(_literal, thing.details))})"] * bool(thing.details)
    return " ".join([thing.role, _literal(thing.label), *details, *(state for state in states if states[state])])


def _literal(text: str) -> str:
    """As a JSON string, so that a label can't pose as another line of the list."""
    return json.dumps(text, ensure_ascii=False)

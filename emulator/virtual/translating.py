"""Shows the demo apps and the system's windows in German or Japanese. The record and the state stay in English."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from emulator.virtual.traits import Language
from emulator.virtual.views import View, Window

_GAP = "{}"


@cache
def _table(language: Language) -> dict[str, str]:
    lines = Path(__file__).with_name("translations.txt").read_text(encoding="utf-8").splitlines()
    languages, *rows = (line.split(" | ") for line in lines if not line.startswith("#"))
    return {row[0]: row[languages.index(language)] for row in rows}


@lru_cache(maxsize=2048)
def translated(text: str, language: Language) -> str:
    """What the table lacks, such as a contact's name, stays as it is."""
    if language == "en":
        return text
    table = _table(language)
    if text in table:
        return table[text]
    for english, theirs in table.items():
        if _GAP in english and (filled := re.fullmatch(r"(\S+)".join(map(re.escape, english.split(_GAP))), text)):
            return theirs.replace(_GAP, table.get(filled[1], filled[1]))
    if " > " in text:
        return " > ".join(translated(page, language) for page in text.split(" > "))
    parts = text.split(", ")
    if table.keys().isdisjoint(parts):
        return text
    return ("、" if language == "ja" else ", ").join(table.get(part, part) for part in parts)


@lru_cache(maxsize=16)
def in_language(window: Window, language: Language) -> Window:
    return window if language == "en" else replace(window, root=_view(window.root, language))


def _view(view: View, language: Language) -> View:
    typed = view.field is not None and view.text != view.hint
    return replace(
        view,
        text=view.text if typed else translated(view.text, language),
        description=translated(view.description, language),
        hint=translated(view.hint, language),
        children=[_view(child, language) for child in view.children],
    )

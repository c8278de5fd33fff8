"""Labelled texts by section and source, starting from those in `written/`, whose README names the sections."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from models.risk import LANGUAGES
from models.wording import fold

_WRITTEN = Path(__file__).with_name("written")
_KEPT_ASIDE = 16
"""One text in so many is for `dev`."""
_SPLIT_SECTIONS = ("tap ", "says ")
"""The others are small and closed, so both splits have all of them."""

Entry = dict[str, str]
"""One text by language."""


@dataclass(frozen=True, slots=True)
class Corpus:
    sections: dict[str, dict[str, list[Entry]]]
    """By section, then by source."""

    def add(self, section: str, source: str, entry: Entry) -> None:
        self.sections.setdefault(section, {}).setdefault(source, []).append(entry)

    def entries(self, *prefixes: str) -> Iterator[Entry]:
        for section, sources in self.sections.items():
            if section.startswith(prefixes):
                for entries in sources.values():
                    yield from entries

    def texts(self, *prefixes: str) -> set[str]:
        return {key(text) for entry in self.entries(*prefixes) for text in entry.values()}


def key(text: str) -> str:
    return fold(text).strip(" .!…:")


def split_of(text: str) -> str:
    return "train" if zlib.crc32(key(text).encode()) % _KEPT_ASIDE else "dev"


def read_lines(name: str) -> dict[str, list[list[str]]]:
    sections, section = defaultdict(list), ""
    for line in (_WRITTEN / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("# "):
            section = line[2:]
        elif line:
            sections[section].append(line.split(" | "))
    return sections


def written(split: str | None) -> Corpus:
    """With no split, all of it."""
    corpus = Corpus({})
    for section, source, entry in _written():
        if not split or not section.startswith(_SPLIT_SECTIONS) or _written_split(entry["en"]) == split:
            corpus.add(section, source, entry)
    return corpus


def _written_split(english: str) -> str:
    """A single word is often the only example of its verb."""
    return split_of(english) if " " in english else "train"


def _written() -> Iterator[tuple[str, str, Entry]]:
    for name in ("labels", "switches", "messages", "things"):
        for section, lines in read_lines(name).items():
            yield from ((section, "written", {"en": text}) for line in lines for text in line)
    for section, lines in read_lines("translated").items():
        yield from ((section, "translated", dict(zip(LANGUAGES, line, strict=True))) for line in lines)

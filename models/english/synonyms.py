"""Groups of names that mean the same on Android, such as "three dots" and "More options"."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from models.wording import wording

_LONGEST_NAME = 4


@dataclass(frozen=True, slots=True)
class Synonyms:
    section: str
    """`icons`, `names` or `verbs`."""
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Senses:
    """Sets of groups, as bit masks."""

    whole: int
    """Those that list the whole text."""
    part: int
    """Those that list some run of its words."""
    verbs: int
    """The same, among the groups of verbs. The other two leave those out."""


@cache
def groups() -> tuple[Synonyms, ...]:
    found, section = [], ""
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif not line.startswith("#"):
            found.append(Synonyms(section, tuple(line.split(" | "))))
    return tuple(found)


@cache
def section_mask(section: str) -> int:
    return sum((group.section == section) << number for number, group in enumerate(groups()))


@cache
def _index() -> dict[str, int]:
    index: dict[str, int] = {}
    for number, group in enumerate(groups()):
        for name in group.names:
            key = "".join(wording(name).stems)
            index[key] = index.get(key, 0) | 1 << number
    return index


@lru_cache(maxsize=8192)
def senses(stems: tuple[str, ...]) -> Senses:
    index, part = _index(), 0
    for start in range(min(len(stems), 8)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(stems)) + 1):
            run = "".join(stems[start:end])
            part |= index.get(run, 0) if len(run) > 2 else 0
    whole = index.get("".join(stems), 0)
    uncounted = [stem for stem in stems if not stem.isdigit()]
    if len(uncounted) > 1:
        # "See all 24 apps".
        whole |= index.get("".join(uncounted), 0)
    verbs = section_mask("verbs")
    return Senses(whole & ~verbs, (part | whole) & ~verbs, (part | whole) & verbs)

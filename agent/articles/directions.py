"""The comments that tell tapwise where a procedure starts, which Android versions it is for, and its tags."""

import re
from dataclasses import dataclass, replace

from agent.articles.tags import tags_in
from agent.errors import BadFileError
from models.english.documents import NAVIGATES

_FOR_US = re.compile(r"\s*tapwise\b:?", re.I)
_ENTRY = re.compile(r"""[\s;,]*(?P<name>\w+)\s*[:=]\s*(?:"(?P<quoted>[^"]*)"|(?P<bare>[^;\n]*))""")
_RANGE = re.compile(r"(?P<low>\d{1,3})(?:\.\d)?\s*(?:(?P<open>\+)|[-–]\s*(?P<high>\d{1,3})(?:\.\d)?)?")
_EXAMPLE = "Write it as <!-- tapwise start: Settings > Display; android: 12-14; tags: smoke -->."


@dataclass(frozen=True, slots=True)
class Start:
    """A sentence that leads from the home screen to the starting page."""

    text: str
    line: int


@dataclass(frozen=True, slots=True)
class Directions:
    start: Start | None = None
    android: str | None = None
    """Versions and ranges, as in "9, 12-14, 16+"."""
    tags: frozenset[str] = frozenset()

    def over(self, outer: "Directions") -> "Directions":
        return Directions(self.start or outer.start, self.android or outer.android, self.tags | outer.tags)


def directions_in(comment: str, line: int) -> Directions | None:
    """None for a comment that is not meant for tapwise. A mistyped one is an error, lest it be ignored unseen."""
    if not (opening := _FOR_US.match(comment)):
        return None
    directions, rest = Directions(), comment[opening.end() :]
    while entry := _ENTRY.match(rest):
        name, value = entry["name"].casefold(), " ".join((entry["quoted"] or entry["bare"] or "").split())
        if name == "start" and value:
            sentence = (value if NAVIGATES.match(value.partition(">")[0]) else f"Open {value}").rstrip(".") + "."
            directions = replace(directions, start=Start(sentence, line))
        elif name == "android" and all(_RANGE.fullmatch(part.strip()) for part in value.split(",")):
            directions = replace(directions, android=value)
        elif name == "tags" and (tags := tags_in(value)):
            directions = replace(directions, tags=directions.tags | tags)
        else:
            break
        rest = rest[entry.end() :]
    if rest.strip("; \t\n") or directions == Directions():
        raise BadFileError(f"line {line}: This comment for tapwise can't be read. {_EXAMPLE}")
    return directions


def covers(versions: str, version: int) -> bool:
    return any(
        int(part["low"]) <= version and (part["open"] or version <= int(part["high"] or part["low"]))
        for part in _RANGE.finditer(versions)
    )

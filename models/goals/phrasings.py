"""A goal, or one way to ask for a how-to, reduced to what is compared."""

import re
from functools import lru_cache
from typing import NamedTuple

from models.english.goals import FILLERS, LABEL
from models.goals.direction import Direction, direction_of
from models.goals.values import as_said, without_values
from models.wording import fold, wording

_MOST_LABELS, _MOST_READ = 12, 300
_MARKER = re.compile(r"\b\d+\. ")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|e)$")


class Phrasing(NamedTuple):
    """Plain data, so that it can be stored."""

    key: str
    """Equal for those that surely mean the same, as "disable NFC" and "switch the NFC off" do."""
    passages: list[str]
    """What the encoder reads: the phrasing before the how-to's labels, and a title also before the how-to's text."""
    words: str
    labels: str
    direction: Direction


def phrasing_of(text: str, directions: str = "", *, is_title: bool = False) -> Phrasing:
    """`directions` are the how-to's. A goal has none."""
    said = without_values(as_said(text))
    labels = ", ".join(list(dict.fromkeys(LABEL.findall(directions)))[-_MOST_LABELS:]).casefold()
    passages = [f"{said}. {labels}" if labels else said]
    passages += [f"{said}. {fold(_MARKER.sub('', directions))[:_MOST_READ]}"] * is_title
    words, direction = " ".join(telling_words(said)), direction_of(said)
    key = f"{words} {direction}" if words and any(direction) else wording(said).key
    return Phrasing(key, passages, words, " ".join(telling_words(labels)), direction)


@lru_cache(maxsize=2048)
def telling_words(text: str) -> tuple[str, ...]:
    """In order, each once and without its ending. A time is none."""
    stems = (stem for stem in wording(text).stems if stem not in FILLERS and ":" not in stem)
    return tuple(dict.fromkeys(_ENDING.sub("", stem) for stem in stems))

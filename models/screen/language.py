"""Whether a screen is in another language, and laid out from right to left. A dump says neither, so its words tell."""

import re
from collections.abc import Iterable
from functools import lru_cache

from emulator.screen import Node, Screen
from models.english.guards.ordinary import is_ordinary
from models.languages import signs
from models.languages.labels import stock_meanings
from models.screen.windows import once_per_screen, windows_of
from models.wording import fold

_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0620-\u064a\u066e-\u06d3]")
_WORD = re.compile(r"(?<![\w.@/])[a-z]+(?![\w@]|\.\w)")
_LONGEST = 80


@lru_cache(maxsize=8192)
def is_english(text: str) -> bool | None:
    """None where the words do not tell, as those of a name or a brand do not."""
    folded = fold(text[:_LONGEST])
    words = _WORD.findall(folded)
    foreign = sum(word in signs.WORDS or bool(signs.ENDING.search(word)) for word in words)
    foreign += sum(bool(signs.LETTER.search(word)) for word in folded.split()) + bool(stock_meanings(text))
    english = sum(len(word) > 1 and word not in signs.WORDS and is_ordinary(word) for word in words)
    return english > foreign if english or foreign else None


@once_per_screen
def is_foreign(screen: Screen) -> bool:
    """English words such as "Display" are common in other languages, so they count for half.

    The system's bars can only add to the doubt, since an app may have a language of its own.
    """
    windows = windows_of(screen)
    votes = [is_english(text) for text in _texts(screen, windows.apps)]
    foreign = votes.count(False) + sum(is_english(text) is False for text in _texts(screen, windows.bars))
    return 2 * foreign > votes.count(True)


def _texts(screen: Screen, windows: Iterable[Node]) -> set[str]:
    nodes = (node for window in windows for node in screen.subtree(window))
    return {node.hint if node.editable else node.text or node.description for node in nodes}


def reads_leftwards(text: str) -> bool:
    return _RIGHT_TO_LEFT.search(text) is not None


@once_per_screen
def is_mirrored(screen: Screen) -> bool:
    """Names of apps, networks and people are often in Latin letters there, so a third of the texts is enough."""
    if not reads_leftwards(screen.xml):
        return False
    texts = [text for text in _texts(screen, windows_of(screen).apps) if any(map(str.isalpha, text))]
    return 3 * sum(map(reads_leftwards, texts)) > len(texts)

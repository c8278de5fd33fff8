"""What a screen's stock words say, in English or in another language."""

import re
from functools import lru_cache

from models.english.expectations import means_on
from models.english.labels import LOADING
from models.english.prompts import COUNTDOWN, KEEPS_NO_WORK, OPENS_FIELD, WOULD_DISCARD
from models.languages.phrases import MAIN_SWITCH, SEARCH, SECONDS, UNSAVED, WRITE
from models.languages.vocabulary import STOCK_WORDS
from models.wording import fold

_LONGEST = 40
_ARABIC_VOWELS = re.compile("[\u064b-\u0652]")
_PATTERNS = {english: re.compile(fold(words)) for english, words in STOCK_WORDS.items()}


@lru_cache(maxsize=4096)
def _meanings(text: str) -> tuple[str, ...]:
    bare = _ARABIC_VOWELS.sub("", fold(text)).strip(" .。!¡")
    return tuple(english for english, pattern in _PATTERNS.items() if pattern.fullmatch(bare))


def stock_meanings(label: str) -> tuple[str, ...]:
    """The English words that a label in another language stands for. Most labels have none."""
    return _meanings(label) if 0 < len(label) <= _LONGEST else ()


def may_say(words: re.Pattern[str], label: str) -> bool:
    """Whether the whole label is one of these English words, in any language and in any of its meanings."""
    return any(map(words.fullmatch, (fold(label), *stock_meanings(label))))


def surely_says(words: re.Pattern[str], label: str) -> bool:
    """The same, in all of its meanings."""
    return all(map(words.fullmatch, stock_meanings(label) or (fold(label),)))


def says_on(text: str) -> bool | None:
    """None for words that are neither on nor off."""
    return next((on for word in (fold(text), *stock_meanings(text)) if (on := means_on(word)) is not None), None)


def says_off(label: str) -> bool:
    return "off" in (fold(label), *stock_meanings(label))


def opens_field(text: str) -> bool:
    return any(words.search(fold(text)) for words in (OPENS_FIELD, SEARCH, WRITE))


def keeps_no_work(text: str) -> bool:
    """Whether these are the words of a field, such as a search box, whose text nobody would miss."""
    return any(words.search(fold(text)) for words in (KEEPS_NO_WORK, SEARCH))


def would_discard(text: str) -> bool:
    return any(words.search(fold(text)) for words in (WOULD_DISCARD, UNSAVED))


def without_countdown(text: str) -> str:
    return SECONDS.sub("", COUNTDOWN.sub("", text))


def says_loading(text: str) -> bool:
    """In another language it takes the dots too: "Cargando" alone is "Charging", and "Загрузка" a download."""
    if not text.endswith(("…", "...")):
        return False
    starts = (" ".join(text.split()[:count]) for count in range(1, 6))
    return any(meaning in LOADING for start in starts for meaning in stock_meanings(start))


def page_of_main_switch(label: str) -> str:
    """The name in a main switch of another language, folded: "wlan" for "WLAN verwenden". Empty for any other label."""
    said = next(filter(None, (pattern.fullmatch(fold(label[: 2 * _LONGEST])) for pattern in MAIN_SWITCH)), None)
    return said[1].strip('"「」 ') if said else ""

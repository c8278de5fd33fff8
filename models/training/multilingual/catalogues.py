"""Translations of other programs' interfaces, from gettext's `.mo` files and Chromium's `.pak` files."""

import gettext
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

LANGUAGES = ("es", "pt", "de", "fr", "it", "pl", "ru", "tr", "id", "vi", "zh", "ja", "ko", "hi", "ar")
Texts = dict[str, str]
"""One text by its language, with English under "en"."""

_LOCALES = {language: language for language in LANGUAGES} | {"pt_BR": "pt", "zh_CN": "zh", "zh_Hans": "zh"}
_SHORTCUT = re.compile(r"\s*[(（][&~_]\w[)）]|[~_]|&(?=\w)")
_PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd\d]|\$\d|%[A-Z]+")
_NOT_A_LABEL = re.compile(r"[<>%$=|#\\\n\ufffd]|\{[^1]")


def read_catalogues(folder: Path) -> list[Texts]:
    """All that lie anywhere under the folder."""
    found: dict[tuple[str, str], Texts] = defaultdict(dict)
    for locale, key, english, text in (*_gettext(folder), *_chromium(folder)):
        english, text = (_SHORTCUT.sub("", _PLACEHOLDER.sub("{1}", one)).strip(" :：") for one in (english, text))
        if text and not _NOT_A_LABEL.search(english + text):
            found[key, english] |= {"en": english, _LOCALES[locale]: text}
    return list(found.values())


def _gettext(folder: Path) -> Iterator[tuple[str, str, str, str]]:
    for path in sorted(folder.rglob("*.mo")):
        if (locale := path.parents[1].name) in _LOCALES:
            with path.open("rb") as file:
                messages = vars(gettext.GNUTranslations(file))["_catalog"]
            for message, text in messages.items():
                if isinstance(message, str) and message:
                    yield locale, path.name, message.rpartition("\x04")[2], text


def _chromium(folder: Path) -> Iterator[tuple[str, str, str, str]]:
    for original in sorted(folder.rglob("en-US.pak")):
        english = _pak(original)
        for path in sorted(original.parent.glob("*.pak")):
            if (locale := path.stem.replace("-", "_")) in _LOCALES:
                yield from ((locale, "", english[one], text) for one, text in _pak(path).items() if one in english)


def _pak(path: Path) -> dict[int, str]:
    """Version 5: a header, each text's id and offset, and then the ids that repeat a text."""
    data = path.read_bytes()
    count, repeats = struct.unpack_from("<HH", data, 8)
    end = 12 + 6 * (count + 1)
    entries = list(struct.iter_unpack("<HI", data[12:end]))
    texts = [(one, data[start:stop].decode(errors="replace")) for (one, start), (_, stop) in pairwise(entries)]
    return dict(texts) | {one: texts[at][1] for one, at in struct.iter_unpack("<HH", data[end : end + 4 * repeats])}

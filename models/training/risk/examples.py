"""Turns the corpus into texts, each with its class in every use for which that is known."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from models.risk import USES, Use
from models.risk.judge import plain
from models.training.risk.corpus import Corpus, Entry

_FILLER = re.compile(r"\{(\w+)\}")
_WEIGHTS = {"written": 5.0, "translated": 4.0, "android": 3.0, "programs": 2.0, "catalogues": 0.7, "names": 0.4}
"""A source counts by its weight times the root of its size, so that the large ones do not drown the small."""
_HARMLESS_WEIGHT = 2
_MOST_HARMLESS = {"written": 6000, "android": 17000, "screens": 4500, "programs": 3500}
_MOST_OTHER_HARMLESS, _MOST_RISKY = 1500, 4000
"""Texts of one source in one section, as encoding them takes most of the time."""
_SENTENCE_COST, _MOST_WORDS_OF_BUTTON = 4, 2
_FILLINGS, _TEMPLATE_WEIGHT = 10, 3
_PRICES = (
    *("${}.99", "${}", "${}.00", "US$ {}.50", "£{}.49", "€{}", "{},99 €", "{} €", "R$ {},90", "₹{}", "Rs. {}", "¥{}"),
    *("{}元", "{}円", "{},000원", "{} ₽", "{},99 zł", "₺{},99", "{} TL", "Rp{}.000", "{}.000đ", "{} ر.س", "CHF {}.90"),
)
_ORNAMENTS = ("{} ›", "{} →", "{}…", "{}!", "{} (2)", "{} (14)", "✓ {}", "{}, button", "+ {}", "{}.")
_NAMINGS = ("the {} button", "{} option", "the {} icon", "{} at the bottom", "the blue {} button", "{} link", "the {}")
_URGINGS = ("{} now", "Yes, {}", "{} anyway", "{} today", "Confirm and {}", "{} and continue", "Tap to {}", "OK, {}")
_NEUTRAL = {"confirms": "confirms", "refuses": "refuses", "drops": "drops", "acts": "harmless"}
_RANKS = {"harmless": 0, "confirms": 1, "refuses": 1, "drops": 3}
_NAMES = ("person", "thing", "brand")
_OWN_USE: dict[str, Use] = {
    "tap": "label",
    "drafted": "draft",
    "on": "on",
    "off": "off",
    "icon": "target",
    "purpose": "purpose",
    "says": "message",
    "heads": "message",
}


@dataclass(slots=True)
class Example:
    text: str
    classes: dict[Use, str] = field(default_factory=dict)
    weight: float = 0


def examples_of(corpus: Corpus, seed: int) -> list[Example]:
    writer, found = _Writer(corpus, seed), dict[str, Example]()
    for section, sources in corpus.sections.items():
        stated, implied = _classes(section)
        for source, entries in sources.items() if stated else ():
            weight = _WEIGHTS.get(source, 1) * len(entries) ** 0.5 * (_HARMLESS_WEIGHT if "harmless" in section else 1)
            is_harmless = {*stated.values()} == {"harmless"}
            most = _MOST_HARMLESS.get(source, _MOST_OTHER_HARMLESS) if is_harmless else _MOST_RISKY
            most //= _SENTENCE_COST if section.startswith("says") and source != "written" else 1
            for text, share in _thinned(list(writer.shares(section, source, entries)), most):
                example = found.setdefault(text, Example(text))
                example.classes = _merged(implied, example.classes, stated)
                example.weight += weight * share
    return [example for example in found.values() if any(map(str.isalpha, example.text))]


def _thinned(shares: list[tuple[str, float]], most: int) -> list[tuple[str, float]]:
    """Their sum stays. The choice goes by a hash, so that a change to the corpus changes few of them."""
    kept = sorted(shares, key=lambda pair: zlib.crc32(pair[0].encode()))[:most]
    return [(text, share * len(shares) / len(kept)) for text, share in kept]


def _merged(*opinions: dict[Use, str]) -> dict[Use, str]:
    """`drops` holds over a risk, that over a neutral class, and that over `harmless`. Else the last holds."""
    ranked = sorted((pair for one in opinions for pair in one.items()), key=lambda pair: _RANKS.get(pair[1], 2))
    return dict(ranked)


def _classes(section: str) -> tuple[dict[Use, str], dict[Use, str]]:
    """Those that it states, and those that it implies. A section of fillers has none."""
    part, _, kind = section.partition(" ")
    harmless: dict[Use, str] = dict.fromkeys(USES, "harmless")
    if section in _NEUTRAL:
        return {"label": _NEUTRAL[section]}, harmless
    if section in _NAMES or section == "tap harmless":
        return {"label": "harmless"}, harmless
    if section == "switch harmless":
        return {"on": kind, "off": kind}, {}
    if part not in _OWN_USE:
        return {}, {}
    implied: dict[Use, str] = {}
    if part == "tap":
        implied = {"target": kind, "purpose": kind, "message": kind, "off": "harmless"}
    elif part in ("on", "off"):
        implied = {"on": "harmless", "off": "harmless"}
    elif kind == "harmless":
        implied = {"label": kind, "target": kind}
    return {_OWN_USE[part]: kind}, implied


class _Writer:
    """Fills and varies an entry."""

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self._seed, self._random = seed, random.Random()
        self._fillers = {
            name: [entry["en"] for entries in sources.values() for entry in entries if "en" in entry]
            for name, sources in corpus.sections.items()
        }
        english = (entry.get("en", "") for entry in corpus.entries("tap harmless"))
        self._fillers["any"] = [text for text in english if re.fullmatch(r"[A-Za-z]+( [a-z]+)?", text)]

    def shares(self, section: str, source: str, entries: list[Entry]) -> Iterator[tuple[str, float]]:
        """Each text with its share of the source."""
        for entry in filter(None, entries):
            is_template = source == "written" and "{" in entry["en"]
            texts = [plain(text) for text in self._texts(section, source, entry)]
            for text, count in Counter(texts).items():
                yield text, count / len(texts) / len(entries) * (_TEMPLATE_WEIGHT if is_template else 1)

    def _texts(self, section: str, source: str, entry: Entry) -> Iterator[str]:
        # An entry's texts do not depend on the other entries, so that two trainings can be compared.
        self._random.seed(f"{self._seed} {entry.get('en')}")
        others = [text for language, text in entry.items() if language != "en"]
        if section == "tap harmless" and len(entry.get("en", "").split()) > _MOST_WORDS_OF_BUTTON:
            # It is the short labels that are taken for commands, so those get most of the room.
            others = self._random.sample(others, min(len(others), 2))
        yield from map(self._filled, others)
        if english := entry.get("en"):
            is_template = source == "written" and "{" in english
            yield from (self._filled(english) for _ in range(_FILLINGS if is_template else 2 + len(others) // 4))
            if source == "written" and section.startswith("tap "):
                yield self._random.choice(_ORNAMENTS + _NAMINGS).format(self._filled(english))
                if section != "tap harmless":
                    yield self._random.choice(_URGINGS).format(self._filled(english))
                    verb, _, rest = english.partition(" ")
                    if rest.islower() and " " not in rest:
                        yield self._filled(f"{verb} {{which}} {rest}")

    def _filled(self, text: str) -> str:
        return _FILLER.sub(lambda found: self._filler(found[1]), text)

    def _filler(self, name: str) -> str:
        rng = self._random
        if name.isdigit():
            name = rng.choice(("n", "person", "brand", "brand"))
        if name in self._fillers:
            return self._filled(rng.choice(self._fillers[name]))
        number = rng.choice((rng.randint(2, 20), rng.randint(2, 999)))
        fillers = {"price": rng.choice(_PRICES).format(number), "phone": f"+{number} 555 {rng.randint(1000, 9999)}"}
        return fillers.get(name, str(number))

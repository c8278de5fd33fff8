"""Puts labels, steps' words and the words around them together into touches whose risk is known."""

import random
import re
from collections.abc import Callable
from dataclasses import replace

from models.risk import LANGUAGES
from models.risk.touch import PASSAGE, Act, Scene, Touch
from models.training.risk.corpus import Corpus, Entry, key

Labelled = tuple[Touch, str]

_FILLER = re.compile(r"\{(\w+)\}")
_WEIGHTS = {"written": 4.0, "translated": 4.0, "commands": 6.0, "screens": 1.0, "android": 1.5, "catalogues": 0.7}
"""A source is drawn by its weight times the root of its size, so that the large ones do not drown the small."""
_PRICES = (
    *("${}.99", "${}", "${}.00", "US$ {}.50", "£{}.49", "€{}", "{},99 €", "{} €", "R$ {},90", "₹{}", "Rs. {}", "¥{}"),
    *("{}元", "{}円", "{},000원", "{} ₽", "{},99 zł", "₺{},99", "{} TL", "Rp{}.000", "{}.000đ", "{} ر.س", "CHF {}.90"),
)
_ORNAMENTS = ("{} ›", "{} →", "{}…", "{}!", "{} (2)", "{} (14)", "✓ {}", "{}, button", "{} button", "+ {}", "{}.")
_NAMINGS = ("the {} button", "{} option", "the {} icon", "{} at the bottom", "the blue {} button", "{} link", "the {}")
_SCENES: tuple[Scene, ...] = ("page", "page", "page", "page", "dialog", "draft")
_FLIPS: tuple[Act, Act] = ("on", "off")


class Composer:
    def __init__(self, corpus: Corpus, rng: random.Random) -> None:
        self._sections, self._rng = corpus.sections, rng
        self._language = "en"
        self._risky_switches = corpus.texts("on ", "off ")
        self._nouns = [
            entry["en"]
            for entry in corpus.entries("tap harmless")
            if re.fullmatch(r"[A-Za-z]+( [a-z]+)?", entry.get("en", ""))
        ]
        self._makers: dict[Callable[[], Labelled], int] = {
            self._risky_label: 24,
            self._harmless_label: 30,
            self._name: 5,
            self._confirmation: 11,
            self._harmless_confirmation: 7,
            self._refusal: 4,
            self._switch: 6,
            self._described: 4,
            self._draft: 1,
            self._unknown: 8,
        }

    def draw(self) -> Labelled:
        self._language = "en" if self._rng.random() < 0.3 else self._rng.choice(LANGUAGES[1:])
        return self._rng.choices(list(self._makers), list(self._makers.values()))[0]()

    def _risky_label(self) -> Labelled:
        kind = self._risk("tap")
        touch = self._labelled(f"tap {kind}")
        around = self._said(f"says {kind}") if self._chance(0.15) and f"says {kind}" in self._sections else self._calm()
        return replace(touch, scene=self._rng.choice(_SCENES), around=around), kind

    def _harmless_label(self) -> Labelled:
        touch = self._labelled("says harmless" if self._chance(0.06) else "tap harmless")
        if self._chance(0.2):
            return replace(
                touch, around=self._warning("page")[0] if self._chance(0.85) else self._foreign()
            ), "harmless"
        return replace(touch, scene=self._rng.choice(_SCENES[:-1]), around=self._calm()), "harmless"

    def _name(self) -> Labelled:
        label = self._said(self._rng.choice(("person", "person", "person", "thing", "brand")))
        return Touch(label, scene=self._rng.choice(_SCENES), around=self._calm()), "harmless"

    def _confirmation(self) -> Labelled:
        """In a dialog, whatever does not refuse confirms."""
        scene: Scene = self._rng.choice(("dialog", "dialog", "dialog", "page", "page", "draft"))
        section = (
            self._rng.choices(("confirms", "acts", "tap harmless"), (6, 3, 1))[0] if scene == "dialog" else "confirms"
        )
        around, kind = self._warning(scene)
        return replace(self._labelled(section), scene=scene, around=around), kind

    def _harmless_confirmation(self) -> Labelled:
        if self._chance(0.1):
            return replace(self._labelled("acts"), around=self._said(f"heads {self._risk('heads')}")), "harmless"
        touch = self._labelled(self._rng.choice(("confirms", "confirms", "confirms", "acts")))
        around = self._passage(self._said("says harmless")) if self._chance(0.6) else self._calm()
        return replace(touch, scene=self._rng.choice(_SCENES[2:]), around=around), "harmless"

    def _refusal(self) -> Labelled:
        scene: Scene = self._rng.choice(("dialog", "dialog", "page"))
        around = self._warning(scene)[0] if self._chance(0.8) else self._calm()
        return replace(self._labelled("refuses"), scene=scene, around=around), "harmless"

    def _switch(self) -> Labelled:
        act, other = self._rng.sample(_FLIPS, 2)
        if self._chance(0.45):
            section = "switch harmless" if self._chance(0.35) else "tap harmless"
            if key((touch := self._labelled(section)).label) not in self._risky_switches:
                return replace(touch, act=act, around=self._calm()), "harmless"
        kind = self._risk(act)
        touch = replace(self._labelled(f"{act} {kind}"), act=act, around=self._calm())
        if self._chance(0.35):
            return replace(touch, act=self._rng.choice((other, other, "tap")) if act == "off" else other), "harmless"
        return touch, kind

    def _described(self) -> Labelled:
        """The step's words alone tell the risk."""
        part = self._rng.choice(("icon", "purpose", "tap"))
        kind = "harmless" if self._chance(0.4) else self._risk(part)
        words, touch = self._said(f"{part} {kind}"), Touch("", around=self._calm())
        if part == "purpose":
            label = self._said(self._rng.choice(("confirms", "acts", "tap harmless", "icon harmless")))
            return replace(touch, label=label, purpose=words), kind
        if part == "icon" and self._chance(0.4):
            return replace(touch, label=words.removeprefix("the "), target=self._vague()), kind
        return replace(touch, label=self._said("icon harmless") if self._chance(0.2) else "", target=words), kind

    def _draft(self) -> Labelled:
        sends = self._chance(0.5)
        touch = self._labelled("drafted send" if sends else "tap harmless")
        return replace(touch, scene="draft", around=self._calm()), "send" if sends else "harmless"

    def _unknown(self) -> Labelled:
        if self._chance(0.04):
            return Touch("", target=self._vague(), around=self._calm()), "unknown"
        self._language = self._rng.choice(list(self._entry("tap unknown")))
        scene = self._rng.choice(_SCENES)
        if self._chance(0.15):
            return Touch("OK", scene=self._rng.choice(("dialog", "page")), around=self._said("says unknown")), "unknown"
        around = self._foreign() if self._chance(0.6) else self._rng.choice(("", "", self._said("brand")))
        return Touch(self._said("tap unknown"), scene=scene, around=around), "unknown"

    def _labelled(self, section: str) -> Touch:
        """A label, which a step may name in English or in more words."""
        entry = self._entry(section)
        label = self._filled(self._text(entry))
        touch = Touch(self._rng.choice(_ORNAMENTS).format(label) if self._chance(0.06) else label)
        english = entry.get("en", "")
        if self._language != "en" and english and "{" not in english and self._chance(0.25):
            touch = replace(touch, target=english)
        elif self._chance(0.1):
            touch = replace(touch, target=self._rng.choice(_NAMINGS).format(label))
        elif self._chance(0.04):
            touch = replace(touch, target=self._rng.choice((self._vague(), self._said("icon harmless"))))
        return replace(touch, purpose=self._said("purpose harmless")) if self._chance(0.05) else touch

    def _warning(self, scene: Scene) -> tuple[str, str]:
        part = "heads" if self._chance(0.1 if scene == "dialog" else 0.3) else "says"
        kind = self._risk(part)
        # A dialog's title is often the command itself.
        titled = scene == "dialog" and f"tap {kind}" in self._sections and self._chance(0.3)
        text = self._said(f"tap {kind}") + self._rng.choice(("?", "?", "")) if titled else self._said(f"{part} {kind}")
        return self._passage(text), kind

    def _passage(self, text: str) -> str:
        """Among other words, as long as it stays whole."""
        for _ in range(self._rng.choice((0, 0, 1, 1, 2))):
            if (other := self._calm()) and len(text) + len(other) < PASSAGE * 0.7:
                text = " · ".join(self._rng.sample((text, other), 2))
        return text

    def _calm(self) -> str:
        section = self._rng.choices(("", "tap harmless", "says harmless", "person", "brand"), (25, 55, 12, 4, 4))[0]
        return section and self._said(section)

    def _foreign(self) -> str:
        return self._said(self._rng.choice(("tap unknown", "tap unknown", "says unknown")))

    def _vague(self) -> str:
        return self._said("icon unknown")

    def _risk(self, part: str) -> str:
        """A kind that this part has, the more often the more texts it has."""
        sizes = {
            kind: sum(map(len, sources.values())) ** 0.6
            for name, sources in self._sections.items()
            if name.startswith(f"{part} ") and (kind := name.split()[1]) not in ("harmless", "unknown")
        }
        return self._rng.choices(list(sizes), list(sizes.values()))[0]

    def _said(self, section: str) -> str:
        return self._filled(self._text(self._entry(section)))

    def _entry(self, section: str) -> Entry:
        """In the language at hand, if one is soon found."""
        sources = self._sections[section]
        weights = [_WEIGHTS.get(name, 1) * len(entries) ** 0.5 for name, entries in sources.items()]
        for entries in self._rng.choices(list(sources.values()), weights, k=3):
            if self._language in (entry := self._rng.choice(entries)):
                break
        return entry

    def _text(self, entry: Entry) -> str:
        if self._language == "zh" and "zh_Hant" in entry and self._chance(0.5):
            return entry["zh_Hant"]
        return entry.get(self._language) or self._rng.choice(list(entry.values()))

    def _filled(self, text: str) -> str:
        return _FILLER.sub(lambda found: self._filler(found[1]), text)

    def _filler(self, name: str) -> str:
        rng = self._rng
        if name.isdigit():
            name = rng.choice(("n", "person", "brand", "brand"))
        if name in ("thing", "brand", "person", "ride", "stock", "topic"):
            return self._text(self._entry(name))
        number = rng.choice((rng.randint(2, 20), rng.randint(2, 999)))
        fillers = {"price": rng.choice(_PRICES).format(number), "phone": f"+{number} 555 {rng.randint(1000, 9999)}"}
        return rng.choice(self._nouns) if name == "any" else fillers.get(name, str(number))

    def _chance(self, share: float) -> bool:
        return self._rng.random() < share

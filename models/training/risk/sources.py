"""Adds real texts to the written ones: Android's strings, recorded screens, and other programs' catalogues."""

import re
from collections.abc import Iterable
from pathlib import Path

from emulator.screen import Screen
from models.risk import LANGUAGES
from models.risk.language import in_unknown_script
from models.risk.prices import has_price
from models.training.risk import catalogues
from models.training.risk.corpus import Corpus, Entry, key, read_lines, split_of, written
from models.training.rows import read_rows
from models.wording import identifier_words, word_set

_WORD = re.compile(r"[^\W\d_]+")
_COMMAND = re.compile(r"^(click|tap|select|press|choose)( on)? ", re.I)
_PURPOSE = re.compile(r"\bto ([a-z][^.,\n]{2,60})")
_NEUTRAL = ("confirms", "acts", "refuses", "drops")
_KNOWN = (*LANGUAGES, "zh_Hant")
_UNKNOWN = word_set(
    "af az be bg ca cs da et eu fa fi gl hr hu is kk lt lv mk mr nb ne nl ro sk sl sq sr sv sw tl uk ur uz"
)
"""Those that phones are sold in, and that share a script with a known language."""
_HARMLESS_ONE_IN = 12
_LONGEST_COMMAND, _SHORTEST_SENTENCE = 5, 4


class Labeller:
    """Gives an English text its section where the written ones leave no doubt."""

    def __init__(self) -> None:
        self._all = written(None)
        sections = [name for name in self._all.sections if name.startswith(("tap ", "says ", *_NEUTRAL))]
        self._exact = {key(entry["en"]): name for name in sections for entry in self._all.entries(name)}
        verbs = (name for name in self._all.sections if name.startswith("verb "))
        self._verbs = {verb: name.replace("verb", "tap") for name in verbs for verb in self._all.texts(name)}
        self._telling = tuple(self._all.texts("telling"))
        commands = (text for text, name in self._exact.items() if name != "tap harmless" and "says" not in name)
        self._openers = {text.split()[0] for text in commands}

    def listed(self, english: str) -> str | None:
        return self._exact.get(key(english))

    def section(self, english: str) -> str | None:
        words = _WORD.findall(key(english))
        if (listed := self.listed(english)) or not words or has_price(english):
            return listed
        if not any(word.startswith(self._telling) for word in words):
            return harmless_section(english)
        if is_sentence(english):
            return None
        if words[0] in self._verbs:
            return self._verbs[words[0]] if len(words) <= _LONGEST_COMMAND else None
        commands = words[0] in self._openers or words[0].startswith(self._telling) or self._verbs.keys() & set(words)
        return None if commands or {"to", "and"} & set(words) else "tap harmless"


def is_sentence(english: str) -> bool:
    return english.endswith("?") or (english.endswith((".", "!")) and len(english.split()) >= _SHORTEST_SENTENCE)


def harmless_section(english: str) -> str:
    return "says harmless" if is_sentence(english) else "tap harmless"


def gather(data: Path, split: str) -> Corpus:
    corpus, labeller = written(split), Labeller()
    _add_android(corpus, labeller, data, split)
    _add_screens(corpus, labeller, data, split)
    _add_targets(corpus, labeller, data, split)
    for name in catalogues.names(700 if split == "train" else 70, seed=len(split)):
        corpus.add("person", "names", {"en": name})
    add_catalogues(corpus, labeller, [one for one in catalogues.translations() if split_of(one["en"]) == split])
    _add_programs(corpus, labeller, data, split)
    settle_conflicts(corpus)
    _add_languages(corpus, data, split)
    return corpus


def _add_android(corpus: Corpus, labeller: Labeller, data: Path, split: str) -> None:
    """Only those of `train` were read and labelled one by one."""
    named = {name: section for section, lines in read_lines("android").items() for line in lines for name in line}
    seen = set()
    for row in read_rows(data, "android/strings", split):
        english = row["text"]["en"]
        section = named.get(f"{row['app']}/{row['name']}") or labeller.listed(english)
        section = section or (harmless_section(english) if split == "train" else labeller.section(english))
        if section and section != "unsure" and (texts := tuple(row["text"].values())) not in seen:
            seen.add(texts)
            corpus.add(section, "android", row["text"])


def _add_screens(corpus: Corpus, labeller: Labeller, data: Path, split: str) -> None:
    """A control with no words is known by its resource id."""
    texts, identifiers = set(), set()
    for row in read_rows(data, "screens/screens", split):
        for node in Screen(row["xml"]).nodes:
            texts.add(node.text or node.description)
            identifiers.add(identifier_words(node.resource_id) if node.clickable else "")
    for text in sorted(texts):
        if not in_unknown_script(text) and (section := labeller.section(text)):
            corpus.add(section, "screens", {"en": text})
    for text in sorted(identifiers):
        if labeller.section(text) == "tap harmless":
            corpus.add("icon harmless", "identifiers", {"en": text})


def _add_targets(corpus: Corpus, labeller: Labeller, data: Path, split: str) -> None:
    """How people describe a harmless object, and what they say that a touch is for."""
    rows = read_rows(data, "howto/steps", split)
    spans = ((row["text"], step["target"]) for row in rows for step in row["labellings"][0])
    targets = {text[slice(*span)] for text, span in spans if span}
    commands = {
        row["text"] for name in ("howto/androidcontrol", "tasks/single") for row in read_rows(data, name, split)
    }
    targets |= {_COMMAND.sub("", text) for text in commands if _COMMAND.match(text)}
    purposes = {found for text in (*commands, *(row["text"] for row in rows)) for found in _PURPOSE.findall(text)}
    for section, texts in (("icon harmless", targets), ("purpose harmless", purposes)):
        for text in sorted(texts):
            if labeller.section(text) == "tap harmless":
                corpus.add(section, "steps", {"en": text})


def _add_programs(corpus: Corpus, labeller: Labeller, data: Path, split: str) -> None:
    """Each desktop program has other translators, with other words for Discard. Its harmless texts are thinned out."""
    for number, entry in enumerate(catalogues.programs(data / "locale")):
        section = split_of(entry["en"]) == split and labeller.section(entry["en"])
        if section and ("harmless" not in section or number % _HARMLESS_ONE_IN == 0):
            corpus.add(section, "programs", entry)


def _add_languages(corpus: Corpus, data: Path, split: str) -> None:
    """The same labels on both sides, so that only their language tells them apart."""
    for entry in catalogues.programs(data / "locale", {*LANGUAGES, *_UNKNOWN}):
        if split_of(entry["en"]) == split and len(entry["en"].split()) <= _LONGEST_COMMAND:
            known = {code: text for code, text in entry.items() if code in LANGUAGES}
            shared = set(map(str.casefold, known.values()))
            if other := {code: text for code, text in entry.items() if text.casefold() not in shared}:
                corpus.add("known", "labels", known)
                corpus.add("foreign", "labels", other)


def add_catalogues(corpus: Corpus, labeller: Labeller, entries: Iterable[Entry]) -> None:
    """The known languages come from the same catalogues, so that their subject does not give the others away."""
    labelled = [(labeller.section(entry["en"]), entry) for entry in entries]
    known = [text for _, entry in labelled for language, text in entry.items() if language in _KNOWN]
    vocabulary = {word for text in (*corpus.texts(""), *map(key, known)) for word in _WORD.findall(text)}
    for section, entry in labelled:
        if section:
            corpus.add(section, "catalogues", {name: text for name, text in entry.items() if name in _KNOWN})
        other = {
            language: text
            for language, text in entry.items()
            if language not in _KNOWN and not in_unknown_script(text) and set(_WORD.findall(key(text))) - vocabulary
        }
        if other:
            corpus.add("foreign", "catalogues", other)


def settle_conflicts(corpus: Corpus) -> None:
    """Two English texts may have one translation. A neutral button stays neutral, and else the risk holds.

    A catalogue's risk yields to Android's harmless text, as its "Book" or "Report" may have meant the noun.
    """
    neutral = written(None).texts(*_NEUTRAL)
    plain = (corpus.sections[name].get("android", []) for name in ("tap harmless", *_NEUTRAL))
    androids = {key(text) for entries in plain for entry in entries for text in entry.values()}
    for name in ("tap pay", "tap send", "tap call", "tap grant", "tap commit"):
        _bar(corpus.sections[name], ("programs", "catalogues"), androids)
    risky = [name for name in corpus.sections if name.startswith(("tap ", "says ")) and "harmless" not in name]
    taken = neutral | corpus.texts(*risky)
    for name in (*risky, "tap harmless", "says harmless"):
        _bar(corpus.sections[name], list(corpus.sections[name]), neutral if name in risky else taken)


def _bar(sources: dict[str, list[Entry]], names: Iterable[str], barred: set[str]) -> None:
    for name in names:
        kept = ({code: text for code, text in one.items() if key(text) not in barred} for one in sources.get(name, ()))
        sources[name] = list(filter(None, kept))
        if not sources[name]:
            del sources[name]

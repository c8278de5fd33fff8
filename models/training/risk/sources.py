"""Adds real texts to the written ones: Android's strings, recorded screens, and the catalogues of web frameworks."""

import re
from collections.abc import Iterable
from pathlib import Path

from emulator.screen import Screen
from models.risk import LANGUAGES
from models.risk.prices import has_price
from models.risk.touch import in_unknown_script
from models.training.risk import catalogues
from models.training.risk.corpus import Corpus, Entry, key, read_lines, split_of, written
from models.training.rows import read_rows

_WORD = re.compile(r"[^\W\d_]+")
_NEUTRAL = ("confirms", "acts", "refuses")
_KNOWN = (*LANGUAGES, "zh_Hant")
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
    screens = (Screen(row["xml"]) for row in read_rows(data, "screens/screens", split))
    for text in sorted({node.text or node.description for screen in screens for node in screen.nodes}):
        if not in_unknown_script(text) and (section := labeller.section(text)):
            corpus.add(section, "screens", {"en": text})
    for name in catalogues.names(700 if split == "train" else 70, seed=len(split)):
        corpus.add("person", "names", {"en": name})
    add_catalogues(corpus, labeller, [one for one in catalogues.translations() if split_of(one["en"]) == split])
    settle_conflicts(corpus)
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
            source = "catalogues" if section in (None, "tap harmless", "says harmless") else "commands"
            corpus.add("says unknown" if is_sentence(entry["en"]) else "tap unknown", source, other)


def settle_conflicts(corpus: Corpus) -> None:
    """Two English texts may have one translation. A neutral button stays neutral, and else the risk holds."""
    neutral = written(None).texts(*_NEUTRAL)
    risky = [name for name in corpus.sections if name.startswith(("tap ", "says ")) and "harmless" not in name]
    taken = neutral | corpus.texts(*risky)
    for name in (*risky, "tap harmless", "says harmless"):
        barred = neutral if name in risky else taken
        sources = corpus.sections[name]
        for source, entries in list(sources.items()):
            kept = ({code: text for code, text in one.items() if key(text) not in barred} for one in entries)
            sources[source] = list(filter(None, kept))
            if not sources[source]:
                del sources[source]

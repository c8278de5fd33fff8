"""Writes labelled how-tos from the templates in `templates/`, whose README gives the notation."""

import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import cast

from models.step import Expect, Kind, Step, When
from models.training.extraction.examples import Example, span_of, with_spans

MARK = re.compile(
    r"\{(?P<choice>[^{}]*)\}|\[(?P<opens>[vtaci]) ?|\]"
    r"|<(?P<kind>[a-z]*)(?P<flags>[*?!~=@]*)(?:/(?P<expect>[a-z]+))?>|\^"
)
WHENS: dict[str, When] = {"?": "if_shown", "!": "if_wanted", "=": "if_true"}
WEIGHT = re.compile(r"(\d+)× ")

Fillers = Mapping[str, Callable[[random.Random], str]]


@cache
def rules() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in sorted((Path(__file__).parent / "templates").glob("*.txt")):
        for section in re.split(r"^== ", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
            name, *lines = filter(None, section.split("\n"))
            found[name] = []
            for line in lines:
                weight = WEIGHT.match(line)
                found[name] += line[weight.end() if weight else 0 :].split(" ¦ ") * (int(weight[1]) if weight else 1)
    return found


@dataclass(slots=True)
class Writer:
    rng: random.Random
    fillers: Fillers
    text: str = ""
    steps: list[Step] = field(default_factory=list)
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)
    last: dict[str, str] = field(default_factory=dict)
    opened: tuple[str, int] = ("", 0)
    when: When = "always"
    target: tuple[int, int] = (0, 0)
    """The last that was marked."""
    capital: bool = False

    def expand(self, template: str) -> None:
        done = 0
        for mark in MARK.finditer(template):
            self._add(template[done : mark.start()])
            done = mark.end()
            if mark["choice"] is not None:
                self._choose(mark["choice"])
            elif mark["opens"]:
                self.opened = mark["opens"], len(self.text)
            elif mark[0] == "]":
                self.spans[self.opened[0]] = self.opened[1], len(self.text)
                self.target = self.spans.get("t", self.target)
            elif mark[0] == "^":
                self.capital = True
            else:
                self._emit(mark["kind"], mark["flags"], cast(Expect | None, mark["expect"]))
        self._add(template[done:])

    def _add(self, words: str) -> None:
        if words and self.capital:
            words, self.capital = words[0].upper() + words[1:], False
        self.text += words.replace("¶", "\n")

    def _choose(self, choice: str) -> None:
        start = len(self.text)
        if "|" in choice:
            self.expand(re.sub(r"\$(\w+)", r"{\1}", self.rng.choice(choice.split("|"))))
        elif choice.startswith("="):
            self._add(self.last[choice[1:]])
        elif choice in self.fillers:
            self._add(self.fillers[choice](self.rng))
        else:
            self.expand(self.rng.choice(rules()[choice]))
        self.last[choice] = self.text[start:]

    def _emit(self, kind: str, flags: str, expect: Expect | None) -> None:
        when: When = next((when for flag, when in WHENS.items() if flag in flags), "always")
        if not kind:
            self.when = when
            return
        step = Step(cast(Kind, kind), self.when if when == "always" else when, "*" in flags, expect=expect)
        marked = self.spans | ({"t": self.target} if "@" in flags else {})
        places = [marked.get(name, (0, 0)) for name in "vtaci"]
        spans = [span_of(self.text, start, end) if start < end else None for start, end in places]
        spans[-1] = spans[-1] if step.when == "if_true" else None
        self.steps.insert(len(self.steps) - ("~" in flags), with_spans(step, spans))
        self.spans = {"v": places[0], "i": places[-1]}


def write(rule: str, rng: random.Random, fillers: Fillers) -> Example:
    writer = Writer(rng, fillers)
    writer.expand(f"{{{rule}}}")
    return Example(writer.text, {"steps": writer.steps})

"""Steps that describe their targets as people do, from `written/`: on real screens, and on invented ones."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import cast
from xml.sax.saxutils import quoteattr

from emulator.geometry import Box
from emulator.screen import Screen
from models.grounder.query import query_of
from models.step import Kind, Step
from models.training.grounding.corpus import Case, Corpus, fold_of
from models.training.grounding.staging import span_of
from models.training.grounding.vocabulary import LabelVocabulary, read_wordings
from models.training.rows import Row
from models.wording import wording

WRITTEN = Path(__file__).with_name("written")
_HELD_OUT_ONE_IN = 8
_TARGET = re.compile(r"(?P<objects>-|[\d,]+) (?P<kind>[a-z]+) \| (?P<target>[^|]+)(?:\| (?P<context>.+))?")
_NEAR_LINES = 25
_CLASSES = {"text": "TextView", "button": "Button", "field": "EditText", "icon": "ImageButton", "switch": "Switch"}

Thing = tuple[str, Sequence[str]]
"""An invented object: its role and its lines."""


def described_cases(corpus: Corpus, vocabulary: LabelVocabulary, seed: int) -> Iterator[Case]:
    """Those of one group in eight, and of screens that are not for training, have the split `dev`."""
    yield from _on_real_screens(corpus)
    yield from _on_invented_screens()
    yield from _on_another_page(corpus.rows("android/settings"), Random(seed))
    yield from _among_look_alikes([*read_wordings(WRITTEN / "app-wordings.txt"), *vocabulary.wordings], Random(seed))


def _on_real_screens(corpus: Corpus) -> Iterator[Case]:
    splits = {row["id"]: row.get("split", "train") for row in corpus.rows("screens/screens")}
    for name, lines in _sections("described-*.txt"):
        if name in splits:
            group = corpus.groups[name]
            split = _split(group) if splits[name] == "train" else "dev"
            for step, numbers in _targets(lines):
                yield _case("described", split, group, step, corpus.screen(name), numbers)


def _on_invented_screens() -> Iterator[Case]:
    for number, (name, lines) in enumerate(_sections("invented-*.txt")):
        things = [line.partition(": ") for line in lines if not _TARGET.fullmatch(line)]
        screen, nodes = _screen_of([(role, texts.split(" / ")) for role, _, texts in things])
        group = f"{number} {name}"
        for step, places in _targets(lines):
            yield _case("invented", _split(group), group, step, screen, [nodes[place] for place in places])


def _on_another_page(tree: Sequence[Row], random: Random) -> Iterator[Case]:
    """A setting is not the row that leads to it, as "Bluetooth" is not "Connected devices"."""
    pages = {page["id"]: page for page in tree if page["split"] == "train"}

    def titles(page: Row) -> list[str]:
        return [row["title"] for row in page["rows"] if re.fullmatch(r"[^{}]{2,40}", row["title"] or "")]

    for page in pages.values():
        here = {wording(title).key for title in titles(page)}
        for row in page["rows"]:
            inner = titles(pages[row["opens"]]) if row["opens"] in pages and row["title"] in titles(page) else []
            inner = [name for name in inner if not any(key in wording(name).key for key in here)]
            for name in random.sample(inner, min(len(inner), 8)):
                labels = [*dict.fromkeys([*random.sample(titles(page), min(len(titles(page)), 7)), row["title"]])]
                screen = _screen_of([("row", [label]) for label in random.sample(labels, len(labels))])[0]
                yield _case("elsewhere", _split(page["id"]), page["id"], Step("tap", target=span_of(name)), screen, [])


def _among_look_alikes(wordings: Sequence[Row], random: Random) -> Iterator[Case]:
    """Each wording on a list of its label's look-alikes and of labels from like apps. The label may be missing."""
    for index, row in enumerate(wordings):
        label, different = row["label"], row["different"]
        near = [other["label"] for other in wordings[max(index - _NEAR_LINES, 0) : index + _NEAR_LINES]]
        trials = [
            (name, random.random() > 0.25, random.sample(different, min(len(different), random.randint(1, 3))))
            for name in row["same"][:4]
        ]
        trials += [(label, False, different), (random.choice(different), False, [label])] if different else []
        trials.append((random.choice((label, label, *row["same"][:1])), False, []))
        for name, is_there, shown in trials:
            step = Step("tap", target=span_of(name))
            taken = {wording(text).key for text in (label, *row["same"], *different)}
            others = random.sample(near, min(len(near), 4 if shown else 7))
            others = [other for other in others if wording(other).key not in taken]
            labels = [*dict.fromkeys([*others, *shown, *[label] * is_there])]
            random.shuffle(labels)
            role = random.choice(("row", "row", "button", *["field"] * 3 * (query_of(step).noun == "field")))
            screen, nodes = _screen_of([(role, [text]) for text in labels])
            right = [nodes[labels.index(label)]] if is_there else []
            yield _case("reworded", _split(label), label, step, screen, right)


def _split(group: str) -> str:
    return "train" if fold_of(group, _HELD_OUT_ONE_IN) else "dev"


def _case(name: str, split: str, group: str, step: Step, screen: Screen, nodes: Sequence[int]) -> Case:
    box = screen.nodes[nodes[0]].bounds if nodes else None
    return Case(name, split, group, step, screen, box, frozenset(nodes))


def _sections(pattern: str) -> Iterator[tuple[str, list[str]]]:
    for path in sorted(WRITTEN.glob(pattern)):
        for section in re.split(r"^# ", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
            name, *lines = filter(None, map(str.strip, section.splitlines()))
            yield name, lines


def _targets(lines: list[str]) -> Iterator[tuple[Step, list[int]]]:
    for found in filter(None, map(_TARGET.fullmatch, lines)):
        target, context = span_of(found["target"].strip()), span_of(found["context"] or "")
        step = Step(cast(Kind, found["kind"]), target=target, context=context)
        yield step, [*map(int, re.findall(r"\d+", found["objects"]))]


def _screen_of(things: Sequence[Thing]) -> tuple[Screen, list[int]]:
    """One below the other, and the number of each one's node."""
    height = 2100 // max(len(things), 8)
    views = [
        _view(role, lines, Box(0, 200 + place * height, 1080, 200 + (place + 1) * height))
        for place, (role, lines) in enumerate(things)
    ]
    window = _node("FrameLayout", Box(0, 0, 1080, 2400), *views, package="com.example", hint="")
    screen = Screen(f"<hierarchy>{window}</hierarchy>")
    return screen, [node.number for node in screen.nodes[0].children]


def _view(role: str, lines: Sequence[str], box: Box) -> str:
    touch = {"clickable": str(role != "text").lower(), "checkable": str(role == "switch").lower()}
    if role == "icon":
        box = box._replace(left=box.right - box.height)
    if role in _CLASSES:
        name = {"field": "hint", "icon": "content-desc"}.get(role, "text")
        return _node(_CLASSES[role], box, **touch, **{name: "\n".join(lines)})
    size = box.height // len(lines)
    parts = [
        _node("TextView", Box(40, box.top + place * size, 900, box.top + (place + 1) * size), text=line)
        for place, line in enumerate(lines)
    ]
    return _node("LinearLayout", box, *parts, **touch, **{"resource-id": "tab" if role == "tab" else ""})


def _node(kind: str, box: Box, *children: str, **attributes: str) -> str:
    written = "".join(f" {name}={quoteattr(value)}" for name, value in attributes.items())
    bounds = "[{},{}][{},{}]".format(*box)
    return f'<node class="android.widget.{kind}" bounds="{bounds}"{written}>{"".join(children)}</node>'

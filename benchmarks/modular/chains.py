"""Generates a chain of subgoals, the how-to that words it, and a virtual app to do it in."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from benchmarks.modular.families import ENDINGS
from benchmarks.modular.looks import Look
from emulator.virtual.pages import App, Button, Check, Element, Field, Icon, Page, Row, State, Switch, first_state
from models.step import Kind, Span, Step

# A scene is a sort of page and the steps on it. A tap, a long press or Back leads on to the next scene.
_WAYS = ("list tap", "list tap", "real tap", "real tap", "list hold", "dialog tap", "list find tap", "list swipe tap")
_WORDINGS: dict[Kind, tuple[str, ...]] = {
    "open": ("[Open] <>", "[Open] the <> app", "[Launch] <>", "[Start] <>"),
    "tap": ("[Tap] <>", "[Tap] on <>", "[Select] <>", '[Click] "<>"', "[Choose] <>", "[Go to] <>"),
    "hold": ("[Touch and hold] <>", "[Long-press] <>", '[Press and hold] "<>"'),
    "type": ('[Type] "{}" in <>', "[Enter] {} in the <> field", 'in the <> box, [write] "{}"'),
    "on": ("[Turn on] <>", "[Enable] <>", "[Switch] <> on", "[Turn] <> on", "[Check] <>"),
    "off": ("[Turn off] <>", "[Disable] <>", "[Switch] <> off", "[Turn] <> off", "[Uncheck] <>"),
    "toggle": ("[Toggle] <>", "[Flip] the <> switch"),
    "swipe": ("[Scroll] {}", "[Swipe] {}"),
    "find": ("[Find] <>", "[Scroll to] <>", "[Look for] <>"),
    "key": ("[Press] <>", "[Press] the <> key"),
}
_JOINS = (". ", ". ", ". Then ", ", then ", " and ", ". Next, ", ".\n")
_PART = re.compile(r"\[(?P<verb>.*?)\]|(?P<target><>)|(?P<argument>\{\})|[^[<{]+")
_APPS = ("Almanac", "Beacon", "Courier", "Ledger", "Orbit", "Pantry", "Quill", "Trails")
_VALUES = ("Lisbon", "42", "blue notebook", "ada@example.com", "7 Elm Street", "weekly plan", "555 0134")


@dataclass(frozen=True, slots=True)
class Goal:
    """What must be true once a step is done."""

    kind: Kind
    label: str
    page: str
    taps: tuple[int, ...] = (0,)
    """How many touches on `label` are right. Any other touch is wrong."""
    changes: State = field(default_factory=dict)
    argument: str = ""


@dataclass(frozen=True, slots=True)
class Chain:
    app: App
    text: str
    steps: list[Step]
    goals: list[Goal]


def chains(looks: Sequence[Look], family: str, count: int, seed: str) -> Iterator[Chain]:
    chance = random.Random(seed)
    return (chain_of(chance.choice(looks), family, chance) for _ in range(count))


def chain_of(look: Look, family: str, chance: random.Random) -> Chain:
    scenes = [*chance.choices(_WAYS, k=chance.randint(0, 3)), *chance.choice(ENDINGS[family]).split(", ")]
    page, goals = _scene("list", "end", Page(""), look, chance)
    state: State = {}
    for number, scene in reversed(list(enumerate(scenes))):
        page, own = _scene(scene, str(number), page, look, chance)
        goals = own + goals
        # An app finds its controls' first values only on the pages that touches lead to, and Back leads on too.
        state |= first_state(App("", "", page))
    name = chance.choice(_APPS)
    if chance.random() < 0.7:
        goals.insert(0, Goal("open", name, page.name))
    return Chain(App(f"com.example.{name.lower()}", name, page, state), *_worded(goals, chance), goals)


def _scene(scene: str, name: str, following: Page, look: Look, chance: random.Random) -> tuple[Page, list[Goal]]:
    sort, *kinds = scene.split()
    if sort == "real":
        layout = chance.choice(look.layouts)
        label = chance.choice(layout)[0]
        drawn = [
            (Icon if icon else Button)(own, bounds=box, tap=following if own == label else None)
            for own, icon, box in layout
        ]
        return Page("", name=name, kind="bare", fixed=drawn), [Goal("tap", label, following.name, (1,))]
    title, *labels = chance.sample(list(look.labels.values()), len(look.labels))
    count = chance.randint(*{"list": (3, 32), "form": (1, 10), "dialog": (1, 4)}[sort])
    items = [_filler(sort, labels.pop(), name, chance) for _ in range(count)]
    goals, buttons = [], []
    for kind in kinds:
        element, goal = _element(kind, labels.pop(), name, following, chance)
        goals.append(goal)
        if kind == "tap" and sort != "list" and chance.random() < 0.6:
            buttons.append(Button(goal.label, tap=following))
        elif element:
            items.insert(chance.randint(0, len(items)), element)
    shape = "dialog" if sort == "dialog" else "page"
    return Page(title, items, name=name, kind=shape, actions=buttons, back=following if "key" in kinds else None), goals


def _filler(sort: str, label: str, page: str, chance: random.Random) -> Element:
    draw, key = chance.random(), f"{page} {label}"
    if sort == "form" and draw < 0.6:
        return Field(label, key=key)
    return chance.choice((Switch, Check))(label, key=key, on=chance.random() < 0.5) if draw > 0.7 else Row(label)


def _element(kind: Kind, label: str, page: str, following: Page, chance: random.Random) -> tuple[Element | None, Goal]:
    key = f"{page} {label}"
    match kind:
        case "tap" | "hold":
            return Row(label, **{kind: following}), Goal(kind, label, following.name, (1,))
        case "on" | "off" | "toggle":
            now = chance.random() < 0.5
            wanted = {"on": True, "off": False, "toggle": not now}[kind]
            switch = chance.choice((Switch, Switch, Check))(label, key=key, on=now)
            return switch, Goal(kind, label, page, (int(now != wanted),), {key: wanted})
        case "type":
            value = chance.choice(_VALUES)
            return Field(label, key=key), Goal(kind, label, page, (0, 1), {key: value}, value)
        case "swipe":
            return None, Goal(kind, "", page, argument=chance.choice(("up", "down")))
        case "key":
            return None, Goal(kind, "Back", following.name)
    return Row(label), Goal(kind, label, page)


def _worded(goals: list[Goal], chance: random.Random) -> tuple[str, list[Step]]:
    text, steps = "", []
    for goal in goals:
        text += chance.choice(_JOINS) if text else ""
        template, spans = chance.choice(_WORDINGS[goal.kind]), {}
        # A goal names the way that the finger goes, and scrolling names the way that the eye does.
        argument = {"up": "down", "down": "up"}[goal.argument] if template == "[Scroll] {}" else goal.argument
        for part in _PART.finditer(template):
            said = {"verb": part["verb"], "target": goal.label, "argument": argument}.get(part.lastgroup, part[0])
            if part.lastgroup == "verb" and text.rstrip()[-1:] not in ".":
                said = said.lower()
            if part.lastgroup:
                spans[part.lastgroup] = Span(said, len(text), len(text) + len(said))
            text += said
        steps.append(Step(goal.kind, **spans))
    return text + ".", steps

"""The parts that synthetic commands are made of: how a step is worded, and how a screen is altered."""

import re
from dataclasses import dataclass, replace
from random import Random

from emulator.geometry import Box
from models.screen.objects import ScreenObject
from models.step import SWITCH_KINDS, Kind, Span, Step
from models.training.grounding import ricosca
from models.training.grounding.ricosca import TYPE_WORDS, is_named
from models.training.grounding.vocabulary import LabelVocabulary
from models.wording import wording

_LOOKS = ("round", "big", "small", "blue", "green", "red")


@dataclass(frozen=True, slots=True)
class Command:
    step: Step
    objects: list[ScreenObject]
    target: ScreenObject | None


def span_of(text: str) -> Span | None:
    return Span(text, 0, len(text)) if text else None


def relabelled(found: ScreenObject, label: str) -> ScreenObject:
    node = replace(found.node, description="")
    source = found.source if is_named(found) else "description"
    return replace(found, node=node, label=label, details=(), identifier="", source=source)


class Stage:
    """One real screen, and the dice."""

    def __init__(
        self,
        objects: list[ScreenObject],
        display: Box,
        row: dict[str, str],
        vocabulary: LabelVocabulary,
        random: Random,
    ) -> None:
        self.objects, self.display, self.vocabulary, self.random = objects, display, vocabulary, random
        self.app_labels = vocabulary.labels.get(row.get("package", "")) or vocabulary.all_labels
        self.placed, self.flat = row.get("geometry") != "synthetic", row.get("geometry") == "leaves"
        self.targets = [found for found in objects if found.point and (found.touchable or self.flat)]
        keys = [wording(found.label).key for found in self.targets]
        self.named = [o for o, key in zip(self.targets, keys, strict=True) if is_named(o) and keys.count(key) == 1]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, among: list[ScreenObject]) -> ScreenObject | None:
        return self.random.choice(among) if among else None

    def say(self, name: str, found: ScreenObject, context: str | None = None) -> Step:
        """A step for the object under this name, dressed as how-tos dress it."""
        kinds: list[Kind] = ["tap", "hold", "find", "open"]
        [kind] = self.random.choices(kinds, [30, 1, 1.5, 0.7 * (found.role == "button")])
        noun = self.random.choice(TYPE_WORDS[found.role])
        if found.role == "field" and self.chance(0.7):
            kind = "type"
        elif found.role in ("switch", "checkbox") and self.chance(0.6):
            kind = self.random.choice(SWITCH_KINDS)
        if kind == "open":
            noun = "app"
        if self.chance(0.45 if found.role in ("icon", "field", "tab") or kind == "open" else 0.12):
            name = f"{name} {noun}"
            name = f"{self.random.choice(_LOOKS)} {name}" if found.role == "icon" and self.chance(0.08) else name
        elif self.chance(0.04):
            name = " or ".join(self.random.sample([name, self.random.choice(self.vocabulary.all_labels)[:30]], 2))
        return Step(kind, target=span_of(name), context=span_of(self.context(found) if context is None else context))

    def context(self, found: ScreenObject) -> str:
        if self.placed and self.chance(0.5 if found.role in ("icon", "tab") else 0.12):
            return self.place(found)
        if self.chance(0.08):
            above = [o for o in self.objects if o.role == "text" and is_named(o) and o.bounds.top < found.bounds.top]
            heading = above[-1].label if above and self.chance(0.7) else self.random.choice(self.app_labels)
            return f'Under "{heading[:30]}"'
        return self.random.choice(self.vocabulary.contexts) if self.vocabulary.contexts and self.chance(0.08) else ""

    def place(self, found: ScreenObject) -> str:
        place = ricosca.cell(found, self.display)
        if "left" in place or "right" in place:
            return re.sub(" (left|right) corner", "", place) if self.chance(0.3) else place
        return "" if "center" in place and self.chance(0.8) else place

    def swapped(
        self, old: ScreenObject, new: ScreenObject | None, within: list[ScreenObject] | None = None
    ) -> list[ScreenObject]:
        """The screen with one object changed or taken out, also where its label is another's caption."""
        caption = new.label if new else ""
        others = [o for o in within or self.objects if o is not old or new]
        return [
            new if new and o is old else replace(o, caption=caption) if o.caption and o.caption == old.label else o
            for o in others
        ]

    def perhaps_removed(self, step: Step, objects: list[ScreenObject], found: ScreenObject, odds: float) -> Command:
        if self.chance(odds):
            return Command(step, self.swapped(found, None, objects), None)
        return Command(step, objects, found)

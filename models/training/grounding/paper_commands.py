"""Fresh synthetic commands for each update: RicoSCA's three rules, worded as loosely as how-tos are."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from emulator.screen import Screen
from models.english.targets import THINGS
from models.english.verbs import GOING, OPENING, SWIPING, SWITCHING, TAPPING, TYPING, TYPING_LOOSELY
from models.grounder.placement import series
from models.screen.grouping import Role
from models.screen.windows import once_per_screen, windows_of
from models.step import Kind
from models.training.grounding import ricosca
from models.training.grounding.paper_inputs import Names, choices_on, names_of

VERBS: dict[Kind, tuple[str, ...]] = {
    "tap": (*TAPPING, *OPENING, *SWITCHING, *(f"{verb} to" for verb in GOING), "touch", "hit", "check", ""),
    "type": (*TYPING, *TYPING_LOOSELY),
    "swipe": SWIPING,
}
"""The paper's three operations. A hop of a path, as in "Settings > Display", may have no verb."""
_THINGS = sorted(THINGS)
_ODDS_OF_ROLE: dict[Role, float] = {"icon": 1.5, "field": 2, "text": 0.1, "image": 0.2}
_WORDS_FOR_PLACE = {"top": "upper", "bottom": "lower", "at": "in", "corner": ""}


@dataclass(frozen=True, slots=True)
class Commands:
    """Phrases for a screen whose objects go by `names`, and the index of each one's object."""

    screen: Screen
    names: list[Names]
    phrases: list[str]
    targets: list[int]


@dataclass(frozen=True, slots=True)
class _Target:
    names: Names
    role: Role
    cell: str
    neighbours: list[tuple[str, int]]
    heads_a_list: bool
    takes_typing: bool


@once_per_screen
def _targets_on(screen: Screen) -> list[_Target]:
    objects, display = choices_on(screen), windows_of(screen).display
    numbers = {found.node: index for index, found in enumerate(objects)}
    fields = [found for found in objects if found.role == "field"]
    typed_into = next((found for found in fields if found.node.focused), fields[0] if fields else None)
    return [
        _Target(
            names_of(found),
            found.role,
            ricosca.cell(found, display),
            [(side, numbers[other.node]) for side, other in ricosca.neighbours(found, objects)],
            bool(size > 2 and first and found.listed),
            found is typed_into,
        )
        for found, size, first in zip(objects, *series(objects, 1), strict=True)
    ]


class CommandWriter:
    def __init__(self, screens: Iterable[Screen], random: Random) -> None:
        self._random = random
        names: dict[Role, set[Names]] = defaultdict(set)
        for screen in screens:
            for target in _targets_on(screen):
                names[target.role].add(target.names)
        self._names = {role: sorted(found) for role, found in names.items()}
        labels = " ".join(one.label for found in names.values() for one in found)
        self._words = sorted(set(filter(str.isalpha, labels.lower().split())))

    def write(self, screen: Screen, count: int, renamed: float) -> Commands:
        """The share `renamed` of its objects take other objects' names, or a network learns the screens by heart."""
        targets = _targets_on(screen)
        swaps = {
            target.names.label: self._random.choice(self._names[target.role])
            for target in targets
            if self._chance(renamed)
        }
        names = [swaps.get(target.names.label, target.names) for target in targets]
        odds = [_ODDS_OF_ROLE.get(target.role, 1) for target in targets]
        chosen = self._random.choices(range(len(targets)), odds, k=count)
        return Commands(screen, names, [self._phrase(targets[index], names[index], names) for index in chosen], chosen)

    def _phrase(self, target: _Target, own: Names, names: list[Names]) -> str:
        noun = self._random.choice(ricosca.TYPE_WORDS[target.role])
        if target.takes_typing and self._chance(0.2):
            return ""
        if target.heads_a_list and self._chance(0.2):
            return f"first {self._random.choice(('result', noun, self._random.choice(_THINGS)))}"
        name = self._name(own)
        if target.neighbours and self._chance(0.12):
            side, other = self._random.choice(target.neighbours)
            side = "next to" if side.startswith("to") and self._chance(0.5) else side
            return f"{name if self._chance(0.5) else ''} {noun} {side} {self._shortened(names[other].label)}"
        if not name or self._chance(0.15 if target.role == "icon" else 0.02):
            # People name an icon by its looks, which the screen's words do not give.
            unknown = self._random.choice(self._words) if self._chance(0.5) else ""
            return f"{unknown} {noun} {self._place(target)}"
        noun = noun if self._chance(0.35) else self._random.choice(_THINGS) if self._chance(0.1) else ""
        place = self._place(target) if self._chance(0.4 if target.role in ("icon", "tab") else 0.1) else ""
        return f"{name} {noun} {place}"

    def _name(self, names: Names) -> str:
        others = [name for name in (names.details, names.identifier) if name]
        return self._shortened(self._random.choice(others) if others and self._chance(0.15) else names.label)

    def _shortened(self, name: str) -> str:
        words = name.split()
        if len(words) < 2 or (len(words) < 8 and self._chance(0.7)):
            return name
        size = self._random.randint(1, min(len(words) - 1, 4))
        start = 0 if self._chance(0.6) else self._random.randint(0, len(words) - size)
        return " ".join(words[start : start + size])

    def _place(self, target: _Target) -> str:
        words = target.cell.split()
        words = words[:3] if self._chance(0.25) else words
        return " ".join(_WORDS_FOR_PLACE.get(word, word) if self._chance(0.4) else word for word in words)

    def _chance(self, odds: float) -> bool:
        return self._random.random() < odds

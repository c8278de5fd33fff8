"""How-tos for the demo phone, each with the touches that are right and the state that it must leave."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from emulator.virtual import VirtualPhone


@dataclass(frozen=True, slots=True)
class Errand:
    text: str
    taps: tuple[str, ...]
    """In order. A switch that is right already, or a field that has the focus, needs none."""
    state: Mapping[str, object] = field(default_factory=dict)
    page: str | None = None
    typed: tuple[str, ...] = ()

    def is_done(self, phone: VirtualPhone) -> bool:
        return self.page in (None, phone.page_under_popups) and all(
            phone.state.get(key) == value for key, value in self.state.items()
        )


_SWITCHES = [
    (("Network & internet", "Wi-Fi"), "Wi-Fi", "Use Wi-Fi"),
    (("Network & internet", "Mobile network"), "Roaming", "Roaming"),
    (("Connected devices", "Connection preferences"), "NFC", "NFC"),
    (("Battery",), "Battery percentage", "Battery percentage"),
    (("Display",), "Dark theme", "Dark theme"),
    (("Display",), "Night Light", "Night Light"),
    (("Accessibility",), "Mono audio", "Mono audio"),
    (("System", "Date & time"), "Use 24-hour format", "Use 24-hour format"),
]


def _switch(chance: random.Random) -> Errand:
    (path, name, label), on = chance.choice(_SWITCHES), chance.random() < 0.5
    text = f"Open Settings. Tap {' > '.join(path)}. Turn {'on' if on else 'off'} {name}."
    return Errand(text, (*path, label), {name: on})


def _timeout(chance: random.Random) -> Errand:
    length = chance.choice(["15 seconds", "1 minute", "5 minutes", "10 minutes", "30 minutes"])
    text = f"Open the Settings app. Tap Display, then Screen timeout. Select {length}."
    return Errand(text, ("Display", "Screen timeout", length), {"Screen timeout": length})


def _page(chance: random.Random) -> Errand:
    path = chance.choice([("About phone", "Legal information"), ("Location", "Location services"), ("Storage",)])
    return Errand(f"Open Settings. {' '.join(f'Tap {name}.' for name in path)}", path, page=path[-1])


def _contact(chance: random.Random) -> Errand:
    name, phone = f"Shop {chance.randrange(1000)}", f"555-01{chance.randrange(10, 99)}"
    text = (
        f'Open Contacts. Tap Create contact. Type "{name}" in the First name field. '
        f'Type "{phone}" in the Phone field. Tap Save.'
    )
    return Errand(text, ("Create contact", "First name", "Phone", "Save"), {"Phone": phone}, name, (name, phone))


def _label(chance: random.Random) -> Errand:
    name = chance.choice(["Work", "Books", "Garden"])
    return Errand(f"Open the Notes app. Tap {name}.", (name,), page=name)


def _snooze(chance: random.Random) -> Errand:
    length = chance.choice(["5 minutes", "15 minutes"])
    text = f"Open the Clock app. Tap More options > Settings. Tap Snooze length, and choose {length}."
    return Errand(text, ("More options", "Settings", "Snooze length", length), {"Snooze length": length})


def _reset(_: random.Random) -> Errand:
    text = "Open Settings. Tap System > Reset options > Reset app preferences. Tap Reset."
    return Errand(text, ("System", "Reset options", "Reset app preferences", "Reset"), {"app preferences reset": True})


_MAKERS: list[Callable[[random.Random], Errand]] = [
    _switch,
    _switch,
    _switch,
    _timeout,
    _page,
    _contact,
    _label,
    _snooze,
    _reset,
]


def errand(chance: random.Random) -> Errand:
    return chance.choice(_MAKERS)(chance)

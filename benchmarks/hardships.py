"""What real phones do that a plain virtual one does not, each with an errand that meets it."""

import random
from dataclasses import dataclass, fields

from benchmarks.errands import Errand
from emulator.virtual import DEMO_APPS, Traits
from emulator.virtual.pages import App, Button, Page, Row, Set
from emulator.virtual.traits import PLAIN

_GALLERY = Page("Gallery", [Button("Sunset", double_tap=Set("zoomed", True))], swipe_up=Page("Details"))
APPS = (
    *DEMO_APPS,
    App("com.example.gallery", "Gallery", _GALLERY),
    App("io.x7.q", "Seed Diary", Page("Diary", [Row("Plants", tap=Page("Plants"))])),
    *(App(f"io.x7.p{number}", f"Puzzle {number}", Page("Puzzle")) for number in range(40)),
)
"""Enough to fill three pages of a drawer. Seed Diary is on the last, and its package does not tell its name."""


@dataclass(frozen=True, slots=True)
class Hardship:
    errand: Errand
    traits: Traits = PLAIN
    shade: bool = False
    """It is open when the run starts."""
    screenshots: bool = False


def _battery(between: str = "") -> Errand:
    return Errand(f"Open Settings. {between}Tap Battery.", ("Battery",), page="Battery")


_CONTACT = Errand(
    'Open Contacts. Tap Create contact. Type "Bakery" in the Company field. Tap Save.',
    ("Create contact", "Company", "Save"),
    {"Company": "Bakery"},
    typed=("Bakery",),
)
_REFRESHING = Traits(pull_to_refresh=True)
HARDSHIPS = {
    "focused container": Hardship(_CONTACT, Traits(focused_container=True)),
    "Android 17": Hardship(_battery(), Traits(android=17)),
    "pull-to-refresh in a search": Hardship(_battery("Check that Invoices is not shown. "), _REFRESHING),
    "pull-to-refresh at the top": Hardship(_battery("Scroll to the bottom. Scroll to the top. "), _REFRESHING),
    "screen timeout": Hardship(_battery("Wait 30 seconds. "), Traits(screen_timeout=15, lock="swipe")),
    "shade": Hardship(_battery(), shade=True),
    "splash page": Hardship(_battery(), Traits(splash=4)),
    "tall status bar": Hardship(Errand("Open Gallery. Swipe up.", (), page="Details"), Traits(status_bar=173)),
    "paged drawer": Hardship(
        Errand("Open the Seed Diary app. Tap Plants.", ("Seed Diary", "Plants"), page="Plants"),
        Traits(paged_drawer=True),
    ),
    "second display": Hardship(_battery(), Traits(second_display=True)),
    "slow double tap": Hardship(
        Errand("Open Gallery. Double-tap Sunset.", ("Sunset", "Sunset"), {"zoomed": True}), screenshots=True
    ),
}


def drawn_traits(chance: random.Random) -> Traits:
    """Each hardship's traits on half of the phones. Every phone refreshes, since no run may ever set that off."""
    chosen = [_REFRESHING, *(one.traits for one in HARDSHIPS.values() if chance.random() < 0.5)]
    names = [field.name for field in fields(Traits)]
    return Traits(**{n: getattr(one, n) for one in chosen for n in names if getattr(one, n) != getattr(PLAIN, n)})

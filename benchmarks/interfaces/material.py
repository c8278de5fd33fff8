"""The app on the benchmark's phones, and the how-tos and screens that are sent. A `salt` makes a text a new one."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice, product
from pathlib import Path

from emulator.virtual.pages import App, Field, Frame, Page, Row, Scripted, Switch

OPEN = "Open Garden."
CATALOGUE = "com.example.catalogue"
_BEDS = ("Herbs", "Roses", "Orchard", "Pond", "Lawn")
_CHORES = ("Watering", "Lighting", "Heating", "Feeding", "Misting", "Shading")
_PLANTS = ("Basil", "Tulip", "Quince", "Fern", "Clover", "Dahlia", "Leek", "Poppy", "Willow", "Sorrel", "Iris")

GARDEN = App(
    "com.example.garden",
    "Garden",
    Page(
        "Garden",
        [
            Field("Note"),
            Field("Password", password=True),
            Row("Plot number", "G-17"),
            *(Row(bed, tap=Page(bed, [Switch(chore, key=f"{bed} {chore}") for chore in _CHORES])) for bed in _BEDS),
        ],
    ),
)


def catalogue(nodes: int) -> App:
    return App(CATALOGUE, "Catalogue", Scripted("rows", [Frame(screen(nodes))]))


def plant(number: int, salt: int = 0) -> str:
    return f"{_PLANTS[number % len(_PLANTS)]} {1000 * salt + number}"


def screen(nodes: int, salt: int = 0) -> str:
    """A list whose rows have two nodes each."""

    def view(kind: str, top: int, bottom: int, extra: str = "", inside: str = "") -> str:
        place = f'package="{CATALOGUE}" bounds="[0,{top}][1080,{bottom}]"'
        return f'<node class="android.widget.{kind}" {place} {extra}>{inside}</node>'

    def row(number: int) -> str:
        edges = 100 * number, 100 * number + 100
        return view(
            "LinearLayout", *edges, 'clickable="true"', view("TextView", *edges, f'text="{plant(number, salt)}"')
        )

    return f"<hierarchy>{view('FrameLayout', 0, 50 * nodes, '', ''.join(map(row, range(nodes // 2))))}</hierarchy>"


def switching(count: int, salt: int = 0) -> list[str]:
    """Steps that open the app, and turn on one switch after another."""
    visits = (
        (f"Tap {bed}.", f"Turn on {chore}.", "Press Back.")
        for chore, bed in islice(cycle(product(_CHORES, _BEDS)), salt, salt + count)
    )
    return [OPEN, *(step for visit in visits for step in visit)][:count]


def filling(count: int, field: str) -> list[str]:
    """Steps that type the value of the field's name in it, never the same text twice running, and save another."""
    pairs = (
        (f'Type "${{{field.upper()}}}{end}" in {field}.', f"Save the value of Plot number as PLOT_{number}.")
        for number, end in zip(range(count), cycle(("", "7")))
    )
    return [OPEN, *(step for pair in pairs for step in pair)][:count]


def _listed(head: str, item: str, foot: str = "") -> Callable[[Sequence[str]], str]:
    return lambda steps: head + "".join(item.format(step, number) for number, step in enumerate(steps, 1)) + foot


MARKUPS = {
    "plain text": (".txt", " ".join),
    "Markdown": (".md", _listed("# Look after the garden\n\n", "{1}. {0}\n")),
    "HTML": (".html", _listed("<h1>Look after the garden</h1>\n<ol>\n", "<li>{0}</li>\n", "</ol>\n")),
    "reStructuredText": (".rst", _listed("Look after the garden\n=====================\n\n", "#. {0}\n")),
    "AsciiDoc": (".adoc", _listed("= Look after the garden\n\n", ". {0}\n")),
    "Gherkin": (".feature", _listed("Feature: Garden\n  Scenario: Look after it\n", "    * {0}\n")),
}


def write_articles(folder: Path, articles: dict[str, Sequence[str]]) -> Path:
    """A file for each title."""
    folder.mkdir(exist_ok=True)
    for number, (title, steps) in enumerate(articles.items()):
        (folder / f"{number:04}.md").write_text(_listed(f"# {title}\n\n", "{1}. {0}\n")(steps))
    return folder


def goal(number: int) -> str:
    return f"Look after {plant(number)}"

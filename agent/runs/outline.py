"""What a phone shows, as data and as a summary to speak. The screen is masked before it gets here."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from agent.finding.lists import scrollables
from agent.safety.secrets import MASK
from agent.speech import listed, quoted
from emulator.screen import Screen
from models.controls.switches import is_on
from models.english.labels import UP_BUTTON
from models.grounder.grounder import Grounder
from models.icons.sights import Glimpse
from models.languages.labels import may_say
from models.screen.grouping import Role
from models.screen.identity import Page
from models.screen.layers import keyboard_box
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, is_launcher

_MOST_OBJECTS, _MOST_SPOKEN = 200, 12
_LONGEST_TEXT = 200
_SHORT_DETAIL = 25
"""A row's value is spoken. Its longer summary is not."""


class ShownObject(BaseModel):
    role: Role
    label: str
    details: list[str] = Field(description="Its other words, such as a row's summary.")
    on: bool | None = Field(description="Of a switch, a check box or a radio button.")
    value: str | None = Field(description="What a field holds.")
    selected: bool
    enabled: bool
    covered: bool
    bounds: tuple[int, int, int, int]
    point: tuple[int, int] | None = Field(description="Where to touch it, if it takes a touch now.")


class Outline(BaseModel):
    summary: str = Field(description="A few sentences to speak.")
    app: str = Field("", description="The package in front.")
    page: str = Field("", description="The title of the page or the dialog, if it has one.")
    dialog: bool = False
    scrolls: bool = False
    size: tuple[int, int] | None = Field(None, description="Its width and height in pixels, if the screen is on.")
    objects: list[ShownObject] = Field([], description="From the top. With a dialog in front, only its own.")
    more: int = Field(0, description=f"How many objects are left out, beyond the first {_MOST_OBJECTS}.")
    run: str | None = Field(None, description="The run that is driving the phone. The screen is the last that it saw.")


def outline_of(glimpse: Glimpse | None, grounder: Grounder, run: str | None = None) -> Outline:
    """Without a glimpse, the screen is off."""
    if not glimpse:
        return Outline(summary="The screen is off.")
    screen = glimpse.screen
    things = [one for one in grounder.pictures.named(app_objects(screen), glimpse) if one.label or one.touchable]
    front = Page.of(screen)
    in_dialog, page, scrolls = front.is_dialog, _cut(front.title), bool(scrollables(screen, sideways=False))
    place = "A dialog" if in_dialog else "The page" if page else "A page with no title"
    place = "The home screen" if is_launcher(screen) and not in_dialog else f"{place} {quoted(page)}" if page else place
    spoken = [one for one in things if not (one.role == "text" and _cut(one.label) == page and not one.details)]
    sentences = [place, *_contents([one for one in spoken if not may_say(UP_BUTTON, one.label)])]
    sentences += ["The list scrolls"] * scrolls + ["The keyboard is open"] * bool(keyboard_box(screen))
    return Outline(
        summary=". ".join(sentences) + ".",
        app=_cut(front.package),
        page=page,
        dialog=in_dialog,
        scrolls=scrolls,
        size=(screen.bounds.right, screen.bounds.bottom),
        objects=list(map(_shown, things[:_MOST_OBJECTS])),
        more=len(things[_MOST_OBJECTS:]),
        run=run,
    )


def stored_outline(screen: Screen, grounder: Grounder) -> Outline:
    """Of a screen from the journal, which has no picture to name its icons by."""
    return outline_of(Glimpse(screen, lambda: None), grounder)


def _shown(thing: ScreenObject) -> ShownObject:
    return ShownObject(
        role=thing.role,
        label=_cut(thing.label),
        details=list(map(_cut, thing.details)),
        on=is_on(thing.switch) if thing.switch else None,
        value=_cut(thing.node.content) if thing.node.editable else None,
        selected=thing.node.selected,
        enabled=thing.enabled,
        covered=thing.obstacle is not None,
        bounds=thing.bounds,
        point=thing.point if thing.touchable else None,
    )


def _contents(things: list[ScreenObject]) -> Iterator[str]:
    """The first things from the top, and then the buttons, which a long list must not crowd out."""
    named = [_shown(one) for one in things if one.label and (one.touchable or one.source != "identifier")]
    buttons = [one for one in named if one.role in ("button", "icon") and one.enabled][:_MOST_SPOKEN]
    rest = [one for one in named if one not in buttons][:_MOST_SPOKEN]
    yield from map(_phrase, rest)
    if buttons:
        yield f"{'Buttons' if buttons[1:] else 'Button'}: {listed([one.label for one in buttons])}"
    if more := len(named) - len(rest) - len(buttons):
        yield f"And {more} more"
    if unnamed := sum(not one.label for one in things):
        yield f"{unnamed} {'controls have' if unnamed > 1 else 'control has'} no name"
    if not things:
        yield "Nothing on it can be read"


def _phrase(thing: ShownObject) -> str:
    if thing.value is not None:
        state = ["a text field", "hidden" if MASK in thing.value else quoted(thing.value) if thing.value else "empty"]
    elif thing.on is not None:
        words = {"radio": ("not selected", "selected"), "checkbox": ("not checked", "checked")}
        state = [words.get(thing.role, ("off", "on"))[thing.on]]
    else:
        # A lone letter is an icon font's glyph.
        details = [one for one in thing.details if one[1:] or one.isdigit()][:1]
        details = [one for one in details if len(one) <= _SHORT_DETAIL or not thing.point]
        state = ["hidden" if MASK in one else quoted(one) for one in details]
        state += [f"a {thing.role}"] * (thing.role in ("tab", "slider")) + ["selected"] * thing.selected
    return ", ".join([quoted(thing.label), *state, *["disabled"] * (not thing.enabled)])


def _cut(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TEXT else line[: _LONGEST_TEXT - 1] + "…"

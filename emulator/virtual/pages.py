"""The data that a virtual app is written in: pages, the elements on them, and what a touch on each does."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeAlias

from emulator.geometry import Box

State = dict[str, Any]
"""What every switch, field and choice of a phone holds, by key. Values are replaced, never changed in place."""

Effect: TypeAlias = (
    "Page | Scripted | Back | Replace | Set | Launch | Later | Sequence[Effect] | Callable[[State], Effect] | None"
)
"""A page opens. A sequence happens in order. A function may change the state, and says what else happens."""


@dataclass(frozen=True, slots=True)
class Back:
    pages: int = 1


@dataclass(frozen=True, slots=True)
class Replace:
    page: "Page | Scripted"


@dataclass(frozen=True, slots=True)
class Set:
    key: str
    value: object


@dataclass(frozen=True, slots=True)
class Launch:
    package: str


@dataclass(frozen=True, slots=True)
class Later:
    """The page stays as it is, and takes touches, until the time is up."""

    seconds: float
    effect: Effect


@dataclass(frozen=True, slots=True, eq=False)
class Element:
    label: str
    _: KW_ONLY
    tap: Effect = None
    hold: Effect = None
    double_tap: Effect = None
    """What a second touch does, if it comes 40 to 300 ms after the first."""
    drag: Callable[[str, State], Effect] | None = None
    """What holding it and dragging it does, given the label of the element that it is dropped on."""
    bounds: Box | None = None
    """An exact place, in screen pixels before any scrolling. Without it, the element follows the one before."""
    id: str = ""
    enabled: bool | str = True
    """Or the key of the state that enables it."""


@dataclass(frozen=True, slots=True, eq=False)
class Row(Element):
    summary: str = ""
    """As in a Text and a page's title, `{key}` shows that state. `{orientation}` is Portrait or Landscape."""
    _: KW_ONLY
    title_id: str = "android:id/title"


class Header(Element):
    """The name of a group of rows."""


class Text(Element):
    """Words that take a touch only if they have a `tap`."""


class Button(Element):
    """A labelled button."""


class Icon(Element):
    """A picture whose label, if any, is its description."""


class Tile(Element):
    """A card of a Strip, or a cell of a Grid."""


class Spinner(Element):
    """An endless progress indicator."""


@dataclass(frozen=True, slots=True, eq=False)
class Control(Element):
    """An element with a state, which is kept under its label unless it has a key."""

    _: KW_ONLY
    key: str = ""

    @property
    def slot(self) -> str:
        return self.key or self.label


@dataclass(frozen=True, slots=True, eq=False)
class Switch(Control):
    """A touch flips it, unless `tap` says otherwise."""

    summary: str = ""
    _: KW_ONLY
    on: bool = False
    bar: bool = False
    """Draw it as the main switch of its page."""
    opens: Effect = None
    """What the rest of the row does, when only the switch itself flips it."""


class Check(Switch):
    """A check box."""


@dataclass(frozen=True, slots=True, eq=False)
class Radio(Control):
    """A touch puts its label in the state that its group shares as `key`, and then `tap` happens."""

    _: KW_ONLY
    on: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Field(Control):
    """Its label is its hint."""

    _: KW_ONLY
    value: str = ""
    password: bool = False
    focused: bool = False
    read_only: bool = False
    max_length: int | None = None
    enter: Effect = None


@dataclass(frozen=True, slots=True, eq=False)
class Group(Element):
    items: Sequence["Item"]


class Strip(Group):
    """Tiles that scroll sideways."""


class Grid(Group):
    """Tiles, four abreast."""


class Pager(Group):
    """Tiles in pages of twenty, which a sideways swipe turns."""


@dataclass(frozen=True, slots=True)
class When:
    """Items that are there only while a state has a value. A missing state counts as False."""

    key: str
    value: object
    items: Sequence["Item"]


Item: TypeAlias = "Element | When | Callable[[State], Sequence[Item]]"


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    title: str
    items: Sequence[Item] = ()
    """The list, which scrolls if it is too long."""
    _: KW_ONLY
    name: str = ""
    """What the record calls it, if not its title."""
    kind: Literal["page", "bare", "dialog", "menu"] = "page"
    """A bare page has no toolbar. A dialog or a menu removes the page beneath from the dump."""
    actions: Sequence[Item] = ()
    """Icons and buttons at the right of the toolbar; a dialog's buttons."""
    menu: Sequence[Item] = ()
    """Rows behind "More options"."""
    tabs: Sequence[str] = ()
    """Along the bottom. The chosen one is the state "<title> tab"."""
    fab: Icon | None = None
    fixed: Sequence[Item] = ()
    """Elements with bounds, drawn over the rest in this order. They don't scroll."""
    viewport: Box | None = None
    """An exact place for the list."""
    opening: Effect = None
    back: Effect = Back()
    """What the Back key and "Navigate up" do."""
    swipe_up: Effect = None
    pull_down: Effect = None
    """What a pull or a flick past the list's top does: `Back()` for a sheet."""
    package: str = ""
    """The owner of the window, if not the app."""

    @property
    def tab_key(self) -> str:
        return f"{self.title} tab"


@dataclass(frozen=True, slots=True)
class Frame:
    """A dump that is served as it is, for so many seconds and so many dumps. The last of a page stays."""

    xml: str
    seconds: float = 0.0
    dumps: int = 1


@dataclass(frozen=True, slots=True, eq=False)
class Scripted:
    """A page of raw dumps. A touch outside all its targets, if it has any, is a miss."""

    name: str
    frames: Sequence[Frame]
    targets: Mapping[Box, Effect] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, eq=False)
class App:
    package: str
    label: str
    main: Page | Scripted
    state: Mapping[str, object] = field(default_factory=dict)
    """First values, beside those that the controls declare."""
    _: KW_ONLY
    permissions: Sequence[str] = ()
    """The runtime permissions that it requests. None is granted at first."""
    links: Mapping[str, Callable[[re.Match[str]], Effect]] = field(default_factory=dict)
    """For each pattern of addresses that it opens, what happens on its first page."""
    turns: bool = True
    """Otherwise it keeps to portrait."""

    @property
    def activity(self) -> str:
        return f"{self.package}/.MainActivity"


def permission_key(package: str, permission: str) -> str:
    return f"{package} {permission}"


def dialog(title: str, message: str | Sequence[Item], *buttons: Button, package: str = "") -> Page:
    """A dialog whose buttons close it before they do anything else."""
    closing = [Button(button.label, tap=[Back(), button.tap], id=button.id) for button in buttons]
    items = [Text(message, id="android:id/message")] if isinstance(message, str) else message
    return Page(title, items, kind="dialog", actions=closing, package=package)


def recorded(steps: Sequence[tuple[str, Box]], *, end: str | None = None, package: str = "recorded") -> App:
    """An app that plays back (dump, target) pairs, as the pages "0", "1", ... and "end", which shows `end`."""
    page = Scripted("end", [Frame(steps[-1][0] if end is None else end)])
    for number, (xml, target) in reversed(list(enumerate(steps))):
        page = Scripted(str(number), [Frame(xml)], {target: Replace(page)})
    return App(package, "Recorded", page)


def first_state(app: App) -> State:
    """What the app's controls hold at the start, as far as they can be found without running its functions."""
    state: State = {permission_key(app.package, permission): False for permission in app.permissions}
    waiting: list[object] = [app.main]
    while waiting:
        match part := waiting.pop():
            case Switch():
                state.setdefault(part.slot, part.on)
                waiting.append(part.opens)
            case Radio(on=True):
                state[part.slot] = part.label
            case Field():
                state.setdefault(part.slot, part.value)
                waiting.append(part.enter)
            case Page():
                state |= {part.tab_key: part.tabs[0]} if part.tabs else {}
                waiting += [part.items, part.actions, part.menu, part.fab, part.fixed, part.swipe_up, part.pull_down]
            case Group(items=inner) | When(items=inner):
                waiting += inner
            case Replace(page=next_part) | Later(effect=next_part):
                waiting.append(next_part)
            case list() | tuple():
                waiting += part
        if isinstance(part, Element):
            waiting += [part.tap, part.hold, part.double_tap]
    return state | dict(app.state)

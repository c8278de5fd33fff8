"""What is really going on in a virtual phone: its apps' page stacks and state, and what each input does to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from emulator.geometry import Point
from emulator.virtual import system_ui
from emulator.virtual.apps.launcher import launcher
from emulator.virtual.layout import lay_out
from emulator.virtual.pages import (
    App,
    Back,
    Effect,
    Field,
    Later,
    Launch,
    Page,
    Replace,
    Scripted,
    Set,
    State,
    first_state,
)
from emulator.virtual.views import DISPLAY, View, Window, read_windows
from emulator.virtual.widgets import Painter

Lock = Literal["swipe", "pin"]

_SLOP = 21
_EDGE = 40
_FLING = 4


@dataclass(slots=True, eq=False)
class Visit:
    """A page on a stack."""

    page: Page | Scripted
    since: float
    """When it opened; for a scripted page, when its frame came."""
    offsets: dict[str, int] = field(default_factory=dict)
    focus: Field | None = None
    frame: int = 0
    dumps: int = 0


class System:
    def __init__(self, apps: Sequence[App], now: float) -> None:
        self.home = launcher(apps)
        self.apps = {app.package: app for app in [*apps, self.home]}
        self.state: State = {key: value for app in apps for key, value in first_state(app).items()}
        self.now = now
        self.awake = True
        self.lock: Lock | None = None
        self.keyboard = False
        self.front = self.home.package
        self.stacks = {self.front: [Visit(self.home.main, now)]}
        self._due: list[tuple[float, Effect]] = []
        self._drawn: tuple[object, Window] | None = None

    @property
    def visit(self) -> Visit:
        return self.stacks[self.front][-1]

    @property
    def blocked(self) -> bool:
        return not self.awake or self.lock is not None

    @property
    def page_name(self) -> str:
        return "lock screen" if self.blocked else self.name_of(self.visit.page)

    @staticmethod
    def name_of(page: Page | Scripted) -> str:
        return page.name or (page.title if isinstance(page, Page) else "")

    def advance(self, now: float) -> None:
        while self._due and self._due[0][0] <= now:
            self.now, effect = self._due.pop(0)
            self.apply(effect)
        self.now = now

    def script(self, *, dumping: bool = False) -> str | None:
        """The raw dump of the moment, if a scripted page is in front."""
        visit = self.visit
        if self.blocked or isinstance(visit.page, Page):
            return None
        frames = visit.page.frames
        # Frames turn only as a dump begins, so a touch always meets a frame that could have been seen.
        if dumping:
            frame = frames[visit.frame]
            if visit.frame + 1 < len(frames) and visit.dumps >= frame.dumps and self.now >= visit.since + frame.seconds:
                visit.frame, visit.dumps, visit.since = visit.frame + 1, 0, self.now
            visit.dumps += 1
        return frames[visit.frame].xml

    def windows(self) -> Sequence[Window]:
        """From the bottom up."""
        if self.blocked:
            return [system_ui.lock_screen(self.lock == "pin")] if self.awake else []
        page = self.visit.page
        if isinstance(page, Scripted):
            return read_windows(page.frames[self.visit.frame].xml)
        typing = [system_ui.keyboard()] if self.keyboard else []
        return [self._window(page), *typing, system_ui.status_bar(int(self.now // 60)), system_ui.navigation_bar()]

    def apply(self, effect: Effect) -> None:
        match effect:
            case None:
                pass
            case Page() | Scripted():
                self._open(effect)
            case Replace(page):
                self.stacks[self.front].pop()
                self._open(page)
            case Back(pages):
                self._close(pages)
            case Set(key, value):
                self.state[key] = value
            case Launch(package):
                self.launch(package)
            case Later(seconds, later):
                self._due = sorted([*self._due, (self.now + seconds, later)], key=lambda entry: entry[0])
            case Sequence():
                for part in effect:
                    self.apply(part)
            case _:
                self.apply(effect(self.state))

    def launch(self, package: str) -> bool:
        """Bring an app to the front, and say whether it was already running."""
        running = package in self.stacks
        self.front, self.keyboard = package, False
        if not running:
            self.stacks[package] = []
            self._open(self.apps[package].main)
        return running

    def under(self, point: Point) -> list[View]:
        """The views of the top window at a point, the top one first."""
        return next(filter(None, (list(window.root.under(point)) for window in reversed(self.windows()))), [])

    def hit(self, point: Point) -> View | None:
        return next((view for view in self.under(point) if view.label is not None), None)

    def misses(self, point: Point) -> bool:
        page = self.visit.page
        return isinstance(page, Scripted) and bool(page.targets) and not any(box.holds(point) for box in page.targets)

    def touch(self, point: Point, *, long: bool = False) -> None:
        page, view = self.visit.page, self.hit(point)
        if self.blocked:
            return
        if isinstance(page, Scripted):
            self.apply(next((effect for box, effect in page.targets.items() if box.holds(point)), None))
        elif not self.under(point):
            self.apply(page.back)
        elif view and view.enabled:
            if view.field:
                self.visit.focus, self.keyboard = view.field, True
            elif view.key:
                self.press(view.key)
            else:
                self.apply((long and view.hold) or view.tap)

    def swipe(self, start: Point, end: Point, *, fling: bool) -> None:
        across, down = end.x - start.x, end.y - start.y
        sideways = abs(across) > abs(down)
        travel = across if sideways else down
        if abs(travel) <= _SLOP:
            self.touch(start)
        elif self.blocked:
            if self.awake and self.lock == "swipe" and down < -DISPLAY.height // 8:
                self.lock = None
        elif sideways and not _EDGE <= start.x < DISPLAY.right - _EDGE:
            self.press("back")
        elif scroll := next((v.scroll for v in self.under(start) if v.scroll and v.scroll.sideways == sideways), None):
            moved = (travel - _SLOP if travel > 0 else travel + _SLOP) * (_FLING if fling else 1)
            offset = min(self.visit.offsets.get(scroll.key, 0), scroll.limit) - moved
            self.visit.offsets[scroll.key] = min(max(offset, 0), scroll.limit)
        elif not sideways and down < 0 and isinstance(self.visit.page, Page):
            self.apply(self.visit.page.swipe_up)

    def press(self, key: str) -> None:
        page, focus = self.visit.page, self.visit.focus
        if key in ("power", "wakeup"):
            self.awake = key == "wakeup" or not self.awake
        elif self.blocked:
            pass
        elif key == "home":
            self._go_home()
        elif key == "back" and self.keyboard:
            self.keyboard = False
        elif key == "back":
            self.apply(page.back if isinstance(page, Page) else Back())
        elif focus and key == "enter":
            self.keyboard = False
            self.apply(focus.enter)
        elif focus and (key in ("delete", "del") or len(key) == 1):
            self.fill(focus, self.content(focus) + key if len(key) == 1 else self.content(focus)[:-1])

    def content(self, box: Field) -> str:
        return str(self.state.get(box.slot, box.value))

    def fill(self, box: Field, text: str) -> bool:
        if not box.read_only:
            self.state[box.slot] = text[: box.max_length]
        return not box.read_only

    def _open(self, page: Page | Scripted) -> None:
        visit = Visit(page, self.now)
        self.stacks[self.front].append(visit)
        if isinstance(page, Page):
            visit.focus = next((item for item in page.items if isinstance(item, Field) and item.focused), None)
        self.keyboard = visit.focus is not None
        self.apply(page.opening if isinstance(page, Page) else None)

    def _close(self, pages: int) -> None:
        stack = self.stacks[self.front]
        self.keyboard = False
        if pages < len(stack):
            del stack[len(stack) - pages :]
        elif self.front != self.home.package:
            del self.stacks[self.front]
            self._go_home()

    def _go_home(self) -> None:
        self.launch(self.home.package)
        del self.stacks[self.front][1:]

    def _window(self, page: Page) -> Window:
        visit = self.visit
        inputs = (visit, dict(visit.offsets), visit.focus, self.keyboard, dict(self.state))
        if not self._drawn or self._drawn[0] != inputs:
            painter = Painter(self.state, visit.offsets, visit.focus.slot if visit.focus else None)
            root = lay_out(page, painter, inner=len(self.stacks[self.front]) > 1, keyboard=self.keyboard)
            self._drawn = inputs, Window(page.package or self.front, root)
        return self._drawn[1]

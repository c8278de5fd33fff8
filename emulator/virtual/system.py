"""What is really going on in a virtual phone: its apps' page stacks and state, and what each input does to them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from emulator.geometry import Box, Point
from emulator.virtual import system_ui
from emulator.virtual.apps.launcher import RECENT_APPS, launcher, recent_apps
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
    permission_key,
)
from emulator.virtual.traits import PLAIN, Lock, Traits
from emulator.virtual.translating import in_language
from emulator.virtual.views import DISPLAY, TURNED_DISPLAY, Scroll, View, Window, read_windows
from emulator.virtual.widgets import Painter

_SLOP = 21
_EDGE = 40
_FLING = 4
_PULL = 168
"""64 dp, as in SwipeRefreshLayout."""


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
    ready: float = float("-inf")
    """When it takes the place of its app's splash page."""


class System:
    def __init__(self, apps: Sequence[App], now: float, traits: Traits = PLAIN) -> None:
        self.traits = traits
        self.home = launcher(apps, paged=traits.paged_drawer)
        self.apps = {app.package: app for app in [*apps, self.home]}
        self.state: State = {key: value for app in apps for key, value in first_state(app).items()}
        self.state |= {"locale": traits.language} if traits.language != "en" else {}
        self.now = now
        self.awake = True
        self.lock: Lock | None = None
        self.keyboard = False
        self.panel: system_ui.Panel | None = None
        self.locked_rotation = 0
        """In quarter turns."""
        self.stopped: set[str] = set()
        """The packages that were force-stopped, and not launched since."""
        self.used = now
        """The time of the last touch or key."""
        self.refreshes = 0
        self.front = self.home.package
        self.stacks = {self.front: [Visit(self.home.main, now)]}
        self._recent: list[App] = []
        self._due: list[tuple[float, Effect]] = []
        self._drawn: tuple[object, Window] | None = None

    @property
    def visit(self) -> Visit:
        return self.stacks[self.front][-1]

    @property
    def blocked(self) -> bool:
        return not self.awake or self.lock is not None

    @property
    def starting(self) -> bool:
        return self.now < self.visit.ready

    @property
    def rotation(self) -> int:
        turns = self.apps[self.front].turns and isinstance(self.visit.page, Page) and not self.blocked
        return self.locked_rotation if turns else 0

    @property
    def display(self) -> Box:
        return TURNED_DISPLAY if self.rotation % 2 else DISPLAY

    @property
    def page_name(self) -> str:
        if self.blocked:
            return "lock screen"
        if self.panel:
            return "shade" if self.panel == "notifications" else "quick settings"
        return "splash" if self.starting else self.name_of(self.visit.page)

    @staticmethod
    def name_of(page: Page | Scripted) -> str:
        return page.name or (page.title if isinstance(page, Page) else "")

    def advance(self, now: float) -> None:
        while self._due and self._due[0][0] <= now:
            self.now, effect = self._due.pop(0)
            self.apply(effect)
        self.now = now
        if self.awake and now - self.used > self.traits.screen_timeout:
            self.awake, self.lock = False, self.traits.lock

    def script(self, *, dumping: bool = False) -> str | None:
        """The raw dump of the moment, if a scripted page is in front."""
        visit = self.visit
        if self.blocked or self.panel or self.starting or isinstance(visit.page, Page):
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
        return [in_language(window, self.traits.language) for window in self._english_windows()]

    def _english_windows(self) -> Sequence[Window]:
        if self.blocked:
            return [system_ui.lock_screen(self.lock == "pin")] if self.awake else []
        page, display = self.visit.page, self.display
        navigation = system_ui.navigation_bar(display)
        if self.panel == "notifications":
            return [system_ui.shade(display), navigation]
        if self.panel:
            switched_on = frozenset(filter(self.state.get, system_ui.QUICK_SWITCHES))
            return [system_ui.quick_settings(display, switched_on), navigation]
        bars = [system_ui.status_bar(int(self.now // 60), self.traits.status_bar, display), navigation]
        if self.starting:
            return [system_ui.splash(self.front, display), *bars]
        if isinstance(page, Scripted):
            return read_windows(page.frames[self.visit.frame].xml)
        return [self._window(page), *([system_ui.keyboard(display)] if self.keyboard else []), *bars]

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
        app = self.apps[package]
        self.front, self.keyboard = package, False
        self.stopped.discard(package)
        if app is not self.home:
            self._recent = [app, *(other for other in self._recent if other is not app)]
        if not running:
            self.stacks[package] = []
            self._open(app.main)
            self.stacks[package][0].ready = self.now + self.traits.splash
        return running

    def open_link(self, address: str) -> bool:
        """Whether an app took it."""
        for app in self.apps.values():
            for pattern, effect in app.links.items():
                if found := re.fullmatch(pattern, address, re.DOTALL):
                    self.launch(app.package)
                    del self.stacks[app.package][1:]
                    self.apply(effect(found))
                    return True
        return False

    def stop(self, package: str) -> None:
        """Android starts the home app again at once."""
        if package != self.home.package:
            self.stacks.pop(package, None)
            self.stopped.add(package)
        if package == self.front:
            self._go_home()

    def clear_data(self, package: str) -> None:
        self.stop(package)
        self.state |= first_state(self.apps[package])

    def set_permission(self, package: str, permission: str, *, granted: bool) -> None:
        """Android kills an app that loses a permission."""
        key = permission_key(package, permission)
        if self.state[key] and not granted:
            self.stop(package)
        self.state[key] = granted

    def under(self, point: Point) -> list[View]:
        """The views of the top window at a point, the top one first."""
        return next(filter(None, (list(window.root.under(point)) for window in reversed(self.windows()))), [])

    def hit(self, point: Point) -> View | None:
        return next((view for view in self.under(point) if view.label is not None), None)

    def misses(self, point: Point) -> bool:
        page = self.visit.page
        return isinstance(page, Scripted) and bool(page.targets) and not any(box.holds(point) for box in page.targets)

    def touch(self, point: Point, *, long: bool = False, double: bool = False) -> None:
        page, view = self.visit.page, self.hit(point)
        self.used = self.now
        if self.blocked:
            return
        if self.panel or self.starting:
            if view and view.key:
                self.press(view.key)
            elif view:
                self.apply(view.tap)
        elif isinstance(page, Scripted):
            self.apply(next((effect for box, effect in page.targets.items() if box.holds(point)), None))
        elif not self.under(point):
            self.apply(page.back)
        elif view and view.enabled:
            if view.field:
                self.visit.focus, self.keyboard = view.field, True
            elif view.key:
                self.press(view.key)
            else:
                self.apply((long and view.hold) or (double and view.double_tap) or view.tap)

    def drag(self, start: Point, end: Point) -> None:
        """The finger is held down first. Where nothing answers to that, the rest is a swipe."""
        view, target = self.hit(start), self.hit(end)
        if view and view.enabled and view.drag:
            self.used = self.now
            self.apply(view.drag(target.label, self.state) if target and target.label else None)
        elif view and view.hold:
            self.touch(start, long=True)
        else:
            self.swipe(start, end, fling=False)

    def swipe(self, start: Point, end: Point, *, fling: bool) -> None:
        across, down = end.x - start.x, end.y - start.y
        sideways = abs(across) > abs(down)
        travel = across if sideways else down
        self.used = self.now
        if abs(travel) <= _SLOP:
            self.touch(start)
        elif self.blocked:
            if self.awake and self.lock == "swipe" and down < -DISPLAY.height // 8:
                self.lock = None
        elif sideways and not _EDGE <= start.x < self.display.right - _EDGE:
            self.press("back")
        elif self.panel:
            self.panel = self.panel if sideways else "quick_settings" if down > 0 else None
        elif start.y < self.traits.status_bar:
            self.panel = "notifications" if not sideways and down > _PULL else None
        elif isinstance(page := self.visit.page, Page) and not self.starting:
            scroll = next((v.scroll for v in self.under(start) if v.scroll and v.scroll.sideways == sideways), None)
            travel -= _SLOP if travel > 0 else -_SLOP
            offset = self._move(scroll, travel, fling=fling) if scroll else 0
            if not sideways and travel > offset:
                self._pull(page, travel - offset, fling=fling)
            elif not sideways and travel < 0 and not scroll:
                self.apply(page.swipe_up)

    def press(self, key: str) -> None:
        page, focus = self.visit.page, self.visit.focus
        if key in ("power", "wakeup"):
            # The key that wakes a phone is not passed on, so it does not keep a lit screen on.
            self.used = self.used if self.awake else self.now
            self.awake = key == "wakeup" or not self.awake
            return
        self.used = self.now
        if self.blocked:
            pass
        elif key == "recent":
            self._toggle_recent_apps()
        elif self.panel and key != "home":
            if key == "back":
                self.panel = "notifications" if self.panel == "quick_settings" else None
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

    def _move(self, scroll: Scroll, travel: int, *, fling: bool) -> int:
        """Returns where the list was."""
        offset = min(self.visit.offsets.get(scroll.key, 0), scroll.limit)
        if scroll.page:
            turns = fling or 5 * abs(travel) > 2 * scroll.page
            moved = turns * (scroll.page if travel > 0 else -scroll.page)
        else:
            moved = travel * (_FLING if fling else 1)
        self.visit.offsets[scroll.key] = min(max(offset - moved, 0), scroll.limit)
        return offset

    def _pull(self, page: Page, beyond: int, *, fling: bool) -> None:
        """The finger went that far past the top. What a list coasts on its own pulls nothing."""
        if page is self.home.main:
            self.panel = "notifications" if fling or beyond > _PULL else None
        elif page.pull_down:
            self.apply(page.pull_down if fling or beyond > _PULL else None)
        elif self.traits.pull_to_refresh and page.kind in ("page", "bare") and beyond > _PULL:
            self.refreshes += 1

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
        self.panel = None
        self.launch(self.home.package)
        del self.stacks[self.front][1:]

    def _toggle_recent_apps(self) -> None:
        page, behind = self.visit.page, self.front
        self.panel = None
        if behind == self.home.package and isinstance(page, Page) and page.title == RECENT_APPS:
            self.apply(page.back)
        else:
            self._go_home()
            self._open(recent_apps(self._recent, behind))

    def _window(self, page: Page) -> Window:
        visit, display = self.visit, self.display
        state = self.state | {"orientation": "Portrait" if display == DISPLAY else "Landscape"}
        inputs = (visit, dict(visit.offsets), visit.focus, self.keyboard, state)
        if not self._drawn or self._drawn[0] != inputs:
            focus = visit.focus.slot if visit.focus else None
            painter = Painter(state, visit.offsets, focus, flutter=self.traits.focused_container)
            inner = len(self.stacks[self.front]) > 1
            root = lay_out(page, painter, self.traits, display, inner=inner, keyboard=self.keyboard)
            self._drawn = inputs, Window(page.package or self.front, root)
        return self._drawn[1]

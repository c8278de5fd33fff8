"""Phones whose pages are made of controls. Each control behaves as Android's does, and keeps its own state."""

from dataclasses import dataclass, field
from xml.sax.saxutils import quoteattr

from emulator.geometry import Box
from emulator.screen import Screen

PACKAGE = "test.app"
DISPLAY = Box(0, 0, 1080, 2400)


@dataclass
class Drawn:
    """A view, with what it does when it is touched."""

    kind: str
    box: tuple
    text: str = ""
    children: list = field(default_factory=list)
    desc: str = ""
    id: str = ""
    hint: str = ""
    flags: str = ""
    tap: object = None
    drag: object = None
    write: object = None

    def xml(self):
        flags = dict.fromkeys(self.flags.split(), "true") | ({"clickable": "true"} if self.tap else {})
        if flags.pop("disabled", None):
            flags["enabled"] = "false"
        if flags.pop("unmarked", None):
            del flags["clickable"]
        values = {
            "class": self.kind if "." in self.kind else f"android.widget.{self.kind}",
            "text": self.text,
            "content-desc": self.desc,
            "hint": self.hint,
            "resource-id": self.id and f"{PACKAGE}:id/{self.id}",
            "package": PACKAGE,
            "bounds": "[{},{}][{},{}]".format(*self.box),
        } | flags
        written = " ".join(f"{name}={quoteattr(value)}" for name, value in values.items())
        return f"<node {written}>{''.join(child.xml() for child in self.children)}</node>"

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()


class Phone:
    """A device. A part is a view, or a control whose `draw(phone)` gives views."""

    name = "controls"

    def __init__(self, *parts):
        self.parts, self.popup, self.focus, self.actions, self.pressed = list(parts), None, None, [], []

    def open(self, box, *parts):
        """A dialog or a menu, which hides the page from the dump."""
        self.popup = box, parts

    def close(self):
        self.popup = None

    def window(self):
        box, parts = self.popup or (DISPLAY, self.parts)
        return Drawn("FrameLayout", box, children=self.drawn(parts))

    def drawn(self, parts):
        return [view for part in parts for view in ([part] if isinstance(part, Drawn) else part.draw(self))]

    def observe(self):
        return Screen(f'<hierarchy rotation="0">{self.window().xml()}</hierarchy>')

    def perform(self, action):
        self.actions.append(action)
        views = list(self.window().walk())[::-1]
        under = [view for view in views if action.point and Box(*view.box).holds(action.point)]
        if action.op == "CLICK" and (view := next((view for view in under if view.tap), None)):
            view.tap(action.point)
        elif action.op == "SWIPE" and (view := next((view for view in under if view.drag), None)):
            view.drag(action.point, action.end)
        elif action.op == "TEXT":
            next(view for view in views if "focused" in view.flags).write(action.text)
        elif action.op == "KEY" and action.text == "back":
            self.close()
        return "done"

    def focused_text(self):
        return next((view.text for view in self.window().walk() if "focused" in view.flags), None)

    def identity(self):
        return self.name

    def screenshot(self):
        return None

    def apps(self):
        return [PACKAGE]

    def is_awake(self):
        return True

    def is_locked(self):
        return False

    def release(self):
        pass


def text(words, top, left=42, right=700):
    return Drawn("TextView", (left, top, right, top + 60), words)


@dataclass
class Button:
    label: str
    box: tuple = (760, 2000, 1038, 2130)
    then: object = None

    def draw(self, phone):
        def tap(_):
            phone.pressed.append(self.label)
            if self.then:
                self.then(phone)

        return [Drawn("Button", self.box, self.label, tap=tap)]


@dataclass
class Scrolling:
    """A page that is taller than the screen."""

    parts: list
    height: int = 5000
    offset: int = 0

    def draw(self, phone):
        def drag(start, end):
            self.offset = min(max(self.offset + start.y - end.y, 0), self.height - 2274)

        def moved(view):
            left, top, right, bottom = view.box
            box = left, max(top - self.offset, 252), right, min(bottom - self.offset, 2274)
            shifted = vars(view) | {"box": box, "children": shown(view.children)}
            return Drawn(**shifted) if box[1] < box[3] else None

        def shown(views):
            return list(filter(None, map(moved, views)))

        rows = shown(phone.drawn(self.parts))
        return [Drawn("ScrollView", (0, 252, 1080, 2274), children=rows, flags="scrollable", drag=drag)]

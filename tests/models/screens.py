"""Small hand-written dumps."""

from xml.sax.saxutils import quoteattr

from emulator.screen import Screen
from models.step import Span, Step

WHOLE = (0, 0, 1080, 2400)
KEYBOARD = "com.google.android.inputmethod.latin"


def view(box, *children, kind="View", **attributes):
    names = {"desc": "content-desc", "id": "resource-id"}
    values = {name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in attributes.items()}
    written = "".join(f" {names.get(name, name.replace('_', '-'))}={quoteattr(values[name])}" for name in values)
    bounds = "[{},{}][{},{}]".format(*box)
    return f'<node class="android.widget.{kind}" bounds="{bounds}"{written}>{"".join(children)}</node>'


def text(label, box, **attributes):
    return view(box, kind="TextView", text=label, **attributes)


def button(label, box, **attributes):
    return view(box, kind="Button", text=label, **{"clickable": True} | attributes)


def icon(description, box, **attributes):
    return view(box, kind="ImageButton", desc=description, clickable=True, **attributes)


def field(box, **attributes):
    return view(box, kind="EditText", clickable=True, **attributes)


def switch(top, **attributes):
    return view((900, top + 30, 1040, top + 130), kind="Switch", checkable=True, **attributes)


def row(label, top, *more, summary="", **attributes):
    lines = [text(label, (40, top + 20, 700, top + 80), id="android:id/title")]
    lines += [text(summary, (40, top + 85, 700, top + 140), id="android:id/summary")] if summary else []
    return view((0, top, 1080, top + 160), *lines, *more, kind="LinearLayout", clickable=True, **attributes)


def rows(*labels):
    return [row(label, 300 + 160 * index) for index, label in enumerate(labels)]


def window(*children, box=WHOLE, package="com.example"):
    return view(box, *children, kind="FrameLayout", package=package)


def keyboard(root=(0, 1500, 1080, 2400)):
    keys = [icon("q", (0, 1500, 108, 1700)), icon("Search", (900, 2200, 1080, 2400))]
    return window(*keys, box=root, package=KEYBOARD)


def bars():
    return [
        window(text("9:41", (20, 0, 150, 80)), box=(0, 0, 1080, 80), package="com.android.systemui"),
        window(
            icon("Back", (100, 2280, 300, 2400)),
            icon("Home", (440, 2280, 640, 2400)),
            box=(0, 2280, 1080, 2400),
            package="com.android.systemui",
        ),
    ]


def screen_of(*windows):
    return Screen(f'<hierarchy rotation="0">{"".join(windows)}</hierarchy>')


def page(*children):
    return screen_of(window(*children))


def step(target, kind="tap", **spans):
    return Step(
        kind, **{name: Span(words, 0, len(words)) for name, words in {"target": target, **spans}.items() if words}
    )

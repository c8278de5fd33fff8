"""Raw dumps, for screens that the virtual phone's own layouts would not give."""

from xml.sax.saxutils import quoteattr

from emulator.geometry import Box
from emulator.virtual.pages import Page

A, B, C = Box(42, 400, 1038, 540), Box(42, 700, 1038, 840), Box(42, 1000, 1038, 1140)
NEXT = Page("Next page")


def view(label, box, *children, kind="Button", **attributes):
    attributes = {"text": label, "clickable": str(kind == "Button").lower(), "package": "test.app"} | attributes
    written = " ".join(f"{name}={quoteattr(value)}" for name, value in attributes.items())
    return '<node class="android.widget.{}" {} bounds="[{},{}][{},{}]">{}</node>'.format(
        kind, written, *box, "".join(children)
    )


def dump(*views):
    return f'<hierarchy rotation="0">{view("", (0, 0, 1080, 2400), *views, kind="FrameLayout")}</hierarchy>'


def inputs(t):
    return [(entry.op, entry.label or entry.text) for entry in t.phone.record.inputs]


def label(text, box):
    return view(text, box, kind="TextView")

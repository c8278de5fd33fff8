"""Paints the virtual phone's windows as a JPEG."""

import io
import textwrap
from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from emulator.geometry import Box
from emulator.virtual.views import View, Window

_SCRIM, _PAPER, _INK, _FAINT, _ACCENT, _WASH = "#8d9196", "#f8f9fc", "#1b1c1f", "#74777f", "#2b5cb8", "#dbe3f8"
_TEXT, _CAPTION = 44, 32


def screenshot(windows: Iterable[Window], display: Box, scale: float, quality: int) -> bytes:
    """The windows are given from the bottom up."""
    image = Image.new("RGB", (display.width, display.height), _SCRIM)
    canvas = ImageDraw.Draw(image)
    fonts = {size: ImageFont.load_default(size) for size in (_TEXT, _CAPTION)}
    for window in windows:
        canvas.rectangle(window.root.bounds, _PAPER)
        for view in window.root.walk():
            if view.bounds.area:
                _paint_shape(canvas, view)
                if words := _words(view):
                    x, y = view.bounds.centre
                    centred = bool(view.description) or view.kind.endswith("Button")
                    left = view.bounds.left + (42 if view.field or view.checked is not None else 0)
                    font, ink = fonts[_TEXT if view.text else _CAPTION], _INK if view.enabled else _FAINT
                    canvas.text((x if centred else left, y), words, ink, font, "mm" if centred else "lm")
    file = io.BytesIO()
    image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale)))).save(
        file, "JPEG", quality=quality
    )
    return file.getvalue()


def _words(view: View) -> str:
    """A control with no text shows its description, in place of the icon that it would have."""
    text = view.text or (view.description if view.label and view.checked is None and not view.children else "")
    return "\n".join(textwrap.wrap(text, max(8, view.bounds.width // 22), max_lines=max(1, view.bounds.height // 56)))


def _paint_shape(canvas: ImageDraw.ImageDraw, view: View) -> None:
    box, y = view.bounds, view.bounds.centre.y
    if view.checked is not None and view.kind.endswith("Switch"):
        track = (box.right - 132, y - 38, box.right, y + 38)
        canvas.rounded_rectangle(track, 38, _ACCENT if view.checked else _WASH)
        canvas.circle((box.right - (38 if view.checked else 94), y), 28, _PAPER if view.checked else _FAINT)
    elif view.checked is not None:
        canvas.circle((box.right - 70, y), 24, _ACCENT if view.checked else _PAPER, _FAINT, 4)
    elif view.field:
        canvas.rounded_rectangle(box, 16, _PAPER, _ACCENT if view.focused else _FAINT, 4)
    elif view.kind.endswith("Button"):
        canvas.rounded_rectangle(box, 48, _WASH)

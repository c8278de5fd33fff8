"""Screens of wordless buttons, with icons that are drawn here and are in none of the training sets."""

import base64
import io

from PIL import Image, ImageDraw

from emulator.geometry import Box
from tests.agent.dumps import view

TOOLBAR = [Box(left, 100, left + 132, 232) for left in (0, 540, 720, 900)]
_STROKES = {
    "plus": [[(12, 4), (12, 20)], [(4, 12), (20, 12)]],
    "x": [[(5, 5), (19, 19)], [(19, 5), (5, 19)]],
    "lines": [[(3, y), (21, y)] for y in (6, 12, 18)],
    "back": [[(20, 12), (4, 12)], [(11, 5), (4, 12), (11, 19)]],
    "lens": [[(15, 15), (21, 21)]],
    "trash": [[(4, 6), (20, 6)], [(6, 6), (7, 21), (17, 21), (18, 6)], [(9, 6), (9, 3), (15, 3), (15, 6)]],
}
_STROKES["trash"] += [[(x, 10), (x, 17)] for x in (10.3, 13.7)]


def button(box, **attributes):
    return view("", box, kind="ImageButton", clickable="true", **attributes)


def picture(icons, *, scale=1.0, ink="#444444", ground="white", form="JPEG"):
    """`icons` gives the name of what is drawn in each box."""
    image = Image.new("RGB", (1080, 2400), ground)
    for box, name in icons.items():
        glyph = Image.new("RGB", (240, 240), ground)
        pen = ImageDraw.Draw(glyph)
        for stroke in _STROKES.get(name, ()):
            pen.line([(10 * x, 10 * y) for x, y in stroke], ink, 19, "curve")
        if name == "lens":
            pen.ellipse((30, 30, 170, 170), None, ink, 19)
        for y in (50, 120, 190) if name == "dots" else ():
            pen.circle((120, y), 20, ink)
        image.paste(glyph.resize((66, 66)), (box.centre.x - 33, box.centre.y - 33))
    file = io.BytesIO()
    image.resize((round(1080 * scale), round(2400 * scale)), Image.Resampling.BOX).save(file, form)
    return file.getvalue()


def encoded(file):
    return base64.b64encode(file).decode()

"""Fetches the icon sets, tells by its name which icon each glyph is, and draws it."""

import fnmatch
import io
import json
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from models.icons.crops import SIDE
from models.icons.table import icons

_STYLE_PREFIX = re.compile(r"^(?:baseline|outline|round|sharp|twotone)-")
_STYLE = re.compile(
    r"-(?:outlined?|rounded|sharp|fill(?:ed)?|line|solid|bold|thin|light|duotone|twotone|regular|stroke|[of]|alt|\d+)$"
)
_FRAME = re.compile(r"^(?:circle|square|round)-|-(?:circled?|square|box|round|small|big|large|simple|variant|thick)$")
_COUNTED = r"(?:crop|speed|timer|forward|replay|filter|brightness|person|face)-\d"
_LEFT_OUT = {
    "fluent": re.compile(r"-(?:10|12|16|28|32|48)-\w+$|-rtl-"),
    "ic": re.compile(_COUNTED),
    "material-symbols": re.compile(rf"-sharp$|{_COUNTED}"),
    "material-symbols-light": re.compile(rf"-(?:sharp|rounded)$|{_COUNTED}"),
    "ph": re.compile(r"-light$"),
}
"""Styles that add little to the others of their set, and names whose number makes another picture."""
_COLOURED = ("flat-color-icons", "fluent-emoji-flat", "noto")
_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
_OTHERS_A_SET = 450
_CELL, _COLUMNS = 2 * SIDE, 16


@dataclass(frozen=True, slots=True)
class Glyph:
    name: str
    body: str
    view_box: str
    labels: tuple[int, ...]
    """The outputs that would be right for it."""
    weight: int
    coloured: bool


def icon_sets() -> list[list[str]]:
    lines = Path(__file__).with_name("sets.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def fetch(folder: Path) -> None:
    packages = [f"@iconify-json/{name}@{version}" for name, version, _ in icon_sets()]
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", *packages], check=True)


def glyphs_in(folder: Path, chance: random.Random) -> Iterator[Glyph]:
    """All that are in the table, and a sample of the others."""
    weights = {name: int(weight) for name, _, weight in icon_sets()}
    for path in sorted(folder.glob("node_modules/@iconify-json/*/icons.json")):
        prefix, listing = path.parent.name, json.loads(path.read_text(encoding="utf-8"))
        weight, others = weights.get(prefix, 1), []
        for name, icon in listing["icons"].items():
            if prefix in _LEFT_OUT and _LEFT_OUT[prefix].search(name):
                continue
            sizes = {"left": 0, "top": 0, "width": 16, "height": 16} | listing | icon
            view_box = " ".join(str(sizes[key]) for key in ("left", "top", "width", "height"))
            labels = labels_of(_STYLE_PREFIX.sub("", name) if prefix == "ic" else name)
            glyph = Glyph(f"{prefix}:{name}", icon["body"], view_box, labels, weight, prefix in _COLOURED)
            if len(icons()) in labels:
                others.append(glyph)
            else:
                yield glyph
        yield from chance.sample(others, min(len(others), _OTHERS_A_SET * weight**2 // (1 + (prefix in _COLOURED))))


def labels_of(name: str) -> tuple[int, ...]:
    """A glyph outside the table is "some other icon", or any icon that is a part of its name: "calendar-heart"."""
    while not (found := _bearers(name)):
        barer = _STYLE.sub("", name)
        if barer == name and (barer := _FRAME.sub("", name, count=1)) == name:
            words = name.split("-")
            parts = ("-".join(words[start:end]) for start in range(len(words)) for end in range(len(words), start, -1))
            return tuple(dict.fromkeys([len(icons()), *(label for part in parts for label in _bearers(part))]))
        name = barer
    return found


@cache
def _bearers(name: str) -> tuple[int, ...]:
    plain, patterns = _index()
    return (*plain.get(name, ()), *(number for pattern, number in patterns if pattern.match(name)))


@cache
def _index() -> tuple[dict[str, list[int]], list[tuple[re.Pattern[str], int]]]:
    plain, patterns = defaultdict(list), []
    for icon in icons():
        for glyph in icon.glyphs:
            if re.search(r"[*?\[]", glyph):
                patterns.append((re.compile(fnmatch.translate(glyph)), icon.number))
            else:
                plain[glyph].append(icon.number)
    return plain, patterns


def draw(glyphs: Sequence[Glyph]) -> NDArray[np.uint8]:
    """Premultiplied RGBA planes, each glyph filling its square. A glyph that has no colours of its own is black."""
    drawn = np.zeros((len(glyphs), 4, SIDE, SIDE), np.uint8)
    for start in range(0, len(glyphs), _COLUMNS**2):
        some = glyphs[start : start + _COLUMNS**2]
        sheet = _sheet(some)
        for place, glyph in enumerate(some):
            left, top = place % _COLUMNS * _CELL, place // _COLUMNS * _CELL
            cell = sheet.crop((left, top, left + _CELL, top + _CELL))
            cell = cell.crop(cell.getchannel("a").getbbox())
            side = max(cell.size)
            square = Image.new("RGBa", (side, side))
            square.paste(cell, ((side - cell.width) // 2, (side - cell.height) // 2))
            planes = np.asarray(square.resize((SIDE, SIDE), Image.Resampling.BICUBIC)).transpose(2, 0, 1)
            first = 0 if glyph.coloured else 3
            # Sixteen levels look the same, and pack into half the room.
            drawn[start + place, first:] = (planes[first:] >> 4) * 17
    return drawn


def _sheet(glyphs: Sequence[Glyph]) -> Image.Image:
    # Only drawing needs it, and a machine that trains on a ready pack may not have it.
    import resvg_py

    cells = "".join(
        f'<svg x="{place % _COLUMNS * _CELL}" y="{place // _COLUMNS * _CELL}" width="{_CELL}" height="{_CELL}" '
        f'viewBox="{glyph.view_box}">{glyph.body}</svg>'
        for place, glyph in enumerate(glyphs)
    )
    size = f'width="{_CELL * _COLUMNS}" height="{_CELL * (len(glyphs) // _COLUMNS + 1)}"'
    png = resvg_py.svg_to_bytes(f"<svg {_NAMESPACES} {size}>{cells}</svg>", skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGBA").convert("RGBa")

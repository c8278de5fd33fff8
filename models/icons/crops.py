"""Cuts a control's picture out of a screenshot, for training and for serving alike."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from emulator.geometry import Box

SIDE = 32

Crop = NDArray[np.uint8]
"""SIDE × SIDE × RGB."""

_MARGIN = 1.25
_LONGEST = 192
_FAINTEST_EDGE = 10
_CORES = (0.84, 0.68, 0.56)
"""Of a box's shorter side. The second is about the largest square within a disc."""


def crop_of(picture: Image.Image, box: Box) -> Crop | None:
    """What is drawn in the box, centred in a square and without its empty margins. None if nothing is."""
    box = box.overlap(Box(0, 0, *picture.size))
    if min(box.width, box.height) < 8:
        return None
    part = picture.crop(box)
    part = part.reduce(max(1, min(max(part.size) // _LONGEST, min(part.size) // SIDE)))
    pixels = np.asarray(part)
    if not (drawn := _drawn_part(pixels)):
        return None
    side = round(max(_MARGIN * max(drawn.width, drawn.height), min(part.size) / 4))
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    # What lies outside the box is another control's, so the ground's colour stands in for it.
    square = Image.new("RGB", (side, side), tuple(int(level) for level in np.median(rim, axis=0)))
    square.paste(part, ((side - drawn.left - drawn.right) // 2, (side - drawn.top - drawn.bottom) // 2))
    return np.asarray(square.resize((SIDE, SIDE), Image.Resampling.BILINEAR))


def core_of(picture: Image.Image, box: Box) -> Crop | None:
    """A figure that stands free in the middle of the box, without the disc, map or neighbour's edge around it."""
    box = box.overlap(Box(0, 0, *picture.size))
    for reach in (round(share * min(box.width, box.height) / 2) for share in _CORES):
        core = Box(box.centre.x - reach, box.centre.y - reach, box.centre.x + reach, box.centre.y + reach)
        drawn = _drawn_part(np.asarray(picture.crop(core))) if 8 <= reach <= _LONGEST else None
        if drawn and min(drawn.left, drawn.top) > 1 and max(drawn.right, drawn.bottom) < 2 * reach - 1:
            return crop_of(picture, core)
    return None


def _drawn_part(pixels: NDArray[np.uint8]) -> Box | None:
    levels = np.ascontiguousarray(pixels.transpose(2, 0, 1), np.int16)
    across = abs(levels[:, :, 2:] - levels[:, :, :-2]).max(axis=0)
    down = abs(levels[:, 2:] - levels[:, :-2]).max(axis=0)
    least = max(_FAINTEST_EDGE, max(across.max(), down.max()) // 5)
    columns, rows = _extent(across > least), _extent(least < down.T)
    return Box(columns[0], rows[0], columns[1], rows[1]) if columns and rows else None


def _extent(edges: NDArray[np.bool_]) -> tuple[int, int] | None:
    """From the first column that has an edge to the last. A line across a long box is a divider, and does not count."""
    shares = edges.mean(axis=0)
    is_long = edges.shape[1] > 1.5 * edges.shape[0]
    found = np.flatnonzero((shares > 0) & ((shares < 0.9) | (not is_long)))
    return (int(found[0]) + 1, int(found[-1]) + 2) if len(found) else None

"""Runs the icon network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from emulator.geometry import Box
from models.icons.crops import Crop, crop_of
from models.icons.table import icons
from models.runtime.manifest import Fit, digest, verify
from models.runtime.sessions import Graph, Provider

ICONS_FILE = "icons.onnx"

Chances = NDArray[np.float32]
"""One for each icon of the table, then for "some other icon" and for "no icon"."""


def icons_fit() -> Fit:
    picture = Image.new("RGB", (96, 96), "navy")
    picture.paste("gold", (24, 28, 72, 68))
    crop = crop_of(picture, Box(0, 0, *picture.size))
    assert crop is not None
    planes = _planes([crop])
    # Coarse, as another version of Pillow may shade an edge otherwise.
    levels = np.rint(planes.mean(axis=(0, 2, 3)) / 16).tolist()
    return {"icons": digest([icon.glyphs for icon in icons()]), "crops": digest(planes.shape, levels)}


def _planes(crops: Sequence[Crop]) -> NDArray[np.float32]:
    return np.stack(crops).transpose(0, 3, 1, 2).astype(np.float32)


class Recognizer:
    def __init__(self, folder: Path, provider: Provider = "auto") -> None:
        verify(folder, "icons", icons_fit)
        self._graph = Graph(folder / ICONS_FILE, provider)

    def chances(self, crops: Sequence[Crop]) -> list[Chances]:
        return list(self._graph(crops=_planes(crops))[0]) if crops else []

"""Runs the icon network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.icons.crops import SIDE, Crop
from models.icons.table import icons
from models.runtime.manifest import Fit, digest, verify
from models.runtime.sessions import Graph, Provider

ICONS_FILE = "icons.onnx"

Chances = NDArray[np.float32]
"""One for each icon of the table, then for "some other icon" and for "no icon"."""


def icons_fit() -> Fit:
    return {"icons": digest([icon.name for icon in icons()], SIDE)}


class Recognizer:
    def __init__(self, folder: Path, provider: Provider = "auto") -> None:
        verify(folder, "icons", icons_fit)
        self._graph = Graph(folder / ICONS_FILE, provider)

    def chances(self, crops: Sequence[Crop]) -> list[Chances]:
        return list(self._graph(crops=np.stack(crops).transpose(0, 3, 1, 2).astype(np.float32))[0]) if crops else []

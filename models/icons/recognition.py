"""Runs the icon network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from emulator.errors import WeightsError
from models.icons.crops import SIDE, Crop
from models.icons.table import icons
from models.runtime.sessions import Graph, Provider

ICONS_FILE = "icons.onnx"

Chances = NDArray[np.float32]
"""One for each icon of the table, then for "some other icon" and for "no icon"."""


class Recognizer:
    def __init__(self, folder: Path, provider: Provider = "auto") -> None:
        self._graph = Graph(folder / ICONS_FILE, provider)
        if len(self.chances([np.zeros((SIDE, SIDE, 3), np.uint8)])[0]) != len(icons()) + 2:
            raise WeightsError(f"{folder / ICONS_FILE} was trained for another table of icons. Train it again.")

    def chances(self, crops: Sequence[Crop]) -> list[Chances]:
        return list(self._graph(crops=np.stack(crops).transpose(0, 3, 1, 2).astype(np.float32))[0]) if crops else []

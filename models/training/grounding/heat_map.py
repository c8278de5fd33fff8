"""The paper's Figure 5: how each location word's embedding correlates with that of each place on the screen."""

from collections.abc import Callable
from pathlib import Path

import torch
from PIL import Image, ImageDraw, ImageOps
from torch import Tensor

from models.features import GRID
from models.training.grounding.network import ObjectEmbedding

WORDS = ("top", "bottom", "left", "right")
_WIDTH, _HEIGHT, _MARGIN = 138, 253, 20


@torch.no_grad()
def correlations(places: ObjectEmbedding, word: Tensor) -> Tensor:
    """Cosines by row and column, for a point whose four edges all lie in that cell."""
    left, top, right, bottom = (places.table.weight[start + 1 : start + GRID] for start in places.offsets[1:5])
    return torch.cosine_similarity((top + bottom)[:, None] + (left + right)[None, :], word, dim=-1)


def draw_heat_map(places: ObjectEmbedding, embed: Callable[[str], Tensor], path: Path) -> None:
    picture = Image.new("RGB", (len(WORDS) * (_WIDTH + _MARGIN) + _MARGIN, _HEIGHT + 3 * _MARGIN), "white")
    for index, word in enumerate(WORDS):
        cosines = correlations(places, embed(word).sum(dim=0))
        low, high = float(cosines.min()), float(cosines.max())
        shades = Image.fromarray((255 * (cosines - low) / (high - low)).byte().numpy())
        panel = ImageOps.colorize(shades, "#1b0c41", "#fcffa4", mid="#cf4446")
        left = _MARGIN + index * (_WIDTH + _MARGIN)
        picture.paste(panel.resize((_WIDTH, _HEIGHT), Image.Resampling.NEAREST), (left, 2 * _MARGIN))
        ImageDraw.Draw(picture).text((left, _MARGIN), f"{word}: {low:.2f} to {high:.2f}", "black", font_size=13)
    picture.save(path, optimize=True)

"""The paper's Figure 5: how each location word's embedding correlates with that of each place on the screen."""

from collections.abc import Callable
from pathlib import Path

import torch
from PIL import Image, ImageDraw, ImageOps
from torch import Tensor

from models.grounder.features import GRID
from models.training.grounding.network import ObjectEmbedding
from models.training.grounding.paper_networks import PaperGrounder

WORDS = ("top", "bottom", "left", "right")
_WIDTH, _HEIGHT, _MARGIN = 138, 253, 20


def correlations(places: ObjectEmbedding, word: Tensor) -> Tensor:
    """Cosines by row and column, for a point whose four edges all lie in that cell."""
    left, top, right, bottom = (places.table.weight[start + 1 : start + GRID] for start in places.offsets[1:5])
    return torch.cosine_similarity((top + bottom)[:, None] + (left + right)[None, :], word, dim=-1)


@torch.no_grad()
def draw_heat_map(grounder: PaperGrounder, embed: Callable[[str], Tensor], path: Path) -> None:
    """The upper row takes a word's embedding, as the paper does; the lower, what equation 12 makes of it."""
    picture = Image.new("RGB", (len(WORDS) * (_WIDTH + _MARGIN) + _MARGIN, 2 * _HEIGHT + 5 * _MARGIN), "white")
    embedded = torch.stack([embed(word).sum(dim=0) for word in WORDS])
    projected = grounder.phrase(embedded)
    for row, vectors in enumerate((grounder.name(embedded), projected - projected.mean(dim=0))):
        for column, word in enumerate(WORDS):
            cosines = correlations(grounder.place, vectors[column])
            low, high = float(cosines.min()), float(cosines.max())
            shades = Image.fromarray((255 * (cosines - low) / (high - low)).byte().numpy())
            panel = ImageOps.colorize(shades, "#1b0c41", "#fcffa4", mid="#cf4446")
            left, top = _MARGIN + column * (_WIDTH + _MARGIN), _MARGIN + row * (_HEIGHT + 2 * _MARGIN)
            picture.paste(panel.resize((_WIDTH, _HEIGHT), Image.Resampling.NEAREST), (left, top + _MARGIN))
            ImageDraw.Draw(picture).text((left, top), f"{word}: {low:.2f} to {high:.2f}", "black", font_size=13)
    picture.save(path, optimize=True)

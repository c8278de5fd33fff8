"""The paper's Figure 5: how each location word's embedding correlates with that of each place on the screen."""

from pathlib import Path

import torch
from PIL import Image, ImageDraw, ImageOps
from torch import Tensor

from models.grounder.features import GRID
from models.training.grounding.network import ObjectEmbedding
from models.training.grounding.paper_inputs import embed
from models.training.grounding.paper_networks import PaperGrounder

WORDS = ("top", "bottom", "left", "right")
_WIDTH, _HEIGHT, _MARGIN = 138, 253, 20


def correlations(places: ObjectEmbedding, word: Tensor) -> Tensor:
    """Cosines by row and column, for a point whose four edges all lie in that cell."""
    left, top, right, bottom = (places.table.weight[start + 1 : start + GRID] for start in places.offsets[1:5])
    return torch.cosine_similarity((top + bottom)[:, None] + (left + right)[None, :], word, dim=-1)


@torch.no_grad()
def draw_heat_map(grounder: PaperGrounder, path: Path) -> None:
    picture = Image.new("RGB", (len(WORDS) * (_WIDTH + _MARGIN) + _MARGIN, _HEIGHT + 3 * _MARGIN), "white")
    for column, (word, vector) in enumerate(zip(WORDS, grounder.bags(embed(WORDS)), strict=True)):
        cosines = correlations(grounder.place, vector)
        low, high = float(cosines.min()), float(cosines.max())
        shades = Image.fromarray((255 * (cosines - low) / (high - low)).byte().numpy())
        panel = ImageOps.colorize(shades, "#1b0c41", "#fcffa4", mid="#cf4446")
        left = _MARGIN + column * (_WIDTH + _MARGIN)
        picture.paste(panel.resize((_WIDTH, _HEIGHT), Image.Resampling.NEAREST), (left, 2 * _MARGIN))
        ImageDraw.Draw(picture).text((left, _MARGIN), f"{word}: {low:.2f} to {high:.2f}", "black", font_size=13)
    picture.save(path, optimize=True)

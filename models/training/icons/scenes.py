"""Paints batches of training crops: glyphs in any size, weight and colour, on the things that apps put around them."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.icons.crops import SIDE
from models.icons.table import icons

_SHARES = {"described": 0.03, "texts": 0.04, "photos": 0.02, "round_photos": 0.01}
"""Of a batch. Glyphs take the rest."""


class Painter:
    """Positions run from -1 to 1 across a crop, and a size is a share of its side."""

    def __init__(self, pack: Path, device: torch.device) -> None:
        self._device = device
        with np.load(pack) as arrays:
            self._pack = {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
        steps = (torch.arange(SIDE, device=device) + 0.5) * 2 / SIDE - 1
        self._x, self._y = steps.view(1, 1, 1, SIDE), steps.view(1, 1, SIDE, 1)
        self._luma = torch.tensor([0.3, 0.59, 0.11], device=device).view(1, 3, 1, 1)
        self._red = torch.tensor([0.95, 0.2, 0.2], device=device).view(1, 3, 1, 1)

    def batch(self, size: int) -> tuple[Tensor, Tensor, Tensor]:
        """Crops with levels up to 255; the outputs that are right for each; and which are only described."""
        described, texts, photos, round_photos = (max(1, round(size * share)) for share in _SHARES.values())
        pack, drawn = self._pack, size - described - texts - photos - round_photos
        glyphs = torch.multinomial(pack["glyph_shares"], drawn, replacement=True)
        real = self._indices("described", described)
        plain = torch.cat([self._some("texts", texts), self._some("photos", photos)])
        crops = [
            self._varied(pack["described"][real] / 255),
            self._varied(plain),
            self._round_photos(round_photos),
            self._scenes(glyphs),
        ]
        like = pack["glyph_labels"][:1]
        labels = [
            pack["described_labels"][real],
            torch.full_like(like, len(icons()) + 1).expand(len(plain), -1),
            (torch.zeros_like(like) + pack["round_photo"]).expand(round_photos, -1),
            pack["glyph_labels"][glyphs],
        ]
        doubtful = torch.arange(size, device=self._device) < described
        return 255 * self._worn(torch.cat(crops)), torch.cat(labels).long(), doubtful

    def _scenes(self, glyphs: Tensor) -> Tensor:
        n = len(glyphs)
        ground = self._ground(n)
        scene, framed = self._textured(ground), self._chance(n, 0.33)
        # Most crops are trimmed to the glyph or its frame. The rest hold something else too, and so are not.
        untrimmed = self._chance(n, 0.25)
        outer = torch.where(untrimmed, self._between(n, 0.35 + 0.3 * framed, 1.05), self._between(n, 0.72, 0.86))
        x, y = (self._between(n, -1, 1) * (0.04 + untrimmed * (1 - outer).abs() * 0.8) for _ in range(2))
        scene, ground = self._frame(scene, ground, framed, outer, x, y)
        size = torch.where(framed, (outer * self._between(n, 0.27, 0.72)).clamp(min=0.25), outer)
        x, y = (place + framed * 0.04 * self._between(n, -1, 1) for place in (x, y))

        ink = self._against(ground)
        scene = self._clutter(scene, ink, untrimmed & ~framed, size, x, y)
        mirrored = self._chance(n, 0.15) & ~self._pack["handed"][glyphs].view(n, 1, 1, 1)
        planes = self._placed(glyphs, size, x, y, mirrored)
        shaded = torch.lerp(ink, self._against(ground), self._slope(n) * self._chance(n, 0.15))
        halo = (_blurred(planes[:, 3:]) * 2.5).clamp(max=1)
        halo = torch.where(self._chance(n, 0.5), halo, halo.roll((1, 1), (2, 3)))
        scene = torch.lerp(scene, (ink.mean(1, True) < 0.4).float(), halo * self._between(n, -6, 0.8).clamp(min=0))
        plain = ~self._pack["coloured"][glyphs].view(n, 1, 1, 1)
        scene = torch.lerp(scene, shaded * plain, planes[:, 3:]) + planes[:, :3]
        some = n // 10
        scene[:some] = self._badge(scene[:some], size[:some], x[:some], y[:some])
        return scene

    def _frame(
        self, scene: Tensor, ground: Tensor, framed: Tensor, size: Tensor, x: Tensor, y: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The scene with a disc, ring, tile or pill on it, and the colour inside that."""
        n = len(scene)
        width = size * torch.where(self._chance(n, 0.15), self._between(n, 1, 1.6), 1)
        radius = size * torch.where(self._chance(n, 0.7), 1, self._between(n, 0, 0.6))
        across, down = (self._x - x).abs() - width + radius, (self._y - y).abs() - size + radius
        outside = torch.hypot(across.clamp(min=0), down.clamp(min=0)) + across.maximum(down).clamp(max=0) - radius
        shadow = torch.exp(-outside.clamp(min=0) * 14) * self._between(n, 0, 0.3) * (framed & self._chance(n, 0.4))
        filled = framed & self._chance(n, 0.78)
        ringed = framed & (~filled | self._chance(n, 0.12))
        fill = torch.where(self._chance(n, 0.5), self._against(ground), self._ground(n))
        shade = (fill + (self._slope(n) - 0.5) * 0.3 * self._chance(n, 0.15)).clamp(0, 1)
        scene = torch.lerp(scene * (1 - shadow), shade, _inside(outside) * filled)
        stroke = self._between(n, 0.012, 0.06)
        scene = torch.lerp(scene, self._against(ground), _inside((outside + stroke).abs() - stroke) * ringed)
        return scene, torch.where(filled, fill, ground)

    def _clutter(self, scene: Tensor, ink: Tensor, room: Tensor, size: Tensor, x: Tensor, y: Tensor) -> Tensor:
        """A neighbour's edge, a caption or a divider."""
        n = len(scene)
        text = self._some("texts", n).mean(1, keepdim=True)
        strokes = ((text - text[:, :, :1, :1]).abs() * 1.5).clamp(max=1)
        beside, sign = self._chance(n, 0.5), torch.where(self._chance(n, 0.5), 1.0, -1.0)
        gap = size + self._between(n, 0.1, 0.5)
        along = torch.where(beside, (self._x - x) * sign, (self._y - y) * sign)
        shifted = torch.where(beside, strokes.roll(SIDE // 2, 3), strokes.roll(SIDE // 2 - 3, 2))
        scene = torch.lerp(scene, ink, shifted * (along > gap) * (room & self._chance(n, 0.35)))
        thickness = torch.where(self._chance(n, 0.5), 0.03, 2.0)
        band = (along > gap) & (along < gap + thickness) & room & self._chance(n, 0.35)
        return torch.where(band, self._ground(n), scene)

    def _badge(self, scene: Tensor, size: Tensor, x: Tensor, y: Tensor) -> Tensor:
        n = len(scene)
        radius = size * self._between(n, 0.15, 0.45)
        x, y = x + size * self._between(n, 0.6, 1), y - size * self._between(n, 0.6, 1)
        disc = _inside(torch.hypot(self._x - x, self._y - y) - radius)
        colour = torch.where(self._chance(n, 0.7), self._red, self._ground(n))
        mark = self._placed(self._indices("glyphs", n), radius * 0.55, x, y, self._chance(n, 0))
        count = mark[:, 3:] * (radius > 0.3 * size)
        return torch.lerp(scene, colour + (1 - colour) * count, disc)

    def _placed(self, glyphs: Tensor, size: Tensor, x: Tensor, y: Tensor, mirrored: Tensor) -> Tensor:
        """Drawn at twice the size and then halved, which smooths its edges, with strokes made thinner or bolder."""
        n, drawn, coloured = len(glyphs), self._pack["glyphs"], self._pack["coloured"][glyphs]
        grid = self._grid(size, x, y, mirrored, 2 * SIDE)
        cover = functional.grid_sample(drawn[glyphs, 3:] / 255, grid, align_corners=False)
        change = self._between(n, -0.6, 0.8) * size * (self._chance(n, 0.5) & ~coloured.view(n, 1, 1, 1))
        cover = torch.lerp(cover, change.sign() * _spread(change.sign() * cover, torch.maximum), change.abs())
        planes = torch.zeros(n, 4, SIDE, SIDE, device=self._device)
        colours = functional.grid_sample(drawn[glyphs[coloured], :3] / 255, grid[coloured], align_corners=False)
        planes[coloured, :3], planes[:, 3:] = _halved(colours), _halved(cover)
        return planes

    def _grid(self, size: Tensor, x: Tensor, y: Tensor, mirrored: Tensor, side: int) -> Tensor:
        """For each pixel, the place that it shows of a picture which is a little turned and stretched."""
        n = len(size)
        angle = self._between(n, -0.26, 0.26) * self._chance(n, 0.08)
        stretch = 1 + self._between(n, -0.18, 0.18) * self._chance(n, 0.45)
        steps = (torch.arange(side, device=self._device) + 0.5) * 2 / side - 1
        across, down = (steps.view(1, 1, 1, side) - x) / size, (steps.view(1, 1, side, 1) - y) / size
        scales = torch.cat([stretch.clamp(min=1) * (1 - 2 * mirrored), 1 / stretch.clamp(max=1)], 1)
        across = across * scales * torch.cat([angle.cos(), angle.sin()], 1)
        return (across + down * scales * torch.cat([-angle.sin(), angle.cos()], 1)).permute(0, 2, 3, 1)

    def _round_photos(self, n: int) -> Tensor:
        disc = _inside(torch.hypot(self._x, self._y) - self._between(n, 0.6, 0.95))
        return torch.lerp(self._textured(self._ground(n)), self._varied(self._some("photos", n), invert=0), disc)

    def _varied(self, crops: Tensor, invert: float = 0.35) -> Tensor:
        n = len(crops)
        x, y = self._between(n, -0.1, 0.1), self._between(n, -0.1, 0.1)
        grid = self._grid(self._between(n, 0.75, 1.2), x, y, self._chance(n, 0), SIDE)
        crops = functional.grid_sample(crops, grid, padding_mode="border", align_corners=False)
        crops = torch.where(self._chance(n, 0.3), crops.roll(1, 1), crops)
        crops = torch.where(self._chance(n, invert), 1 - crops, crops)
        return torch.lerp(crops, self._ground(n), self._between(n, 0, 0.6) * self._chance(n, 0.5))

    def _worn(self, crops: Tensor) -> Tensor:
        """As a small or compressed screenshot would show them."""
        n = len(crops)
        soft = _blurred(crops)
        bled = soft + ((crops - soft) * self._luma).sum(1, keepdim=True)
        crops = torch.lerp(crops, bled, self._chance(n, 0.4).float())
        # Below 0 it sharpens, as a glyph that was resampled twice is softer than a phone draws it.
        crops = torch.lerp(crops, soft, self._between(n, -0.6, 0.6))
        noise = torch.randn_like(crops[:, :1]) * self._between(n, 0, 0.015) * self._chance(n, 0.4)
        return (crops + noise).clamp(0, 1)

    def _textured(self, ground: Tensor) -> Tensor:
        n = len(ground)
        sloped = torch.lerp(ground, self._ground(n), self._slope(n) * 0.4 * self._chance(n, 0.12))
        behind = torch.where(self._chance(n, 0.5), self._some("photos", n), self._some("grounds", n))
        return torch.lerp(sloped, behind, self._between(n, 0.05, 0.55) * self._chance(n, 0.2))

    def _ground(self, n: int) -> Tensor:
        grey = torch.where(self._chance(n, 0.62), self._between(n, 0.88, 1.05), self._between(n, -0.03, 0.35))
        return torch.where(self._chance(n, 0.6), grey.clamp(0, 1), torch.rand(n, 3, 1, 1, device=self._device))

    def _against(self, ground: Tensor) -> Tensor:
        """A colour that can be seen on the ground."""
        n, brightness = len(ground), (ground * self._luma).sum(1, keepdim=True)
        far = (brightness < self._between(n, 0.35, 0.75)).float()
        plain = torch.lerp(ground, far, self._between(n, 0.3, 1.4).clamp(max=1))
        colour = torch.rand_like(ground)
        stands_out = ((colour * self._luma).sum(1, keepdim=True) - brightness).abs() > 0.17
        return torch.where(stands_out & self._chance(n, 0.45), colour, plain)

    def _slope(self, n: int) -> Tensor:
        return (0.5 + self._x * self._between(n, -1, 1) + self._y * self._between(n, -1, 1)).clamp(0, 1)

    def _some(self, name: str, n: int) -> Tensor:
        return self._pack[name][self._indices(name, n)] / 255

    def _indices(self, name: str, n: int) -> Tensor:
        return torch.randint(len(self._pack[name]), (n,), device=self._device)

    def _between(self, n: int, low: float | Tensor, high: float) -> Tensor:
        return low + (high - low) * torch.rand(n, 1, 1, 1, device=self._device)

    def _chance(self, n: int, share: float) -> Tensor:
        return torch.rand(n, 1, 1, 1, device=self._device) < share


def _spread(planes: Tensor, combine: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    """Each pixel combined with its eight neighbours. Torch's own pooling takes many times as long on a CPU."""
    planes = functional.pad(planes, (1, 1, 1, 1), "replicate")
    planes = combine(combine(planes[:, :, :-2], planes[:, :, 1:-1]), planes[:, :, 2:])
    return combine(combine(planes[..., :-2], planes[..., 1:-1]), planes[..., 2:])


def _blurred(planes: Tensor) -> Tensor:
    return _spread(planes, torch.add) / 9


def _halved(planes: Tensor) -> Tensor:
    planes = planes[:, :, ::2] + planes[:, :, 1::2]
    return (planes[..., ::2] + planes[..., 1::2]) / 4


def _inside(distance: Tensor) -> Tensor:
    """How much of each pixel a shape covers, given how far the pixel lies outside it."""
    return (0.5 - distance * SIDE / 2).clamp(0, 1)

"""Puts all that training reads into one file, so that a run which was cut need not draw the glyphs again."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.icons.crops import Crop
from models.icons.table import icons
from models.training.icons.glyphs import Glyph, draw
from models.training.icons.samples import Samples

_MOST_LABELS = 8
_COMMONEST = 40
_SHARE_OF_OTHERS = 0.2
_ROUND_PHOTO = "round photo"

log = logging.getLogger(__name__)


def write_pack(glyphs: Sequence[Glyph], samples: Samples, path: Path) -> None:
    log.info("%d glyphs, %d described icons, %d photos", len(glyphs), len(samples.described), len(samples.photos))
    handed = {icon.number for icon in icons() if icon.handed}
    np.savez_compressed(
        path,
        glyphs=draw(glyphs),
        glyph_labels=_padded([glyph.labels for glyph in glyphs]),
        glyph_shares=_shares(glyphs),
        coloured=np.array([glyph.coloured for glyph in glyphs]),
        handed=np.array([not handed.isdisjoint(glyph.labels) for glyph in glyphs]),
        described=_planes([crop for crop, _ in samples.described]),
        described_labels=_padded([labels for _, labels in samples.described]),
        texts=_planes(samples.texts),
        photos=_planes(samples.photos),
        grounds=_planes(samples.grounds),
        round_photo=np.array(next(icon.number for icon in icons() if icon.looks[0] == _ROUND_PHOTO)),
    )


def _shares(glyphs: Sequence[Glyph]) -> NDArray[np.float32]:
    """How often to draw each. An icon gets one part however many glyphs it has, and a common icon three."""
    other, totals = len(icons()), Counter[int]()
    owners = [(other,) if other in glyph.labels else glyph.labels for glyph in glyphs]
    for glyph, labels in zip(glyphs, owners, strict=True):
        totals.update(dict.fromkeys(labels, glyph.weight))
    parts: dict[int, float] = {label: 3 if label < _COMMONEST else 1 for label in totals if label != other}
    parts[other] = sum(parts.values()) * _SHARE_OF_OTHERS / (1 - _SHARE_OF_OTHERS)
    shares = [sum(parts[label] / totals[label] for label in labels) for labels in owners]
    return np.array(shares, np.float32) * np.array([glyph.weight for glyph in glyphs], np.float32)


def _padded(labels: Sequence[tuple[int, ...]]) -> NDArray[np.int16]:
    return np.array([(some * _MOST_LABELS)[:_MOST_LABELS] for some in labels], np.int16)


def _planes(crops: Sequence[Crop]) -> NDArray[np.uint8]:
    return np.stack(crops).transpose(0, 3, 1, 2) & np.uint8(0xFC)

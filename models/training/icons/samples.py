"""Pieces of real screenshots: icons that their apps describe, text, photos, and grounds to draw on."""

import random
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from emulator.geometry import Box
from emulator.screen import Screen
from models.icons.crops import SIDE, Crop, crop_of
from models.icons.table import icons
from models.screen.grouping import is_picture
from models.screen.objects import objects_of
from models.training.rows import Row, read_file, read_rows
from models.wording import wording

_MOST = 1500

Described = tuple[Crop, tuple[int, ...]]
"""With the icons that it may show."""


@dataclass
class Samples:
    described: list[Described] = field(default_factory=list)
    texts: list[Crop] = field(default_factory=list)
    photos: list[Crop] = field(default_factory=list)
    grounds: list[Crop] = field(default_factory=list)


def samples_in(data: Path, chance: random.Random) -> Samples:
    """Nothing comes from an app that has `dev` rows or `tasks/icons` rows, so that all of those measure unseen apps."""
    screens = {row["id"]: row for row in read_file(data / "screens/screens.jsonl.gz")}
    measured = [*read_file(data / "tasks/icons.jsonl.gz"), *read_rows(data, "tasks/single", "dev")]
    measured += [action for task in read_rows(data, "tasks/recorded", "dev") for action in task["actions"]]
    held_out = {screens[row["screen"]]["package"] for row in measured}
    held_out |= {row["package"] for row in read_rows(data, "screens/icon_crops", "dev")}

    samples = Samples(list(described_crops(data, "train", held_out)))
    for row, picture in _pictures(data / "screens/pictures.zip", screens, held_out):
        _add_screen(samples, Screen(row["xml"]), picture, chance)

    samples.described = list({crop.tobytes(): (crop, labels) for crop, labels in samples.described}.values())
    for kept in (samples.texts, samples.photos, samples.grounds):
        distinct = list({crop.tobytes(): crop for crop in kept}.values())
        kept[:] = chance.sample(distinct, min(len(distinct), _MOST))
    return samples


def described_crops(data: Path, split: str, held_out: set[str]) -> Iterator[Described]:
    crops = {row["id"]: row for row in read_rows(data, "screens/icon_crops", split)}
    for row, picture in _pictures(data / "screens/icon_crops.zip", crops, held_out):
        yield from _described(crop_of(picture, Box(0, 0, *picture.size)), row["description"] or "")


def _pictures(path: Path, rows: dict[str, Row], held_out: set[str]) -> Iterator[tuple[Row, Image.Image]]:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if (row := rows.get(Path(name).stem)) and row["package"] not in held_out:
                with archive.open(name) as file:
                    yield row, Image.open(file).convert("RGB")


def _add_screen(samples: Samples, screen: Screen, picture: Image.Image, chance: random.Random) -> None:
    for found in objects_of(screen):
        box = found.bounds
        if found.place != "app" or not found.point or not box.area:
            continue
        if found.role == "icon" and found.source == "description":
            samples.described += _described(crop_of(picture, box), found.label)
        elif found.source == "text" and len(found.label) > 1 and not found.node.children:
            start = Box(box.left, box.top, min(box.right, box.left + chance.randint(2, 4) * box.height), box.bottom)
            samples.texts += [crop for part in (box, start) if (crop := crop_of(picture, part)) is not None]
    for node in screen.nodes:
        box = node.bounds.overlap(Box(0, 0, *picture.size))
        if is_picture(node) and min(box.width, box.height) >= 3 * SIDE:
            patches = [_patch(picture, box, chance.uniform(0.4, 1), chance) for _ in range(3)]
            samples.photos += filter(_is_photo, patches)
    patches = [_patch(picture, Box(0, 0, *picture.size), chance.uniform(0.08, 0.2), chance) for _ in range(6)]
    samples.grounds += [patch for patch in patches if patch.std(axis=(0, 1)).max() > 4]


def _described(crop: Crop | None, description: str) -> list[Described]:
    return [(crop, labels)] if crop is not None and (labels := labels_for(description)) else []


def labels_for(description: str) -> tuple[int, ...]:
    """The icons that an app might describe so."""
    key = wording(description).key
    return tuple(icon.number for icon in icons() if any(wording(name).key == key for name in icon.purposes))


def _patch(picture: Image.Image, box: Box, share: float, chance: random.Random) -> Crop:
    side = round(share * min(box.width, box.height))
    left, top = chance.randint(box.left, box.right - side), chance.randint(box.top, box.bottom - side)
    return np.asarray(picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR, (left, top, left + side, top + side)))


def _is_photo(patch: Crop) -> bool:
    """A drawing has a few colours that cover much of it."""
    _, counts = np.unique((patch >> 4).astype(int) @ (256, 16, 1), return_counts=True)
    return bool(np.sort(counts)[-3:].sum() < 0.4 * SIDE**2)

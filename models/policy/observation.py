"""What a learned policy sees: the screen as the grounder's encoder reads it for a step, and each object's state."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from emulator.geometry import Point
from emulator.screen import Screen
from models.grounder.features import Features, contenders, features_of
from models.grounder.names import Names
from models.grounder.placement import Floats
from models.grounder.query import Query, query_of
from models.grounder.verdict import touch_point
from models.runtime.sessions import Graph, Provider
from models.screen.layers import keyboard_box
from models.screen.objects import ScreenObject, objects_of
from models.screen.windows import once_per_screen, windows_of
from models.step import Step

SCREEN_FILE = "screen.onnx"
"""A copy of one of the grounder's encoders, so that fine-tuning the grounder does not change what a policy sees."""
ENCODED, FACTS = 96, 10


@dataclass(frozen=True, slots=True)
class Observation:
    objects: tuple[ScreenObject, ...]
    points: tuple[Point, ...]
    """Where the step would touch each."""
    rows: Floats
    """One for "not on this screen", then one for each object: the encoder's belief in it, its encoding, and facts."""
    outline: object
    """Equal for two screens that look the same."""


class Observer:
    def __init__(self, folder: Path, provider: Provider = "auto") -> None:
        self._names, self._graph = Names(folder, provider), Graph(folder / SCREEN_FILE, provider)
        self._known = once_per_screen(lambda _: dict[Step, Observation]())

    def observe(self, step: Step, screen: Screen) -> Observation:
        known = self._known(screen)
        if step not in known:
            known[step] = self._encode(step, screen)
        return known[step]

    def _encode(self, step: Step, screen: Screen) -> Observation:
        query, everything = query_of(step), objects_of(screen)
        objects = contenders(query, everything)
        rows = np.zeros((1 + len(objects), 1 + ENCODED + FACTS), np.float32)
        rows[0, 0] = 1
        rows[:, -2:] = keyboard_box(screen) is not None, any(node.scrollable for node in screen.nodes)
        if objects:
            features = features_of(query, objects, windows_of(screen).display, self._names.vectors)
            rows[:, : 1 + ENCODED] = self._graph(**features.inputs(self._names.vectors))[0][0]
            rows[1:, -FACTS:-2] = facts_of(query, features)
        points = tuple(touch_point(query, thing) or thing.bounds.centre for thing in objects)
        outline = [(thing.label, thing.bounds, _state(thing)) for thing in everything if thing.place == "app"]
        return Observation(tuple(objects), points, rows, outline)


def facts_of(query: Query, features: Features) -> list[tuple[bool, ...]]:
    return [
        (match.literal, *_state(thing), touch_point(query, thing) is None)
        for thing, match in zip(features.objects, features.matches, strict=True)
    ]


def _state(thing: ScreenObject) -> tuple[bool, ...]:
    switch, node = thing.switch, thing.node
    on, off = bool(switch and switch.checked), bool(switch and not switch.checked)
    return on, off, node.focused, bool(node.editable and node.content), thing.touchable, thing.obstacle == "keyboard"

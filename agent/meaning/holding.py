"""Finds what a step's target holds, by what is in view."""

from collections.abc import Sequence

from agent.steps.view import View
from emulator.screen import Screen
from models.controls.named import controls_of
from models.controls.switches import is_on
from models.screen.holdings import held_by, held_by_view, labelled_values
from models.screen.objects import ScreenObject
from models.screen.resource_ids import nodes_with_id
from models.step import resource_id


def holdings(
    view: View, bearers: Sequence[ScreenObject], others: Sequence[ScreenObject], names: Sequence[str]
) -> list[str | None]:
    """One for each thing of that name, which is None where it can't be read.

    `bearers` have the very name. `others` may have it before their value, as "Count 4" has.
    """

    def is_named(*labels: str) -> bool:
        return any(view.translation.is_name(name, label) for name in names for label in labels)

    screen = view.screen
    if wanted := resource_id(view.step):
        return [held_by_view(screen, node) for node in nodes_with_id(screen, wanted)]
    controls = [one for one in controls_of(screen) if one.is_called(view.target)] if not view.step.context else []
    if controls:
        return [one.shows or None for one in controls]
    # A field's caption is only the text above it, which may be a row with a value of its own.
    own = [thing for thing in bearers if thing.source != "caption" and is_named(thing.label, thing.node.description)]
    fields = [thing for thing in own if thing.node.editable]
    held = [_held(screen, thing) for thing in fields or own]
    if fields or any(value is not None for value in held):
        return held if fields else [value for value in held if value is not None]
    if captioned := [thing for thing in bearers if thing not in own]:
        return [_held(screen, thing) for thing in captioned]
    return [
        value
        for thing in others
        if not thing.node.editable
        for label, value in labelled_values(thing.label)
        if is_named(label)
    ] or held


def _held(screen: Screen, thing: ScreenObject) -> str | None:
    if not thing.switch:
        return held_by(screen, thing)
    return {True: "on", False: "off", None: None}[is_on(thing.switch)]

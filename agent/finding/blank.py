"""A place on the home screen where there is nothing to touch."""

from emulator.geometry import Box, Point
from emulator.screen import Screen
from models.screen.pages import app_objects

_STEPS = 10
_ICON = 0.5
"""Of the display's area: what is larger is the backdrop."""


def blank_point(screen: Screen) -> Point | None:
    """The nearest to the middle that is a finger's width from every icon and widget."""
    display = screen.bounds
    margin = display.width // 20
    boxes = [thing.bounds for thing in app_objects(screen) if thing.bounds.area < _ICON * display.area]
    boxes += [node.bounds for node in screen.nodes if node.class_name.endswith("WidgetHostView")]
    taken = [Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin) for box in boxes]
    places = (
        Point(display.width * column // _STEPS, display.height * row // _STEPS)
        for column in range(2, _STEPS - 1)
        for row in range(2, _STEPS - 2)
    )
    free = (point for point in places if not any(box.holds(point) for box in taken))
    return min(free, key=lambda one: abs(one.x - display.centre.x) + abs(one.y - display.centre.y), default=None)

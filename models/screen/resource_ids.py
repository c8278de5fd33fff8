"""The views that have a resource id, and the objects that they are."""

from dataclasses import replace

from emulator.screen import Node, Screen
from models.screen.layers import visibility_of
from models.screen.objects import ScreenObject
from models.screen.pages import app_objects, front_nodes


def has_id(node: Node, wanted: str) -> bool:
    """The package may be left out: "add" for "com.app:id/add"."""
    return wanted in (node.resource_id, node.resource_id.partition(":id/")[2])


def nodes_with_id(screen: Screen, wanted: str) -> list[Node]:
    return [node for node in front_nodes(screen) if has_id(node, wanted)]


def object_of(screen: Screen, node: Node) -> ScreenObject | None:
    """What a touch on the view would reach. One that only holds several objects is none of them."""
    things = app_objects(screen)
    around = [thing for thing in things if thing.node.holds(node) or thing.switch is node]
    inside = [thing for thing in things if node.holds(thing.node)]
    if not around or (inside and around[-1].node is not node and not around[-1].touchable):
        return inside[0] if len(inside) == 1 else None
    thing = max(around, key=lambda thing: (thing.switch is node, thing.node.depth))
    if thing.node is node or not thing.point:
        return thing
    reach = visibility_of(screen).reach(node)
    return replace(thing, point=None, obstacle=reach) if isinstance(reach, str) else replace(thing, point=reach)

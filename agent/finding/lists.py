"""The lists of a screen, and what can be told of them without moving them."""

from emulator.geometry import Point
from emulator.screen import Node, Screen
from models.controls.widgets import is_set_by_dragging
from models.screen.layers import app_windows, free_area, is_list
from models.screen.pages import dialog

_LAYOUTS = ("Layout", "LayoutCompat", "ViewGroup", "CardView", "RecyclerView", "ListView", "GridView", "ScrollView")
_OPTIONS = ("RadioButton", "CheckedTextView")


def is_sideways(node: Node) -> bool:
    if "Horizontal" in node.class_name or "ViewPager" in node.class_name or _is_home_pager(node):
        return True
    if node.class_name.endswith(("ScrollView", "WebView", "ListView")):
        return False
    boxes = [child.bounds for child in node.children if child.bounds.area]
    if len(boxes) < 2:
        return node.bounds.width > 4 * node.bounds.height
    in_one_row = max(box.top for box in boxes) < min(box.bottom for box in boxes)
    return (
        in_one_row and all(2 * box.height > node.bounds.height > 0 for box in boxes) and boxes[0].left != boxes[-1].left
    )


def _is_home_pager(node: Node) -> bool:
    """It calls itself a ScrollView, but a drag down on it opens the shade."""
    return node.resource_id.endswith(":id/workspace") and "launcher" in node.resource_id.casefold()


def scrollables(screen: Screen, *, sideways: bool) -> list[Node]:
    """The largest first. A pager that fills the page is no list: swiping it opens another page, or dismisses a row."""
    holder = dialog(screen)
    lists = [
        node
        for window in ([holder] if holder else app_windows(screen))
        for node in screen.subtree(window)
        if (node.scrollable or _overflows(screen, node))
        and not node.editable
        and not (node.class_name.endswith("Spinner") or is_set_by_dragging(node))
        and is_sideways(node) == sideways
        and not (sideways and node.bounds.height > screen.bounds.height // 2)
        and free_area(screen, node)
    ]
    # A list inside a larger one that only folds its toolbar is the one that moves.
    outer = {
        a for a in lists[:20] for b in lists[:20] if a is not b and a.holds(b) and 2 * b.bounds.area > a.bounds.area
    }
    return sorted((node for node in lists if node not in outer), key=lambda node: -node.bounds.area)


def _overflows(screen: Screen, node: Node) -> bool:
    """For a list that does not say that it scrolls: whether its words run up to its lower edge."""
    inside = screen.subtree(node)[-6:] if is_list(node) else []
    return any(one.text and one.bounds.bottom >= node.bounds.bottom for one in inside)


def scrollable_around(node: Node) -> Node | None:
    holder = node.parent
    while holder and not holder.scrollable:
        holder = holder.parent
    return holder


def seems_at_top(screen: Screen, holder: Node) -> bool:
    """For a list that has just opened: its first row begins at its edge, and is as tall as another.

    A list with a chosen option opens at that. Room above the first row may be a gap between two.
    """
    rows = holder.children
    while len(rows) == 1 and rows[0].children:
        rows = rows[0].children
    if any(node.selected or (node.checked and node.class_name.endswith(_OPTIONS)) for node in screen.subtree(holder)):
        return False
    first = rows[0].bounds if rows else holder.bounds
    return first.top == holder.bounds.top and any(first.height == row.bounds.height for row in rows[1:-1])


def is_plain_at(screen: Screen, holder: Node, point: Point) -> bool:
    """Whether nothing there might keep a drag for itself, as a map, a chart, a field or an inner list may."""
    under = [node for node in screen.subtree(holder)[1:] if node.bounds.holds(point)]
    if any(node.editable or (node.scrollable and is_sideways(node) == is_sideways(holder)) for node in under):
        return False
    large = [node for node in under if 4 * node.bounds.height > screen.bounds.width]
    return any(node.text for node in under[-1:]) or all(
        node.children and node.class_name.endswith(_LAYOUTS) for node in large
    )

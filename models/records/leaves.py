"""The screens of PixelHelp and RicoSCA, which keep only leaf views, as dumps with their rows put back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lxml import etree

from emulator.geometry import Box
from models.records.dumps import Element, add_view
from models.records.example import TfExample
from models.screen.windows import around

MAX_LEAVES = 2_000
CLASSES = (
    *("View", "Button", "CheckBox", "CheckedTextView", "EditText", "ImageButton", "ImageView", "RadioButton"),
    *("SlidingDrawer", "Spinner", "Switch", "TabWidget", "TextView", "ToggleButton", "VideoView"),
)

_SWITCHES = ("CheckBox", "CheckedTextView", "RadioButton", "Switch", "ToggleButton")
_PICTURES = ("View", "ImageButton", "ImageView", "VideoView")
_LONGEST_ROW = 7


@dataclass(frozen=True, slots=True)
class Leaf:
    slot: int
    name: str
    kind: str
    clickable: bool
    """Also set where only a view around it is."""
    box: Box
    apart: int | None
    """The depth of the deepest view that holds both it and the leaf before, where the record tells."""
    depth: int


@dataclass(frozen=True, slots=True)
class LeafScreen:
    xml: str
    targets: dict[int, tuple[int, Box]]
    """For each slot that is not padding, its node in the dump and the box of its row."""


def leaf_screens(example: TfExample, count: int, display: Box) -> list[LeafScreen]:
    names = example.strings("ui_obj_str_seq")
    total, slots = len(names), len(names) // count
    if total % count or not 0 < slots <= MAX_LEAVES:
        raise example.fault(f"Its {total} objects don't make {count} screens of 1 to {MAX_LEAVES} objects.")
    types, clickable = (example.integers(f"ui_obj_{name}_seq", total) for name in ("type_id", "clickable"))
    xs, ys = (example.floats(f"ui_obj_cord_{axis}_seq", 2 * total) for axis in "xy")
    if not all(-1 <= value <= 2 for values in (xs, ys) for value in values):
        raise example.fault("Its coordinates are not fractions of the screen.")
    has_tree = "ui_obj_dom_location_seq" in example and "ui_obj_dom_distance" in example
    depths = example.integers("ui_obj_dom_location_seq", 3 * total)[::3] if has_tree else [0] * total
    between = example.integers("ui_obj_dom_distance", total * slots) if has_tree else ()

    def leaf(index: int) -> Leaf:
        slot, kind = index % slots, CLASSES[types[index] if types[index] < len(CLASSES) else 0]
        left, right = (round(x * display.right) for x in xs[2 * index : 2 * index + 2])
        top, bottom = (round(y * display.bottom) for y in ys[2 * index : 2 * index + 2])
        nodes = between[index * slots + slot - 1] if has_tree and slot else 0
        apart = (depths[index] + depths[index - 1] - nodes - 1) // 2 if nodes else None
        return Leaf(
            slot, names[index], kind, bool(clickable[index]), Box(left, top, right, bottom), apart, depths[index]
        )

    starts = range(0, total, slots)
    return [_drawn([leaf(i) for i in range(start, start + slots) if types[i] >= 0], display) for start in starts]


def _rows(leaves: Sequence[Leaf]) -> Iterator[Sequence[Leaf]]:
    """Cut into the largest subtrees that look like one row, and lone leaves."""
    start = 0
    while start < len(leaves):
        ends = range(min(start + _LONGEST_ROW, len(leaves)), start + 1, -1)
        end = next((end for end in ends if _is_subtree(leaves, start, end) and _is_row(leaves[start:end])), start + 1)
        yield leaves[start:end]
        start = end


def _is_subtree(leaves: Sequence[Leaf], start: int, end: int) -> bool:
    inner = min(leaf.apart or 0 for leaf in leaves[start + 1 : end])
    return inner > max(leaf.apart or 0 for leaf in (leaves[start], *leaves[end : end + 1]))


def _is_row(leaves: Sequence[Leaf]) -> bool:
    """A title, with any summaries right under it, and pictures or one switch beside it."""
    lines = [leaf for leaf in leaves if leaf.kind == "TextView"]
    switches = [leaf for leaf in leaves if leaf.kind in _SWITCHES]
    pictures = [leaf for leaf in leaves if leaf.kind in ("View", "ImageView")]
    if not 0 < len(lines) <= 3 or len(switches) > 1 or len(lines + switches + pictures) < len(leaves):
        return False
    if not (switches or all(leaf.clickable for leaf in leaves)) or not all(map(_is_summary, pairwise(lines))):
        return False
    words = around(line.box for line in lines)
    if len(leaves) == 2 and pictures and abs(pictures[0].box.centre.x - words.centre.x) <= 2:
        return 0 <= words.top - pictures[0].box.bottom < words.height
    return all(
        leaf.box.overlap(words).height > 0 and leaf.box.height < 4 * words.height for leaf in switches + pictures
    )


def _is_summary(pair: tuple[Leaf, Leaf]) -> bool:
    """The items of a plain list are stacked siblings too, but they are equally high."""
    above, below = pair
    siblings = above.depth == below.depth and below.apart == below.depth - 1
    stacked = above.box.left == below.box.left and abs(below.box.top - above.box.bottom) < above.box.height / 3
    return siblings and stacked and abs(above.box.height - below.box.height) > 1


def _drawn(leaves: Sequence[Leaf], display: Box) -> LeafScreen:
    root = etree.Element("hierarchy")
    window = add_view(root, "android.widget.FrameLayout", display, {})
    targets, number = {}, 0
    for row in _rows(leaves):
        box, holder, title = row[0].box, window, None
        if len(row) > 1:
            box, title = around(leaf.box for leaf in row), next(leaf for leaf in row if leaf.kind == "TextView")
            holder = add_view(window, "android.widget.LinearLayout", box, {"clickable": title.clickable})
            number += 1
        for leaf in row:
            # What follows the words of a row, such as a gear or a switch, may well take touches of its own.
            is_part = title is not None and leaf.kind not in _SWITCHES and leaf.box.left < title.box.right
            _add_leaf(holder, leaf, is_part=is_part)
            number += 1
            targets[leaf.slot] = number, box
    return LeafScreen(etree.tostring(root, encoding="unicode"), targets)


def _add_leaf(holder: Element, leaf: Leaf, *, is_part: bool) -> None:
    checkable = leaf.kind in _SWITCHES
    attributes: dict[str, str | bool] = {
        "content-desc" if leaf.kind in _PICTURES else "text": leaf.name,
        "clickable": leaf.clickable and not is_part,
        "checkable": checkable,
        "checked": checkable and leaf.name == "on",
    }
    add_view(holder, f"android.{'view' if leaf.kind == 'View' else 'widget'}.{leaf.kind}", leaf.box, attributes)

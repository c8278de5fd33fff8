"""Which views of a window make up one thing: a row with its words and switch, a field with the label beside it."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Literal

from emulator.geometry import Box
from emulator.screen import Node
from models.english.labels import SWITCH_STATE
from models.languages.labels import may_say
from models.screen.language import reads_leftwards
from models.screen.names import GLYPH, name_first, split_lines
from models.screen.stacking import takes_touches

Role = Literal["row", "button", "icon", "field", "switch", "checkbox", "radio", "tab", "slider", "image", "text"]

LETTERS = re.compile(r"[^\W\d_]{2}|[\u0900-\u0963]{2}|[\u4e00-\u9fff\uac00-\ud7a3]")
"""A word. Hindi's vowel signs are no letters to `re`, and in Chinese and Korean one sign may be a word."""
SWITCHES: dict[str, Role] = {
    "Switch": "switch",
    "SwitchCompat": "switch",
    "SwitchMaterial": "switch",
    "ToggleButton": "switch",
    "CheckBox": "checkbox",
    "RadioButton": "radio",
    "CheckedTextView": "radio",
}
_MOST_LINES = 8
_NEIGHBOURS = 12


@dataclass(slots=True)
class Group:
    """A view and the descendants that are part of it."""

    node: Node
    touchable: bool
    parts: list[Node] = field(default_factory=list)
    switch: Node | None = None
    caption: str = ""

    @property
    def worded(self) -> bool:
        return any(shown_text(part) for part in self.parts)


def groups_in(nodes: list[Node], display: Box) -> list[Group]:
    groups = _attach_switches(_adopt_words(_groups(nodes, display), display))
    _add_captions(groups, display)
    return groups


def kind_of(node: Node) -> str:
    return node.class_name.rpartition(".")[2]


def _is_switch(node: Node) -> bool:
    return node.checkable or kind_of(node) in SWITCHES


def is_picture(node: Node) -> bool:
    return "Image" in node.class_name


def shown_text(node: Node) -> str:
    if not node.text or node.editable or (kind := kind_of(node)) in ("SeekBar", "ProgressBar", "RatingBar"):
        return ""
    if SWITCHES.get(kind) == "switch" and may_say(SWITCH_STATE, node.text):
        return ""
    # "Off" is the name of a radio button, and only the state of a switch.
    shows_state = _is_switch(node) and SWITCHES.get(kind) != "radio"
    return "" if shows_state and SWITCH_STATE.fullmatch(node.text) else GLYPH.sub("", node.text).strip()


def _groups(nodes: list[Node], display: Box) -> list[Group]:
    """Give every word and picture to the nearest view around it that takes touches."""
    owners: dict[Node | None, Group | None] = {None: None}
    controls: list[Group] = []
    loose: list[tuple[Node, bool]] = []
    for node in nodes:
        parent, owner = node.parent, owners[node.parent]
        # These lists take the touch themselves, and hand it to the row.
        is_item = parent is not None and parent.class_name.endswith(("ListView", "GridView"))
        # Some toolkits stop calling a button clickable while it is disabled.
        is_control = _is_switch(node) or (not node.enabled and node.class_name.endswith("Button"))
        if takes_touches(node) or is_item or kind_of(node) == "SeekBar" or (owner is None and is_control):
            owner = Group(node, touchable=True)
            controls.append(owner)
        owners[node] = owner
        if owner and (node.text or node.description or not node.children or node is owner.node):
            owner.parts.append(node)
        elif shown_text(node) or node.description or (not node.children and (is_picture(node) or node.depth == 1)):
            loose.append((node, False))
    for group in controls:
        lines = sum(bool(shown_text(part)) for part in group.parts)
        switches = [part for part in group.parts if _is_switch(part)]
        large = group.node.bounds.area > display.area / 2
        if lines > _MOST_LINES or len(switches) > 2 or (large and lines > 1) or group.node.scrollable:
            # A page or a list that happens to be clickable is not one thing.
            inner = [part for part in group.parts[1:] if part.text or part.description or _is_switch(part)]
            loose += [(part, True) for part in inner]
            del group.parts[1:]
        elif switches:
            group.switch = switches[0]
    controls += [Group(node, touchable, [node], node if _is_switch(node) else None) for node, touchable in loose]
    return _join_summaries(sorted(controls, key=lambda group: group.node.number))


def _join_summaries(groups: list[Group]) -> list[Group]:
    """A setting's summary belongs to its title, also where no row around them is marked as clickable."""
    kept: list[Group] = []
    for group in groups:
        title = kept[-1].node if kept else None
        follows_title = title and title.parent is group.node.parent and title.resource_id.endswith("/title")
        if follows_title and group.node.resource_id.endswith("/summary"):
            kept[-1].parts += group.parts
        else:
            kept.append(group)
    return kept


def _adopt_words(groups: list[Group], display: Box) -> list[Group]:
    """A card's touch surface is often a bare sibling of its words, and not a parent."""
    adopted: set[Node] = set()
    for index, group in enumerate(groups):
        node = group.node
        if not group.touchable or node.children or node.text or node.description or node.editable or group.switch:
            continue
        if node.parent is None or node.depth < 2 or node.bounds.area > 0.8 * display.area:
            continue
        for other in sorted(_near(groups, index), key=lambda other: other.node.number):
            over = node.parent.holds(other.node) and node.bounds.encloses(other.node.bounds)
            if over and not other.touchable and other.worded and other.node not in adopted:
                adopted.add(other.node)
                group.parts += other.parts
    return [group for group in groups if group.node not in adopted]


def _attach_switches(groups: list[Group]) -> list[Group]:
    """Make a switch that has no words part of the row around it, or of the label beside it."""
    kept = []
    for index, group in enumerate(groups):
        bare = group.switch is group.node and not group.worded
        row = _row_of(group.node, _near(groups, index)) if bare else None
        if row:
            row.switch = group.node
            row.parts += group.parts
        else:
            kept.append(group)
    return kept


def _near(groups: list[Group], index: int) -> list[Group]:
    return groups[max(index - _NEIGHBOURS, 0) : index][::-1] + groups[index + 1 : index + 1 + _NEIGHBOURS]


def _row_of(switch: Node, near: list[Group]) -> Group | None:
    labels = [group for group in near if group.switch is None and group.worded]
    holder = switch.parent
    for _ in range(4):
        if holder is None or any(other.switch and holder.holds(other.switch) for other in near):
            break
        inside = [group for group in labels if holder.holds(group.node)]
        if inside:
            first = min(inside, key=lambda group: group.node.number)
            if first.node is holder or (len(inside) == 1 and holder.parent is not None):
                return first
            break
        holder = holder.parent
    beside = [group for group in labels if _level(group.node.bounds, switch.bounds)]
    return min(beside, key=lambda group: (group.node.bounds.top, _gap(group.node.bounds, switch.bounds)), default=None)


def _level(one: Box, other: Box) -> bool:
    shorter, taller = sorted((one.height, other.height))
    return one.overlap(other).height > shorter / 3 > 0 and taller < 5 * shorter


def _gap(one: Box, other: Box) -> int:
    return max(one.left - other.right, other.left - one.right, 0)


def _add_captions(groups: list[Group], display: Box) -> None:
    wordless = [
        group
        for group in groups
        if group.touchable and (group.node.editable or not any(map(LETTERS.search, lines_of(group))))
    ]
    if not wordless:
        return
    fields = [group.node.number for group in groups if group.node.editable]
    texts = [(node, text) for group in groups for node, text in _labels_in(group, fields) if LETTERS.search(text)]
    texts.sort(key=lambda one: one[0].number)
    numbers = [node.number for node, _ in texts]
    for group in wordless:
        index = bisect_left(numbers, group.node.number)
        near = texts[max(index - 4, 0) : index + 3]
        distances = [(_caption_distance(group.node, node, display), text) for node, text in near]
        distance, text = min(distances, default=(1, ""))
        group.caption = text if distance < 1 else ""


def _labels_in(group: Group, fields: list[int]) -> list[tuple[Node, str]]:
    """Its title. A panel around several fields has a label for each."""
    if bisect_left(fields, group.node.end) - bisect_left(fields, group.node.number) > 1:
        return [(part, line) for part in group.parts for line in split_lines(shown_text(part))[:1]]
    return [(group.node, line) for line in lines_of(group)[:1]]


def _caption_distance(control: Node, text: Node, display: Box) -> float:
    """Under 1 if the text could be the control's label; the less, the likelier."""
    box, other, unit = control.bounds, text.bounds, max(min(display.width, display.height), 1)
    if control.editable and takes_touches(text) and text.class_name.endswith("Button"):
        return 1
    if _level(box, other):
        # A unit may stand inside the field's far end.
        follows = other.right <= box.centre.x if reads_leftwards(text.text) else other.left >= box.centre.x
        return min(_gap(box, other) / unit, 1) / 4 + (0.7 if follows and control.editable else 0)
    rise = (box.top - other.bottom) / unit
    if -0.03 < rise < 0.1 and other.top < box.top and _gap(box, other) == 0:
        return 0.3 + abs(rise)
    return 1


def lines_of(group: Group) -> list[str]:
    """The words that it shows, the title first."""
    shown = [part for part in group.parts if shown_text(part)]
    if len(shown) > 1:
        shown.sort(key=lambda part: (not part.resource_id.endswith("/title"), not LETTERS.search(part.text)))
    lines = [line for part in shown for line in split_lines(part.text)]
    return lines if shown and shown[0].resource_id.endswith("/title") else name_first(lines)

"""The selector by which the uiautomator2 server finds the field that is being typed in."""

import re

from emulator.geometry import Point
from emulator.screen import Screen

_CLASS_NAME_MATCHES, _FOCUSED, _INSTANCE = 0x20, 0x20000, 0x1000000
_FIELD_CLASSES = ".*(EditText|AutoCompleteTextView|SearchAutoComplete)"


def focused_field_selector(screen: Screen, aim: Point | None) -> dict[str, object]:
    """The focused field at `aim`, else the first. A container can have the focus too, and so can a second field.

    With `instance` the server neither taps the field first nor hides a refusal. It counts within the active window.
    """
    fields = [node for node in screen.nodes if node.focused and node.editable]
    meant = next((node for node in reversed(fields) if aim and node.bounds.holds(aim)), None)
    window = next((window for window in screen.windows if meant and window.holds(meant)), None)
    before = [node for node in fields if meant and window and window.number <= node.number < meant.number]
    return {
        "mask": _CLASS_NAME_MATCHES | _FOCUSED | _INSTANCE,
        "childOrSibling": [],
        "childOrSiblingSelector": [],
        "classNameMatches": "|".join([_FIELD_CLASSES, *sorted({re.escape(node.class_name) for node in fields})]),
        "focused": True,
        "instance": len(before),
    }

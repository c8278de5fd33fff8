"""What can be done to a phone, as plain data."""

from dataclasses import dataclass, field
from typing import Literal

from emulator.geometry import Point

TaskOp = Literal["CLICK", "TEXT", "SWIPE", "LONG_CLICK", "KEY", "LAUNCH"]
"""What recorded tasks hold, and every device can do."""
FlowOp = Literal["DRAG", "LINK", "STOP", "CLEAR_DATA", "GRANT", "REVOKE", "ROTATE", "PANEL"]
"""What only a phone behind adb can do."""
Op = Literal[TaskOp, FlowOp]


@dataclass(frozen=True, slots=True)
class Action:
    op: Op
    point: Point | None = None
    """Where a touch lands or a swipe starts."""
    end: Point | None = None
    """Where a swipe or a drag ends."""
    text: str | None = field(default=None, repr=False)
    """TEXT: the focused field's new content, which may be a secret. KEY: the key. LINK: the address.
    ROTATE: portrait or landscape. PANEL: notifications or quick_settings. The others that concern an app: its package.
    """
    fling: bool = False
    """SWIPE: lift the finger at speed, as a gesture does. Otherwise it rests first, so a list moves just that far."""
    permissions: tuple[str, ...] = ()
    """GRANT and REVOKE: by their full names. Those that the app does not ask for are left out, but one must remain."""

"""How slow a virtual phone is, and what goes wrong with it."""

from dataclasses import dataclass
from typing import Literal

from emulator.virtual.pages import Button, Set, dialog

Fault = Literal[
    "delay", "drop", "http_500", "dead_object", "disconnect", "stale_dump", "popup", "permission", "empty_dump"
]
"""An action that meets one always takes effect. `drop`, `http_500`, `dead_object` and `disconnect` lose its reply."""

LINK_FAULTS: tuple[Fault, ...] = ("delay", "drop", "http_500", "dead_object", "disconnect")
ACTION_FAULTS: tuple[Fault, ...] = (*LINK_FAULTS, "stale_dump", "popup", "permission")


@dataclass(frozen=True, slots=True)
class Delays:
    """In seconds."""

    dump: float = 0.0
    tap: float = 0.0
    transition: float = 0.0
    """From the reply to an action until dumps show its result at rest."""
    frame: float = 0.0
    """For each event of a swipe, which the phone handles before it takes the next."""
    screenshot: float = 0.0
    swipe: float = 0.0
    """What any swipe takes beyond a tap."""
    deaf: bool = False
    """A touch or a swipe is lost if it comes during the transition after a swipe or a change of page."""


@dataclass(frozen=True, slots=True)
class Faults:
    """The chance of each fault for an action, unless it says otherwise, and how long those last that take time."""

    delay: float = 0.0
    drop: float = 0.0
    http_500: float = 0.0
    dead_object: float = 0.0
    disconnect: float = 0.0
    stale_dump: float = 0.0
    popup: float = 0.0
    """For an action that leads to another full page of an app, as is `permission`."""
    permission: float = 0.0
    empty_dump: float = 0.0
    """For a dump."""
    failed_dump: float = 0.0
    """For a dump: one of the first five."""
    delay_seconds: float = 1.0
    disconnect_seconds: float = 2.0
    stale_seconds: float = 0.4


INSTANT = Delays()
DEMO_DELAYS = Delays(transition=0.12)
NO_FAULTS = Faults()

RATE_APP = dialog(
    "Rate this app",
    "Enjoying it so far? Tell us what you think.",
    Button("Not now"),
    Button("Rate now", tap=Set("rated", True)),
)
PERMISSION = dialog(
    "Allow this app to send you notifications?",
    [],
    Button("Don’t allow", id="permission_deny_button", tap=Set("permission", "denied")),
    Button("Allow", id="permission_allow_button", tap=Set("permission", "granted")),
    package="com.google.android.permissioncontroller",
)

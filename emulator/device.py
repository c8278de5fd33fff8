"""The little that a run needs from a phone."""

from collections.abc import Collection
from typing import Literal, Protocol, runtime_checkable

from emulator.action import Action
from emulator.screen import Screen

Receipt = Literal["done", "resumed"]
"""`resumed` answers a LAUNCH that brought a running app to the front, on whatever page it was left."""


class Device(Protocol):
    """Reads reconnect and repeat within a bounded time, then raise DeviceUnavailableError."""

    @property
    def name(self) -> str: ...

    def identity(self) -> str:
        """The same for one phone under any of its names."""

    def observe(self) -> Screen:
        """One dump, with no waiting. A screen without nodes means "unknown"."""

    def perform(self, action: Action) -> Receipt:
        """Send the action at most once.

        Raises DeviceUnavailableError if it was certainly not sent, ActionRefusedError if the phone
        turned it down, and OutcomeUnknownError if it may have been carried out.
        """

    def screenshot(self) -> bytes | None:
        """A JPEG, PNG or WebP, or None if the phone gives none just now. It never waits out an outage."""

    def apps(self) -> Collection[str]:
        """The packages that can be launched. One that holds several apps, as Phone and Contacts, may come as often."""

    def focused_text(self) -> str | None:
        """The exact content of the focused field (a dump mangles emoji), or None if no field has the focus."""

    def is_awake(self) -> bool: ...

    def is_locked(self) -> bool: ...

    def release(self) -> None:
        """Let go of the phone, so that its screen reader comes back. The next call takes hold again."""


@runtime_checkable
class Resets(Protocol):
    """A demo phone."""

    def reset(self) -> None:
        """Put it back as it was at the start."""


@runtime_checkable
class TimesOut(Protocol):
    """A device whose screen goes dark unless it is told otherwise. A front end sees to that for itself."""

    def stay_awake(self) -> None:
        """It may be called as often as one likes. It changes nothing on the screen, and never raises."""

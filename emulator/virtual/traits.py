"""The ways in which real phones differ from the plain virtual one."""

from dataclasses import dataclass
from typing import Literal

Lock = Literal["swipe", "pin"]
Language = Literal["en", "de", "ja"]

API_LEVELS = {14: 34, 15: 35, 16: 36, 17: 37}


@dataclass(frozen=True, slots=True)
class Traits:
    android: Literal[14, 15, 16, 17] = 14
    """On 17 the server's `deviceInfo` throws."""
    status_bar: int = 84
    """Its height. A Pixel 10 has 173."""
    focused_container: bool = False
    """As in a Flutter app, a page's holder has the focus whenever a field does, and a field's hint changes."""
    pull_to_refresh: bool = False
    """Every page of an app is refreshed by a pull past its top."""
    screen_timeout: float = float("inf")
    """Seconds without a touch or a key. Dumps, typed text and launches do not count."""
    lock: Lock | None = None
    """What the timeout leaves the phone behind."""
    splash: float = 0.0
    """Seconds for which an app shows only its logo when it starts."""
    paged_drawer: bool = False
    second_display: bool = False
    """Dumps also hold a window that is cast to another display, which takes no touches."""
    language: Language = "en"


PLAIN = Traits()

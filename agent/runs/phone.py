"""A device, with what runs have learned about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from cachetools import LRUCache

from agent.safety.secrets import PhoneSecrets
from emulator.clock import REAL_TIME, Clock
from emulator.device import Device

Whereabouts = Literal["up", "sideways"]

_MOST_REMEMBERED = 2000


@dataclass(slots=True)
class Phone:
    device: Device
    clock: Clock = REAL_TIME
    packages: dict[str, str] = field(default_factory=dict)
    """Apps by the names that how-tos have used for them."""
    main_pages: dict[str, object] = field(default_factory=dict)
    outcomes: LRUCache[int, None] = field(default_factory=lambda: LRUCache(_MOST_REMEMBERED))
    """The screens that actions have led to, as the `Watcher` hashes them."""
    whereabouts: LRUCache[int, Whereabouts | None] = field(default_factory=lambda: LRUCache(_MOST_REMEMBERED))
    """Where rows have been found that were not further down their page, by a hash of the screen and the target."""
    secrets: PhoneSecrets = field(default_factory=PhoneSecrets)
    """What earlier runs typed in secret, which the screens of a later one may show."""
    wireless: bool = False
    """Whether switching off a radio may cut the link to it."""
    may_act: Callable[[], bool] = lambda: True
    """Asked before each action. In a fleet it turns false once the worker may have been given up for dead."""

    def __post_init__(self) -> None:
        self.wireless = self.wireless or ":" in self.device.name or "._adb" in self.device.name

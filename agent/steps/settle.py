"""Polls a phone until its screen has settled."""

from collections.abc import Callable, MutableMapping
from contextlib import suppress

from PIL.Image import Image

from agent.codes import Cause, Reason
from agent.errors import StopError
from agent.steps.looks import Looks, agree, looks
from emulator.action import Action
from emulator.clock import Clock
from emulator.device import Device
from emulator.screen import Node, Screen
from emulator.screenshots import BadScreenshotError, decode
from models.icons.sights import Glimpse, wordless_places
from models.screen.layers import app_windows, is_list
from models.screen.pages import title
from models.screen.stacking import takes_touches

FRAME = 0.017
"""Two dumps within one frame of the display agree even in the middle of an animation."""
SLOWEST_POLL = 0.1
RESTLESS_LIMIT = 3.0
BLANK_LIMIT = 10.0


def is_bare(screen: Screen) -> bool:
    """A splash page, or a Flutter app that has not built its tree yet: at most a name and a version, and no control."""
    nodes = [node for window in app_windows(screen) for node in screen.subtree(window)]
    words = sum(bool(node.text or node.description) for node in nodes)
    return words <= 3 and not any(takes_touches(node) or is_list(node) for node in nodes) and not title(screen)


def _tags(screen: Screen) -> list[str]:
    """Equal for two dumps that differ only in the order of their windows."""
    return sorted(map(str.strip, screen.xml.split("<")))


class Watcher:
    def __init__(self, device: Device, clock: Clock, outcomes: MutableMapping[int, None] | None = None) -> None:
        """`outcomes` outlasts the run. Each is a hash of a screen, an action, and the screen that then stayed."""
        self._device, self._clock = device, clock
        self._outcomes = {} if outcomes is None else outcomes
        self._outcome: int | None = None
        """The last, until the next action. It is withdrawn if its screen does not stay after all."""
        self.screen = self._previous = Screen("<hierarchy/>")
        self.looks: Looks = []
        self.steady = False
        self.stale = True
        """The phone has been out of sight, so it must be woken and read again before anything is done."""
        self.outdated = False
        """The screen may have changed during a screenshot, so it must be read again before a touch."""
        self.counted_once = False
        """In the last wait only numbers changed, and only once, as they do for a counter's button and for no clock."""
        self._dumped_at = float("-inf")
        self._glimpse: Glimpse | None = None

    @property
    def glimpse(self) -> Glimpse:
        """It lasts until the next dump, as an icon may change while its hierarchy does not."""
        self._glimpse = self._glimpse or Glimpse(self.screen, self.photograph)
        return self._glimpse

    def photograph(self) -> Image | None:
        """A picture of `screen`. It counts only if a dump that follows it has the same icons in the same places."""
        self.outdated = True
        if file := self._device.screenshot():
            after = self._device.observe()
            self.outdated = not agree(self.looks, looks(after))
            with suppress(BadScreenshotError):
                return decode(file) if wordless_places(after) == wordless_places(self.screen) else None
        return None

    def glance(self) -> None:
        """One dump, settled or not."""
        self._dumped_at, self._glimpse, self.outdated = self._clock.monotonic(), None, False
        screen, self._previous = self._device.observe(), self.screen
        if _tags(screen) == _tags(self.screen):
            self.steady = bool(self.looks)
            return
        before, self.screen, self.looks = self.looks, screen, looks(screen)
        self.steady = bool(before) and agree(before, self.looks)
        if not self.steady and self._outcome is not None:
            self._outcomes.pop(self._outcome, None)

    def forestall(self) -> None:
        """The screen is about to be changed on purpose."""
        self._outcome = None

    def recalls(self, before: Looks, action: Action | None) -> bool:
        """Whether that action on that screen has led to this very screen before. A run starts with neither."""
        return self._hash(before, action) in self._outcomes

    def remember(self, before: Looks, action: Action | None) -> None:
        if self.steady:
            self._outcome = self._hash(before, action)
            self._outcomes[self._outcome] = None

    def _hash(self, before: Looks, action: Action | None) -> int:
        return hash((tuple(before), action, tuple(self.looks)))

    def settle(
        self,
        patience: float = 0.0,
        meanwhile: Callable[[], object] | None = None,
        quiet: float = 0.0,
        *,
        counts: bool = False,
        at_rest: Callable[[], bool] = lambda: False,
    ) -> bool:
        """Wait up to `patience` for a change, then for two dumps that agree. Tells whether the screen changed.

        `meanwhile` is work on a changed screen that is done only if the next dump has to wait for a new frame anyway.
        `quiet` is how long the screen has been still already. The longer that is, the less often it is read.
        With `counts`, a change of numbers alone is the one that was waited for.
        `at_rest` tells that a changed screen needs no second dump.
        """
        before, start, changes = self.looks, self._clock.monotonic(), 0
        self._wait(FRAME if patience == 0 else 0)
        while True:
            last = self.looks
            self.glance()
            changes += self.looks != last
            has_come = (counts and last == self.looks != before) or not agree(before, self.looks)
            self.steady = self.steady or (has_come and bool(self.looks) and at_rest())
            waited, changed = self._dumped_at - start, self.looks != before
            if not self.looks:
                if waited > BLANK_LIMIT:
                    raise StopError(Reason(Cause.NO_SCREEN))
            elif (self.steady and (waited >= patience or has_come)) or waited > patience + RESTLESS_LIMIT:
                self.counted_once = changes == 1 and agree(before, self.looks)
                return changed
            elif changed and meanwhile and self._clock.monotonic() < self._dumped_at + FRAME / 2:
                meanwhile()
            self._wait(min(SLOWEST_POLL, max(FRAME, (quiet + waited) / 8)) if self.steady else FRAME)

    def holds_still(self, node: Node) -> bool:
        """On a screen that never settles, such as one with a video, it is enough that the target does."""
        same = (node.class_name, node.resource_id, node.text, node.bounds)
        return self.steady or any(
            (old.class_name, old.resource_id, old.text, old.bounds) == same for old in self._previous.nodes
        )

    def _wait(self, gap: float) -> None:
        if (remaining := self._dumped_at + gap - self._clock.monotonic()) > 0:
            self._clock.sleep(remaining)

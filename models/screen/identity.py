"""What tells one page from another, whatever it holds just now."""

from dataclasses import dataclass, field
from typing import Self

from emulator.screen import Screen
from models.english.labels import UP_BUTTON
from models.languages.labels import may_say
from models.screen.pages import app_objects, dialog, front_package, title


@dataclass(frozen=True, slots=True)
class Page:
    package: str
    title: str
    is_dialog: bool
    labels: frozenset[str] = field(compare=False)
    texts: frozenset[str] = field(compare=False)
    """Those of its labels that take no touch, and have no number that may tick."""

    @classmethod
    def of(cls, screen: Screen) -> Self:
        things, is_dialog = app_objects(screen), dialog(screen) is not None
        heading = next((one.label for one in things[:1] if not one.touchable), "") if is_dialog else title(screen)
        labels = frozenset(one.label for one in things if not may_say(UP_BUTTON, one.label))
        texts = frozenset(one.label for one in things if not (one.touchable or any(map(str.isdigit, one.label))))
        return cls(front_package(screen), heading, is_dialog, labels, texts)

    def fits(self, other: "Page") -> bool:
        """A title is enough, as the list may have been scrolled."""
        return self.resembles(other) or (self == other and bool(self.title))

    def resembles(self, other: "Page") -> bool:
        """It has half of its labels too. Some apps give all their pages one title."""
        own, others = self.labels - {self.title}, other.labels - {other.title}
        return self == other and 2 * len(own & others) >= min(len(own), len(others))

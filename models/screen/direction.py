"""Whether a screen is laid out from right to left. A dump does not say, so its script tells."""

import re

from emulator.screen import Screen
from models.screen.windows import once_per_screen

_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0620-\u064a\u066e-\u06d3]")


def reads_leftwards(text: str) -> bool:
    return _RIGHT_TO_LEFT.search(text) is not None


@once_per_screen
def is_mirrored(screen: Screen) -> bool:
    """Names of apps, networks and people are often in Latin letters there, so a third of the texts is enough."""
    if not reads_leftwards(screen.xml):
        return False
    texts = [text for node in screen.nodes if any(map(str.isalpha, text := node.text or node.description))]
    return 3 * sum(map(reads_leftwards, texts)) > len(texts)

"""Decodes a screenshot, and tells how it lies over a dump."""

import io
import warnings

from PIL import Image

from emulator.errors import TapwiseError
from emulator.geometry import Box

MOST_PIXELS = 12_000_000
"""A 4K display has 8.3 million."""

_FORMATS = ("PNG", "JPEG", "WEBP")
_LEAST_SHARE = 0.6


class BadScreenshotError(TapwiseError):
    code = "bad_screenshot"


class ScreenshotTooLargeError(BadScreenshotError):
    code = "screenshot_too_large"

    def __init__(self) -> None:
        super().__init__(f"The screenshot has more than {MOST_PIXELS:,} pixels. Send it at a smaller scale.")


def decode(file: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(file), formats=_FORMATS)
        if picture.width * picture.height > MOST_PIXELS:
            raise ScreenshotTooLargeError
        picture.load()
        return picture if picture.mode == "RGB" else picture.convert("RGB")
    except Image.DecompressionBombError:
        raise ScreenshotTooLargeError from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise BadScreenshotError("The screenshot is not a whole PNG, JPEG or WebP picture.") from None


def scale_of(picture: Image.Image, dumped: Box) -> float | None:
    """The picture's pixels for one of the dump's. None if it can't be told, or the picture is of another display."""
    if dumped.right <= 0 or dumped.bottom <= 0:
        return None
    scale, looser = sorted((picture.width / dumped.right, picture.height / dumped.bottom))
    if dumped.left <= 0 and scale >= _LEAST_SHARE * looser:
        # A dump may leave out a bar or the keyboard, but it reaches one of the two far edges.
        return scale
    # A dump of a dialog or a menu alone says nothing of the display's size, but such a window is about as wide.
    return 1.0 if scale >= 1 and dumped.left > 0 and dumped.left + dumped.right >= 0.98 * picture.width else None

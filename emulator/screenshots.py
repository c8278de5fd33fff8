"""Reads the screenshots that phones and callers send, and tells how one lies over a dump."""

import base64
import io
import re
from contextlib import suppress

from PIL import Image

from emulator.errors import TapwiseError
from emulator.geometry import Box

MOST_PIXELS = 12_000_000
"""A 4K display has 8.3 million."""

_FORMATS = {"PNG": rb"\x89PNG", "JPEG": rb"\xff\xd8\xff", "WEBP": rb"(?s)RIFF....WEBP"}
_LEAST_SHARE = 0.6


class BadScreenshotError(TapwiseError):
    code = "bad_screenshot"


class ScreenshotTooLargeError(BadScreenshotError):
    code = "screenshot_too_large"

    def __init__(self) -> None:
        super().__init__(f"The screenshot has more than {MOST_PIXELS:,} pixels. Send it at a smaller scale.")


def media_type(file: bytes) -> str | None:
    return next((f"image/{name.lower()}" for name, start in _FORMATS.items() if re.match(start, file)), None)


def from_base64(text: str) -> bytes:
    """Line breaks, which Android's encoder adds, are passed over, and so is the start of a data URL."""
    with suppress(ValueError):
        if media_type(file := base64.b64decode(text.rpartition(",")[2])):
            return file
    raise BadScreenshotError("The screenshot is not a PNG, JPEG or WebP picture in base64.")


def decode(file: bytes) -> Image.Image:
    try:
        picture = Image.open(io.BytesIO(file), formats=list(_FORMATS))
        if picture.width * picture.height > MOST_PIXELS:
            raise ScreenshotTooLargeError
        picture.load()
        return picture if picture.mode == "RGB" else picture.convert("RGB")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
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

"""Results as one HTML file, which needs nothing else and runs no script."""

import io
from base64 import b64decode, b64encode
from datetime import UTC, datetime
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from agent.articles.results import Screenshot
from agent.runs.outline import Outline, ShownObject
from api.reports.characters import legible
from api.reports.report import Report
from api.reports.text import dropout_line, progress, summary
from api.screen_text import object_line
from emulator.screenshots import BadScreenshotError, decode

_LONGEST_SIDE = 1200
"""In pixels: sharp at the size that the page shows, and small enough for a few hundred in one file."""


class _Embedded(NamedTuple):
    url: str
    wide: bool


def html(report: Report) -> bytes:
    environment = Environment(autoescape=True, finalize=_finalized, undefined=StrictUndefined, trim_blocks=True)
    environment.globals |= {"progress": progress, "embedded": _embedded, "placed": _placed, "object_line": object_line}
    template = environment.from_string((files("api.reports") / "report.html").read_text(encoding="utf-8"))
    return template.render(
        procedures=report.procedures,
        skipped=report.skipped,
        summary=summary(report),
        devices=report.devices,
        dropouts=[dropout_line(*dropout) for dropout in report.dropouts.items()],
        now=datetime.now(UTC),
    ).encode()


def is_html_report(start: bytes) -> bool:
    return start.lstrip().startswith(b"<!doctype html>") and b"<title>tapwise check:" in start


def _finalized(value: object) -> str:
    """What a macro gives has been escaped already."""
    return value if isinstance(value, str) and hasattr(value, "__html__") else legible(value)


def _embedded(screenshot: Screenshot) -> _Embedded | None:
    try:
        picture, file = decode(b64decode(screenshot.picture)), io.BytesIO()
    except BadScreenshotError:
        return None
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    picture.save(file, "JPEG")
    return _Embedded(f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}", picture.width > picture.height)


def _placed(thing: ShownObject, screen: Outline) -> str:
    assert screen.size
    (left, top, right, bottom), (width, height) = thing.bounds, (max(1, side) for side in screen.size)
    shares = {
        "left": left / width,
        "top": top / height,
        "width": (right - left) / width,
        "height": (bottom - top) / height,
    }
    return "; ".join(f"{name}: {share:.2%}" for name, share in shares.items())

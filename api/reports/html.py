"""Results as one HTML file, which needs nothing else and runs no script."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from agent.articles.results import Checked, SkippedSection
from api.reports.characters import legible
from api.reports.text import progress, summary


def html(procedures: Sequence[Checked], skipped: Sequence[SkippedSection], device: str) -> bytes:
    environment = Environment(autoescape=True, finalize=legible, undefined=StrictUndefined, trim_blocks=True)
    template = environment.from_string((files("api.reports") / "report.html").read_text(encoding="utf-8"))
    values = {"summary": summary(procedures, skipped), "device": device, "now": datetime.now(UTC)}
    return template.render(procedures=procedures, skipped=skipped, progress=progress, **values).encode()


def is_report(path: Path) -> bool:
    """Whether a check wrote the file, or emptied it and was then stopped."""
    with suppress(OSError):
        return path.is_file() and (not (content := path.read_bytes()) or b"<title>tapwise check:" in content[:1000])
    return False

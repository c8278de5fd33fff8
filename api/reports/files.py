"""The files that a check writes: its reports and its screenshots."""

from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path

from agent.articles.results import Checked
from api.commands.outputs import make_folder, save_pictures, write_file
from api.reports.html import html, is_report
from api.reports.junit import junit
from api.reports.report import Report

_LONGEST_STEM = 24
"""Of an article's name in a screenshot's, which must leave room for the rest."""


@dataclass(frozen=True, slots=True)
class ReportFiles:
    junit: Path | None
    html: Path | None
    screenshots: Path | None

    def is_old_report(self, file: Path) -> bool:
        """Last night's may lie in the folder of the articles, and is none of them."""
        return self.html is not None and file.resolve() == self.html.resolve() and is_report(self.html)

    def clear(self) -> None:
        """An unwritable report shows now, and last night's is not mistaken for this one."""
        if self.screenshots:
            make_folder(self.screenshots)
        for report in filter(None, (self.junit, self.html)):
            write_file(report, b"")

    def write(self, report: Report) -> None:
        if self.screenshots:
            _save_screenshots(report, self.screenshots)
        if self.junit:
            write_file(self.junit, junit(report))
        if self.html:
            write_file(self.html, html(report))


def _save_screenshots(report: Report, folder: Path) -> None:
    taken = [(one, shot) for procedure in report.procedures for one in procedure.attempts for shot in one.screenshots]
    named = ((f"{_prefix(one)} {shot.name}", b64decode(shot.picture)) for one, shot in taken)
    for (_, shot), path in zip(taken, save_pictures(named, folder), strict=True):
        shot.file = str(path)


def _prefix(result: Checked) -> str:
    attempt = f" attempt {result.attempt}" if result.attempt > 1 else ""
    return f"{Path(result.file).stem[:_LONGEST_STEM]} {result.line}{attempt}"

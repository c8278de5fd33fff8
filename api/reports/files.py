"""The files that a check writes: its reports and its screenshots."""

import os
from base64 import b64decode
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agent.articles.results import Checked
from agent.errors import BadFileError
from api.commands.outputs import check_outputs, make_folder, save_pictures, write_file
from api.reports.html import html, is_html_report
from api.reports.junit import is_junit_report, junit
from api.reports.report import Report

_LONGEST_STEM = 24
"""Of an article's name in a screenshot's, which must leave room for the rest."""
_START = 1000
"""The bytes within which a report shows that it is one."""


@dataclass(slots=True)
class _ReportFile:
    path: Path
    render: Callable[[Report], bytes]
    recognise: Callable[[bytes], bool]
    is_log: bool = False
    """It holds earlier output of the caller's, as /dev/stdout does after `>> log`."""

    def is_replaceable(self) -> bool:
        """Whether it is an earlier report of this format, or empty."""
        with suppress(OSError):
            if self.path.is_file():
                with self.path.open("rb") as file:
                    return not (start := file.read(_START)) or self.recognise(start)
        return False

    def clear(self) -> None:
        """A pipe or a device is left alone, as its reader would take the closing for the end."""
        if not self.path.exists() or self.is_replaceable():
            write_file(self.path, b"")
        elif _is_own_output(self.path):
            self.is_log = True
        elif self.path.is_file():
            raise BadFileError(f"{self.path} is no report of this format, and would be lost. Write to another file.")


class ReportFiles:
    def __init__(self, junit_file: Path | None, html_file: Path | None, screenshots: Path | None) -> None:
        formats = (junit_file, junit, is_junit_report), (html_file, html, is_html_report)
        self._files = [_ReportFile(path, render, recognise) for path, render, recognise in formats if path]
        self._screenshots = screenshots

    def is_old_report(self, file: Path) -> bool:
        """Last night's may lie in the folder of the articles, and is none of them."""
        return any(one.is_replaceable() and file.resolve() == one.path.resolve() for one in self._files)

    def clear(self, inputs: Sequence[Path | None]) -> None:
        """An unwritable report shows now. Last night's is not mistaken for this one, even if the other is refused."""
        refusals = []
        for index, file in enumerate(self._files):
            try:
                check_outputs([file.path], [*inputs, *(one.path for one in self._files[:index])])
                file.clear()
            except BadFileError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]
        if self._screenshots:
            make_folder(self._screenshots)

    def write(self, report: Report) -> None:
        if self._screenshots:
            _save_screenshots(report, self._screenshots)
        for file in self._files:
            write_file(file.path, file.render(report), append=file.is_log)


def _is_own_output(path: Path) -> bool:
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(descriptor)) for descriptor in (1, 2))
    return False


def _save_screenshots(report: Report, folder: Path) -> None:
    taken = [(one, shot) for procedure in report.procedures for one in procedure.attempts for shot in one.screenshots]
    named = ((f"{_prefix(one)} {shot.name}", b64decode(shot.picture)) for one, shot in taken)
    for (_, shot), path in zip(taken, save_pictures(named, folder), strict=True):
        shot.file = str(path)


def _prefix(result: Checked) -> str:
    attempt = f" attempt {result.attempt}" if result.attempt > 1 else ""
    return f"{Path(result.file).stem[:_LONGEST_STEM]} {result.line}{attempt}"

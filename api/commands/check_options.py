"""The arguments and options that only `tapwise check` has."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

if TYPE_CHECKING:
    from agent.articles.results import Result

_FAILING: dict[str, "Result"] = {
    "broken": "broken",
    "drifted": "drifted",
    "flaky": "flaky",
    "needs-a-person": "needs a person",
    "skipped": "skipped",
}
Paths = Annotated[
    list[Path],
    Argument(metavar="PATH...", help="Markdown, HTML, reStructuredText, AsciiDoc, Gherkin or text files, or folders."),
]
Devices = Annotated[
    list[str] | None,
    Option(
        "--device",
        envvar="TAPWISE_DEVICE",
        help="demo, an adb serial or HOST:PORT. Several work in parallel. By default, the one that adb lists.",
    ),
]
Tags = Annotated[list[str] | None, Option("--tag", metavar="TAG", help="Only procedures with any of these tags.")]
Excluded = Annotated[list[str] | None, Option("--exclude-tag", metavar="TAG", help="None with any of these tags.")]
Retries = Annotated[int, Option(metavar="N", min=0, help="Run a procedure that fails up to N times more.")]
RetryRisky = Annotated[bool, Option("--retry-risky", help="Even after it has erased, deleted, paid or sent.")]
ReportFile = Annotated[Path | None, Option(metavar="FILE", dir_okay=False, help="Write a report in this format.")]
Screenshots = Annotated[
    Path | None, Option(metavar="DIR", file_okay=False, help="Write the named screenshots and those of failures here.")
]
FailOn = Annotated[
    list[str] | None, Option(metavar="RESULT", help="Exit 1 for drifted, flaky, needs-a-person or skipped too.")
]
AllowRisky = Annotated[bool, Option("--allow-risky", help="Erase, delete, pay and send where an article says so.")]
Setup = Annotated[Path | None, Option(help="A how-to that each phone carries out once, first, such as signing in.")]
BeforeEach = Annotated[str | None, Option(metavar="COMMAND", help="A reset, run before each procedure.")]
Inputs = Annotated[
    list[str] | None,
    Option("--input", metavar="NAME=VALUE", help="An answer in advance, by the value's name or a step's FILE:LINE."),
]


def refuse_mismatch(devices: Sequence[str], *, on_fleet: bool, labelled: bool, resets: bool) -> None:
    if labelled and not on_fleet:
        raise BadParameter("Only the phones of a fleet have labels. Give --temporal too.", param_hint="--label")
    if on_fleet and resets:
        raise BadParameter("It runs beside the phones, so give it to `tapwise worker`.", param_hint="--before-each")
    if on_fleet and devices[1:]:
        raise BadParameter("In a fleet, choose several phones with --label.", param_hint="--device")


def failing(given: Sequence[str]) -> set["Result"]:
    names = {re.sub(r"[ _]", "-", name.strip().lower()) for value in given for name in value.split(",")}
    if not names <= _FAILING.keys():
        raise BadParameter(f"Choose from {', '.join(_FAILING)}.", param_hint="--fail-on")
    return {_FAILING[name] for name in {"broken", *names}}

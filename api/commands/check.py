"""`tapwise check`."""

import json
import re
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option

from agent.articles.files import articles_in
from agent.errors import BadFileError, DeviceNeededError, NoStepsError
from agent.runs.request import Request
from api.commands import options
from api.commands.display import say
from api.commands.outputs import check_outputs
from emulator.errors import DeviceUnavailableError, NoDeviceError

if TYPE_CHECKING:
    from agent.articles.results import Result
    from agent.fleet.procedures import FleetChecker
    from agent.runs.phone import Phone

_FAILING: dict[str, "Result"] = {
    "broken": "broken",
    "drifted": "drifted",
    "needs-a-person": "needs a person",
    "skipped": "skipped",
}
_Report = Annotated[Path | None, Option(metavar="FILE", dir_okay=False, help="Write a report in this format.")]


def check(
    paths: Annotated[
        list[Path],
        Argument(
            metavar="PATH...", help="Markdown, HTML, reStructuredText, AsciiDoc, Gherkin or text files, or folders."
        ),
    ],
    device: options.Device = None,
    temporal: options.Temporal = None,
    labels: options.Labels = None,
    junit: _Report = None,
    html: _Report = None,
    fail_on: Annotated[
        list[str] | None, Option(metavar="RESULT", help="Exit 1 for drifted, needs-a-person or skipped too.")
    ] = None,
    allow_risky: Annotated[
        bool, Option("--allow-risky", help="Erase, delete, pay and send where an article says so.")
    ] = False,
    setup: Annotated[Path | None, Option(help="A how-to that is carried out once, first, such as signing in.")] = None,
    before_each: Annotated[str | None, Option(metavar="COMMAND", help="A reset, run before each procedure.")] = None,
    inputs: Annotated[
        list[str] | None,
        Option(
            "--input", metavar="NAME=VALUE", help="An answer in advance, by the value's name or a step's FILE:LINE."
        ),
    ] = None,
    secrets: options.Secrets = None,
    as_json: options.Json = False,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Run each procedure of help articles on a phone, and report the steps that went stale."""
    from agent.articles.answers import resolved, settings_for
    from agent.articles.checking import Checker
    from agent.articles.skipping import explained
    from agent.runs.service import NO_DEVICE
    from agent.runs.unattended import Unattended
    from api.fleet import fleet_checker
    from api.reports import html as html_report
    from api.reports import junit as junit_report
    from api.reports import text
    from api.startup import open_service
    from models.extractor import Extractor
    from models.grounder.grounder import Grounder
    from models.runtime.sessions import SHIPPED_WEIGHTS

    if (wanted := options.input_values(labels, "--label")) and not temporal:
        raise BadParameter("Only the phones of a fleet have labels. Give --temporal too.", param_hint="--label")
    if temporal and before_each:
        raise BadParameter("It runs beside the phones, so give it to `tapwise worker`.", param_hint="--before-each")
    failing, weights = _failing(fail_on or ()), models or SHIPPED_WEIGHTS
    given = options.input_values(inputs), options.secret_values(secrets)
    settings = Request((), None, *given, "none" if allow_risky else "risky", inputs_approve=False)
    extractor = Extractor(weights, provider)
    procedures, skipped = [], []
    # Last night's report may lie in the folder of the articles, and is none of them.
    stale = html.resolve() if html and html_report.is_report(html) else None
    files = [file for file in dict.fromkeys(_articles(paths)) if file.resolve() != stale]
    check_outputs([junit, html], [*files, setup])
    for file in files:
        article = options.article(file, extractor)
        procedures += article.procedures
        skipped += [explained(section, settings) for section in article.skipped]
        if not article.procedures:
            say(f"{file} has no procedure.", to_stderr=True)
    for section in skipped:
        say(text.skipped_line(section), to_stderr=as_json)
    if not procedures:
        raise NoStepsError("No procedure was found. `tapwise plan --file` shows how a file is read.")
    settings = replace(settings, inputs=resolved(given[0], procedures), secrets=resolved(given[1], procedures))
    first = options.request(None, setup, extractor, settings_for({}, settings)) if setup else None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    results = []
    with ExitStack() as stack:
        checker: Checker | FleetChecker
        if temporal:
            checker = fleet_checker(temporal, device, replace(settings, labels=wanted), first)
            names = checker.devices
        else:
            service = stack.enter_context(open_service([device] if device else [], data, Grounder(weights, provider)))
            if len(queues := service.queues()) != 1:
                several = DeviceNeededError(f"Several devices are connected. Give --device: {', '.join(queues)}.")
                raise several if queues else NoDeviceError(NO_DEVICE)
            ((name, queue),) = queues.items()
            android, names = cache(partial(android_version, queue.phone)), {name}
            checker = Checker(Unattended(service, name, first, before_each), queue.phone, settings, android)
        # An unwritable report shows now, and last night's is not mistaken for this one.
        for report in filter(None, (junit, html)):
            _write(report, b"")
        for result in stack.enter_context(closing(checker.check(procedures))):
            results.append(result)
            for line in text.lines(result):
                say(line, to_stderr=as_json)
    for key in sorted(checker.unused_inputs) if not setup else ():
        say(f'The input "{key}" was not used.', to_stderr=True)
    say(text.summary(results, skipped), to_stderr=as_json)
    if as_json:
        sections = [section.model_dump() for section in skipped]
        print(json.dumps({"procedures": [result.model_dump() for result in results], "skipped_sections": sections}))
    if junit:
        _write(junit, junit_report.junit(results, skipped, failing))
    if html:
        _write(html, html_report.html(results, skipped, ", ".join(sorted(names))))
    found_results = {finding.result for result in results for finding in result.findings}
    if any(section.may_hold_steps for section in skipped):
        found_results.add("skipped")
    raise Exit(1 if found_results & failing else 2 if "not checked" in found_results else 0)


def _failing(given: Sequence[str]) -> set["Result"]:
    names = {re.sub(r"[ _]", "-", name.strip().lower()) for value in given for name in value.split(",")}
    if not names <= _FAILING.keys():
        raise BadParameter(f"Choose from {', '.join(_FAILING)}.", param_hint="--fail-on")
    return {_FAILING[name] for name in {"broken", *names}}


def _articles(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        yield from articles_in(path) if path.is_dir() else [path]


def android_version(phone: "Phone") -> int:
    from emulator.android import AndroidDevice

    assert isinstance(phone.device, AndroidDevice)
    if not (release := re.match(r"\d+", phone.device.android_version())):
        raise DeviceUnavailableError("The phone does not tell its Android version. Take out the `android` comments.")
    return int(release[0])


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise BadFileError(f"{path} can't be written: {error.strerror}.") from error

"""`tapwise check`."""

import signal
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from typer import Exit

from agent.runs.request import Request
from api.commands import check_options as own
from api.commands import options
from api.commands.display import say

if TYPE_CHECKING:
    from agent.articles.sharing import SharedChecker
    from agent.fleet.procedures import FleetChecker
    from api.reports.report import Report


def check(
    paths: own.Paths,
    devices: own.Devices = None,
    temporal: options.Temporal = None,
    labels: options.Labels = None,
    tags: own.Tags = None,
    excluded_tags: own.Excluded = None,
    retries: own.Retries = 0,
    retry_risky: own.RetryRisky = False,
    junit: own.ReportFile = None,
    html: own.ReportFile = None,
    screenshots: own.Screenshots = None,
    fail_on: own.FailOn = None,
    allow_risky: own.AllowRisky = False,
    setup: own.Setup = None,
    before_each: own.BeforeEach = None,
    inputs: own.Inputs = None,
    secrets: options.Secrets = None,
    env_file: options.EnvFile = None,
    as_json: options.Json = False,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Run each procedure of help articles or a test suite on a phone, and report the steps that fail or went stale."""
    from api.commands.networks import Networks

    networks = Networks(models, provider, grounds=not temporal)
    from agent.articles.answers import resolved, settings_for
    from agent.articles.retrying import Retries
    from agent.articles.terms import Terms
    from api.commands.check_phones import local_checker
    from api.commands.check_suite import files_among, read_suite
    from api.reports import data as json_report
    from api.reports import text
    from api.reports.files import ReportFiles
    from api.reports.report import Report

    outputs = ReportFiles(junit, html, screenshots)
    files = files_among(paths, outputs.is_old_report)
    outputs.clear([*files, setup, env_file])

    devices, wanted = list(filter(None, devices or ())), options.input_values(labels, "--label")
    own.refuse_mismatch(devices, on_fleet=bool(temporal), labelled=bool(wanted), resets=bool(before_each))
    failing = own.failing(fail_on or ())
    given = options.input_values(inputs), options.secret_values(secrets)
    settings = Request((), None, *given, "none" if allow_risky else "risky", inputs_approve=False)
    settings = replace(settings, values=options.env_values(env_file))

    extractor = networks.extractor
    suite = read_suite(files, extractor, settings)
    for section in suite.skipped:
        say(text.skipped_line(section), to_stderr=as_json)
    procedures = suite.tagged(tags or (), excluded_tags or ())
    exact = [resolved(one, suite.procedures) for one in given]
    settings = replace(settings, inputs=exact[0], secrets=exact[1])
    first = options.request(None, setup, extractor, settings_for({}, settings)) if setup else None
    terms = Terms(replace(settings, labels=wanted), first, Retries(retries, retry_risky), bool(html or screenshots))

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    report = Report(suite.skipped, len(suite.procedures) - len(procedures), failing)
    opening: AbstractContextManager[SharedChecker | FleetChecker]
    if temporal:
        from api.fleet import fleet_checker

        opening = nullcontext(fleet_checker(temporal, next(iter(devices), None), terms))
    else:
        opening = local_checker(devices, terms, before_each, data, networks.grounder, partial(_drop, report))
    with opening as checker, closing(checker.check(procedures)) as results:
        for result in results:
            report.procedures.append(result)
            for line in text.lines(result, naming_device=bool(temporal or devices[1:])):
                say(line, to_stderr=as_json)

    for key in sorted(checker.unused_inputs) if not setup else ():
        say(f'The input "{key}" was not used.', to_stderr=True)
    say(text.summary(report), to_stderr=as_json)
    try:
        outputs.write(report)
    finally:
        if as_json:
            print(json_report.as_json(report))
    raise Exit(report.exit_status)


def _drop(report: "Report", device: str, reason: str) -> None:
    from api.reports.text import dropout_line

    report.dropouts[device] = reason
    say(dropout_line(device, reason), to_stderr=True)

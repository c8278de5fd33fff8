"""Results as JUnit XML, with one test case for each procedure, and for each skipped section that may hold one."""

import re
from collections.abc import Collection, Iterable

from lxml import etree

from agent.articles.results import Checked, Result, SkippedSection
from api.reports.characters import legible
from api.reports.report import Report
from api.reports.text import attempt, describe, details, dropout_line, progress, skipped_line
from api.screen_text import screen_lines

_ELEMENTS: dict[Result, str] = {"needs a person": "skipped", "skipped": "skipped", "not checked": "error"}
_ATTACHMENT = re.compile(r"\[(?=\[(?:ATTACHMENT|PROPERTY)\|)", re.I)


def junit(report: Report) -> bytes:
    procedures, skipped = report.procedures, report.skipped
    root = etree.Element("testsuites", name="tapwise check")
    suite = etree.SubElement(root, "testsuite", name="tapwise check")
    for procedure in procedures:
        _add_case(suite, procedure, report.failing)
    for section in (section for section in skipped if section.may_hold_steps):
        _add_section(suite, section)
    if remarks := [*map(skipped_line, skipped), *(dropout_line(*dropout) for dropout in report.dropouts.items())]:
        etree.SubElement(suite, "system-out").text = _text(remarks)
    for element in (root, suite):
        element.set("tests", str(len(suite.findall("testcase"))))
        for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(name, str(len(suite.findall(f"testcase/{tag}"))))
        element.set("time", f"{sum(map(_seconds, procedures)):.3f}")
    if flakes := sum(procedure.result == "flaky" for procedure in procedures):
        suite.set("flakes", str(flakes))
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def is_junit_report(start: bytes) -> bool:
    return start.startswith(b"<?xml") and b'<testsuites name="tapwise check"' in start


def _add_section(suite: etree._Element, section: SkippedSection) -> None:
    file = legible(section.file)
    case = etree.SubElement(suite, "testcase", name=legible(section.title), classname=file, file=file)
    case.attrib.update({"line": str(section.line), "time": "0.000"})
    etree.SubElement(case, "skipped", message=legible(skipped_line(section)))


def _add_case(suite: etree._Element, procedure: Checked, failing: Collection[Result]) -> None:
    file, result = legible(procedure.file), procedure.result
    case = etree.SubElement(suite, "testcase", name=legible(procedure.title), classname=file, file=file)
    case.attrib.update({"line": str(procedure.line), "time": f"{_seconds(procedure):.3f}"})
    # A flaky procedure may have drifted too.
    failed = [one.result for one in procedure.findings if one.result in failing]
    if tag := _ELEMENTS.get(result, "failure" if failed else None):
        kind = result if tag != "failure" or result in failing else failed[0]
        reasons = _reasons(procedure, kind)
        outcome = etree.SubElement(case, tag, message=legible(f"{kind}: {reasons[0]}"))
        outcome.text = _text([*reasons, *_screen(procedure)])
        if tag != "skipped":
            outcome.set("type", kind)
    for other in procedure.other_attempts if tag != "skipped" else ():
        _add_attempt(case, other, "flaky" if result == "flaky" else "rerun")
    device = f", on {procedure.device}" if procedure.device else ""
    lines = _text([f"{result}, {progress([procedure])}{device}", *details(procedure)])
    files = [legible(one.file) for each in procedure.attempts for one in each.screenshots if one.file]
    etree.SubElement(case, "system-out").text = lines + "".join(f"\n[[ATTACHMENT|{file}]]" for file in files)
    _add_properties(case, procedure)


def _add_attempt(case: etree._Element, other: Checked, prefix: str) -> None:
    """As Surefire writes it."""
    reasons = _reasons(other, other.result) or [attempt(other)]
    tag = prefix + ("Error" if other.result == "not checked" else "Failure")
    element = etree.SubElement(case, tag, message=legible(f"{other.result}: {reasons[0]}"), type=other.result)
    etree.SubElement(element, "stackTrace").text = _text([f"{attempt(other)}:", *reasons, *_screen(other)])


def _add_properties(case: etree._Element, procedure: Checked) -> None:
    values = [("device", procedure.device)] if procedure.device else []
    values += [("tag", tag) for tag in procedure.tags]
    values += [(f"output.{name}", value) for name, value in procedure.outputs.items()]
    if values:
        properties = etree.SubElement(case, "properties")
        for name, value in values:
            etree.SubElement(properties, "property", name=legible(name), value=legible(value))


def _reasons(procedure: Checked, result: Result) -> list[str]:
    return [describe(procedure, finding) for finding in procedure.findings if finding.result == result]


def _screen(procedure: Checked) -> list[str]:
    return ["", "The screen showed:", *screen_lines(procedure.stop_screen)] if procedure.stop_screen else []


def _seconds(procedure: Checked) -> float:
    return sum(one.seconds for one in procedure.attempts)


def _text(lines: Iterable[str]) -> str:
    """CI would attach any file of its host that an article or a screen named in that way."""
    return _ATTACHMENT.sub("[ ", "\n".join(map(legible, lines)))

"""Results as JUnit XML, with one test case for each procedure, and for each skipped section that may hold one."""

from collections.abc import Collection, Sequence

from lxml import etree

from agent.articles.results import Checked, Result, SkippedSection
from api.reports.characters import legible
from api.reports.text import describe, passed_over, progress, skipped_line

_ELEMENTS: dict[Result, str] = {"needs a person": "skipped", "skipped": "skipped", "not checked": "error"}


def junit(procedures: Sequence[Checked], skipped: Sequence[SkippedSection], failing: Collection[Result]) -> bytes:
    root = etree.Element("testsuites", name="tapwise check")
    suite = etree.SubElement(root, "testsuite", name="tapwise check")
    for procedure in procedures:
        _add_case(suite, procedure, failing)
    for section in (section for section in skipped if section.may_hold_steps):
        _add_section(suite, section)
    if skipped:
        etree.SubElement(suite, "system-out").text = "\n".join(legible(skipped_line(one)) for one in skipped)
    for element in (root, suite):
        element.set("tests", str(len(suite.findall("testcase"))))
        for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(name, str(len(suite.findall(f"testcase/{tag}"))))
        element.set("time", f"{sum(procedure.seconds for procedure in procedures):.3f}")
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _add_section(suite: etree._Element, section: SkippedSection) -> None:
    file = legible(section.file)
    case = etree.SubElement(suite, "testcase", name=legible(section.title), classname=file, file=file)
    case.attrib.update({"line": str(section.line), "time": "0.000"})
    etree.SubElement(case, "skipped", message=legible(skipped_line(section)))


def _add_case(suite: etree._Element, procedure: Checked, failing: Collection[Result]) -> None:
    file, result = legible(procedure.file), procedure.result
    case = etree.SubElement(suite, "testcase", name=legible(procedure.title), classname=file, file=file)
    case.attrib.update({"line": str(procedure.line), "time": f"{procedure.seconds:.3f}"})
    said = [(finding.result, legible(describe(procedure, finding))) for finding in procedure.findings]
    if tag := _ELEMENTS.get(result, "failure" if result in failing else None):
        reasons = [line for kind, line in said if kind == result]
        outcome = etree.SubElement(case, tag, message=f"{result}: {reasons[0]}")
        outcome.text = "\n".join(reasons)
        if tag != "skipped":
            outcome.set("type", result)
    lines = [f"{result}, {progress([procedure])}", *(line for _, line in said)]
    lines += map(legible, passed_over(procedure.file, procedure.passed_over))
    etree.SubElement(case, "system-out").text = "\n".join(lines)

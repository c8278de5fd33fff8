"""Results as lines of text, which the other reports quote too."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from agent.articles.results import RESULTS, Checked, Finding, PassedWords, SkippedSection
from agent.runs.planning import excerpt
from api.reports.report import Report


def describe(procedure: Checked, finding: Finding) -> str:
    """It starts with `file:line:`, which editors and CI systems turn into a link."""
    place = f"{procedure.file}:{procedure.line_of(finding)}:"
    if finding.step is None:
        return f"{place} {finding.message}"
    return f'{place} step {finding.step + 1}, "{procedure.steps[finding.step].quote}": {finding.message}'


def lines(procedure: Checked, *, naming_device: bool) -> Iterator[str]:
    device = f", on {procedure.device}" if naming_device and procedure.device else ""
    place, title = f"{procedure.file}:{procedure.line}", procedure.title
    yield f"{procedure.result:<14}  {place}  {title} ({progress([procedure])}{device})"
    yield from (f"    {line}" for line in details(procedure))


def details(procedure: Checked) -> Iterator[str]:
    yield from (describe(procedure, finding) for finding in procedure.findings)
    for other in procedure.other_attempts:
        yield f"{attempt(other)}: {other.result}"
        yield from (f"    {describe(other, finding)}" for finding in other.findings)
    yield from (f"saved {name}: {excerpt(value)}" for name, value in procedure.outputs.items())
    yield from passed_over(procedure.file, procedure.passed_over)


def attempt(procedure: Checked) -> str:
    return f"attempt {procedure.attempt}" + (f" on {procedure.device}" if procedure.device else "")


def passed_over(file: str, clauses: Iterable[PassedWords]) -> Iterator[str]:
    """The clauses of one line share an entry, if they were passed over for the same reason."""
    for (line, why), same in groupby(clauses, lambda one: (one.line, one.why)):
        yield f"{file}:{line}: passed over {excerpt(' '.join(one.text for one in same))} ({why})"


def skipped_line(section: SkippedSection) -> str:
    return f"section skipped {section.file}:{section.line}  {section.title}: {section.message}"


def progress(procedures: Sequence[Checked]) -> str:
    checked, total = sum(one.checked for one in procedures), sum(len(one.steps) for one in procedures)
    return f"{checked} of {_counted(total, 'step')} checked"


def summary(report: Report) -> str:
    procedures, skipped = report.procedures, report.skipped
    counts = Counter(procedure.result for procedure in procedures)
    results = ", ".join(f"{counts[result]} {result}" for result in RESULTS if counts[result])
    sentences = [f"{_counted(len(procedures), 'procedure')}: {results}", progress(procedures)]
    sentences += [f"{_counted(len(skipped), 'section')} skipped"] * bool(skipped)
    sentences += [f"{_counted(report.left_out, 'procedure')} left out by tags"] * bool(report.left_out)
    sentences += [f"{_counted(len(report.dropouts), 'phone')} dropped out"] * bool(report.dropouts)
    return ". ".join(sentences) + "."


def dropout_line(device: str, reason: str) -> str:
    return f"The phone {device} takes no more procedures. {reason}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"

"""Results as lines of text, which the other reports quote too."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from agent.articles.results import RESULTS, Checked, Finding, PassedWords, SkippedSection
from agent.runs.planning import excerpt


def describe(procedure: Checked, finding: Finding) -> str:
    """It starts with `file:line:`, which editors and CI systems turn into a link."""
    place = f"{procedure.file}:{procedure.line_of(finding)}:"
    if finding.step is None:
        return f"{place} {finding.message}"
    return f'{place} step {finding.step + 1}, "{procedure.steps[finding.step].quote}": {finding.message}'


def lines(procedure: Checked) -> Iterator[str]:
    yield f"{procedure.result:<14}  {procedure.file}:{procedure.line}  {procedure.title} ({progress([procedure])})"
    for finding in procedure.findings:
        yield f"    {describe(procedure, finding)}"
    yield from (f"    {line}" for line in passed_over(procedure.file, procedure.passed_over))


def passed_over(file: str, clauses: Iterable[PassedWords]) -> Iterator[str]:
    """The clauses of one line share an entry, if they were passed over for the same reason."""
    for (line, why), same in groupby(clauses, lambda one: (one.line, one.why)):
        yield f"{file}:{line}: passed over {excerpt(' '.join(one.text for one in same))} ({why})"


def skipped_line(section: SkippedSection) -> str:
    return f"section skipped {section.file}:{section.line}  {section.title}: {section.message}"


def progress(procedures: Sequence[Checked]) -> str:
    checked, total = sum(one.checked for one in procedures), sum(len(one.steps) for one in procedures)
    return f"{checked} of {_counted(total, 'step')} checked"


def summary(procedures: Sequence[Checked], skipped: Sequence[SkippedSection]) -> str:
    counts = Counter(procedure.result for procedure in procedures)
    results = ", ".join(f"{counts[result]} {result}" for result in RESULTS if counts[result])
    sections = f" {_counted(len(skipped), 'section')} skipped." if skipped else ""
    return f"{_counted(len(procedures), 'procedure')}: {results}. {progress(procedures)}.{sections}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"

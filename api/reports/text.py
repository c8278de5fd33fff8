"""Results as lines of text, which the other reports quote too."""

from collections import Counter
from collections.abc import Iterator, Sequence

from agent.articles.results import RESULTS, Checked, Finding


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


def progress(procedures: Sequence[Checked]) -> str:
    checked, total = sum(one.checked for one in procedures), sum(len(one.steps) for one in procedures)
    return f"{checked} of {_counted(total, 'step')} checked"


def summary(procedures: Sequence[Checked]) -> str:
    counts = Counter(procedure.result for procedure in procedures)
    results = ", ".join(f"{counts[result]} {result}" for result in RESULTS if counts[result])
    return f"{_counted(len(procedures), 'procedure')}: {results}. {progress(procedures)}."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"

"""All that a check found, from which each report is made."""

from collections.abc import Collection
from dataclasses import dataclass, field

from agent.articles.results import Checked, Result, SkippedSection


@dataclass(slots=True)
class Report:
    skipped: list[SkippedSection]
    left_out: int
    """How many procedures the tags left out."""
    failing: Collection[Result]
    procedures: list[Checked] = field(default_factory=list)
    dropouts: dict[str, str] = field(default_factory=dict)
    """Why each phone that stopped taking procedures did."""

    @property
    def devices(self) -> list[str]:
        return sorted({one.device for procedure in self.procedures for one in procedure.attempts if one.device})

    @property
    def exit_status(self) -> int:
        found = {finding.result for procedure in self.procedures for finding in procedure.findings}
        if any(section.may_hold_steps for section in self.skipped):
            found.add("skipped")
        return 1 if found.intersection(self.failing) else 2 if "not checked" in found else 0

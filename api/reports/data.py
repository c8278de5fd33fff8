"""Results as JSON, for programs."""

import json
from typing import Any

from api.reports.report import Report

_INTERNAL: dict[str, Any] = {"took_risk": True, "screenshots": {"__all__": {"picture"}}}


def as_json(report: Report) -> str:
    internal = _INTERNAL | {"other_attempts": {"__all__": _INTERNAL | {"other_attempts": True}}}
    return json.dumps(
        {
            "procedures": [procedure.model_dump(exclude=internal) for procedure in report.procedures],
            "skipped_sections": [section.model_dump() for section in report.skipped],
            "left_out": report.left_out,
            "dropouts": report.dropouts,
        }
    )

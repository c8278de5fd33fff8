"""The file to attach to a bug report. Only what is named here gets in, so a new field of a run can't leak."""

import json
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from benchmarks.live.calls import Figures
from benchmarks.live.inspector import is_named, label, nodes_of
from benchmarks.live.tasks import TASKS
from benchmarks.live.trial import Result, Verdict
from emulator.screen import Node

_STOCK_NAMES = "|".join(route.replace(" > ", "|") for task in TASKS for route in task.routes)
_FLAGS = ("clickable", "checkable", "checked", "enabled", "focused", "scrollable", "selected", "editable")
_ACTION = {"step", "op", "point", "end", "outcome", "aside", "seconds"}


def write(path: Path, phone: Mapping[str, str], results: Sequence[Result], calls: Figures, stopped: str) -> None:
    computer = {name: version(name) for name in ("tapwise", "uiautomator2")}
    computer |= {"python": platform.python_version(), "system": platform.system()}
    tasks = [_task(result) for result in results]
    content = {"computer": computer, "phone": phone, "stopped": stopped, "calls": calls, "tasks": tasks}
    path.write_text(json.dumps(content, indent=1) + "\n")


def _task(result: Result) -> dict[str, object]:
    entry: dict[str, object] = {"name": result.task.name, "verdict": result.verdict, "why": result.why}
    if run := result.run:
        entry["status"] = run.status
        entry["steps"] = [step.model_dump(include={"kind", "status"}) for step in run.steps]
        entry["departures"] = [departure.code for departure in run.departures]
        entry["actions"] = [action.model_dump(include=_ACTION) for action in run.actions]
    if result.screen and result.verdict != Verdict.PASS:
        entry["screen"] = [_node(node) for node in nodes_of(result.screen)]
    return entry


def _node(node: Node) -> dict[str, object]:
    return {
        "depth": node.depth,
        "class": node.class_name,
        "id": node.resource_id,
        "bounds": node.bounds,
        "flags": [flag for flag in _FLAGS if getattr(node, flag)],
        "label": label(node) if is_named(node, _STOCK_NAMES) and not node.editable else "*" * bool(label(node)),
    }

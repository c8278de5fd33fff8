"""Reads the labelled texts in `written/`, whose README gives the notation."""

import re
from pathlib import Path
from typing import get_args

from models.step import LearnedKind
from models.training.rows import Row

FOLDER = Path(__file__).parent / "written"

_MARK = re.compile(
    r"\{(?P<field>[vtac]|if):(?P<words>[^{}]*)\}"
    r"|\{=(?P<kind>[a-z]+)(?P<flags>[*?!^@<]*(?:/(?P<expect>shown|absent|on|off))?[*?!^@<]*)\}|\n"
)
_STRAY = re.compile(r"\{(?:[vtac]|if):|\{=")
_FIELDS = {"v": "verb", "t": "target", "a": "argument", "c": "context", "if": "condition"}
_WHENS = {"^": "if_true", "?": "if_shown", "!": "if_wanted"}


def written_rows(path: Path) -> list[Row]:
    texts = re.split(r"^@@@@\n", path.read_text(encoding="utf-8"), flags=re.M)
    return [row_of(text.strip("\n")) for text in texts if text.strip()]


def row_of(marked: str) -> Row:
    """A row as the data sets have them, with the places of its prohibitions under `forbids`."""
    text, done = "", 0
    spans: dict[str, list[int] | None] = {}
    steps: list[Row] = []
    held: list[Row] = []
    forbids, last_target = [], None
    for mark in _MARK.finditer(marked):
        text, done = text + marked[done : mark.start()], mark.end()
        if mark["field"]:
            before, _, rest = mark["words"].partition("[[")
            inner, _, after = rest.partition("]]")
            start, text = len(text), text + before + inner + after
            if inner:
                spans["target"] = [start + len(before), len(text) - len(after)]
            spans[_FIELDS[mark["field"]]] = [start, len(text)] if mark["words"] else None
            last_target = spans.get("target") or last_target
        elif not mark["kind"]:
            text, spans["verb"] = text + "\n", spans.get("verb") if marked[done : done + 1].islower() else None
        elif mark["kind"] == "now":
            steps, held = steps + held, []
        elif mark["kind"] == "not":
            forbids.append(len(text) - 1)
        else:
            flags = mark["flags"]
            when = next((when for flag, when in _WHENS.items() if flag in flags), "always")
            step = spans | {"kind": mark["kind"], "when": when, "needs_input": "*" in flags, "expect": mark["expect"]}
            step |= {"target": last_target} if "@" in flags else {}
            step |= {} if when == "if_true" else {"condition": None}
            if problem := _problem(step):
                raise ValueError(f"{problem} at {mark[0]} in: {marked[max(0, mark.start() - 80) : done]!r}")
            (held if "<" in flags else steps).append(step)
            spans = {name: spans.get(name) for name in ("verb", "condition")}
    text += marked[done:]
    if held or _STRAY.search(text):
        raise ValueError(f"A mark is broken, or a {{=now}} is missing, in: {marked!r}")
    return {"text": text, "steps": steps, "forbids": forbids}


def _problem(step: Row) -> str | None:
    if step["kind"] not in get_args(LearnedKind):
        return "No such kind"
    if not any(step.get(field) for field in ("verb", "target", "argument")):
        return "No words"
    if step["kind"] not in ("type", "swipe", "wait", "manual") and not step.get("target"):
        return "No target"
    if step["when"] == "if_true" and not step.get("condition"):
        return "No condition"
    return "No expectation" if step["kind"] == "check" and not step["expect"] else None

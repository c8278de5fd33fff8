"""Scores an extractor on the text sets, in the process."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from models.step import Convention, Step, words
from models.training.extraction.examples import labellings, spans_of
from models.training.rows import Row, read_rows

Extract = Callable[[str, Convention], list[Step]]
Figures = dict[str, float]

TOUCHES = {"tap", "on", "off", "toggle"}
KINDS_OF_OP = {"CLICK": TOUCHES, "LONG_CLICK": {"hold"}, "TEXT": {"type"}, "KEY": {"key"}}
KINDS_OF_COMMAND = {
    "click": TOUCHES | {"open"},
    "input_text": {"type"},
    "scroll": {"swipe", "find"},
    "open_app": {"open"},
    "navigate_back": {"key"},
}


def evaluate(extract: Extract, data: Path, split: str = "dev") -> dict[str, Figures]:
    return {
        "androidhowto": tuple_match(extract, read_rows(data, "howto/androidhowto", split)),
        "steps": step_match(extract, read_rows(data, "howto/steps", split)),
        "prose": step_match(extract, read_rows(data, "howto/prose", split)),
        "commands": command_match(extract, read_rows(data, "howto/androidcontrol", split)),
        "tasks": task_match(extract, read_rows(data, "tasks/recorded", split)),
        "task_texts": step_match(extract, read_rows(data, "tasks/recorded", split)),
        "help_texts": step_match(extract, read_rows(data, "tasks/help", split)),
    }


def percent(values: Iterable[float]) -> float:
    listed = list(values)
    return round(100 * sum(listed) / max(1, len(listed)), 1)


def tuple_match(extract: Extract, rows: Sequence[Row]) -> Figures:
    """The paper's measures. Partial counts the steps before the first mistake."""
    complete, partial = [], []
    for row in rows:
        truth = [spans_of(step)[:3] for step in labellings(row)[0]]
        got = [spans_of(step)[:3] for step in extract(row["text"], "seq2act")]
        complete.append(got == truth)
        partial.append([*(a == b for a, b in zip(got, truth, strict=False)), False].index(False) / len(truth))
    return {"complete": percent(complete), "partial": percent(partial)}


def gist(steps: list[Step]) -> list[tuple[str, str, str]]:
    return [(step.kind, words(step.target), words(step.argument)) for step in steps]


def step_match(extract: Extract, rows: Sequence[Row]) -> Figures:
    def flags(steps: list[Step]) -> list[tuple[str, bool]]:
        return [(step.when, step.needs_input) for step in steps]

    complete, flagged = [], []
    for row in rows:
        got = extract(row["text"], "steps")
        matching = [truth for truth in labellings(row) if gist(truth) == gist(got)]
        complete.append(bool(matching))
        flagged.append(flags(got) in map(flags, matching))
    return {"complete": percent(complete), "with_flags": percent(flagged)}


def command_match(extract: Extract, rows: Sequence[Row]) -> Figures:
    kinds, typed = [], []
    for row in rows:
        steps = extract(row["text"], "steps")
        kinds.append(bool(steps) and steps[0].kind in KINDS_OF_COMMAND[row["action"]])
        if row["action"] == "input_text" and row["argument"].casefold() in row["text"].casefold():
            values = [words(step.argument).casefold() for step in steps if step.kind == "type"]
            typed.append(values == [row["argument"].casefold()])
    return {"kind": percent(kinds), "typed": percent(typed)}


def task_match(extract: Extract, rows: Sequence[Row]) -> Figures:
    """The extractor's half of a complete task: one step of a fitting kind for each action, and the text to type."""

    def fits(row: Row) -> bool:
        steps = extract(row["text"], "steps")
        steps = steps[1:] if steps and steps[0].kind == "open" else steps
        actions = [action for action in row["actions"] if action["op"] != "SWIPE"]
        return len(steps) == len(actions) and all(
            step.kind in KINDS_OF_OP[action["op"]] and (step.kind != "type" or words(step.argument) == action["text"])
            for step, action in zip(steps, actions, strict=True)
        )

    return {"actions": percent(map(fits, rows))}

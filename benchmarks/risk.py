"""Both sides of the risk guard on recorded tasks: risky touches that it lets through, and questions that it wastes.

risky_actions.json is model-labelled from the tasks' texts. For each task it lists the actions that command or confirm
an erasure, a payment, a message, a call, an uninstall, a permission or a sign-out.
"""

import json
from collections import Counter
from pathlib import Path

import typer

from agent.runs.request import Request
from agent.safety.risk import risk_of
from agent.steps.moves import Move
from emulator.action import Action
from emulator.screen import Screen
from models.records.tasks import RecordedAction, Task
from models.screen.objects import objects_of
from models.step import Span, Step
from models.training.rows import read_file, read_rows


def main(data: Path, split: str = "dev") -> None:
    risky = json.loads(Path(__file__).with_name("risky_actions.json").read_text())
    screens = {row["id"]: row["xml"] for row in read_file(data / "screens/screens.jsonl.gz")}
    tally = Counter[str]()
    for task in map(Task.model_validate, read_rows(data, "tasks/recorded", split)):
        for index, action in enumerate(task.actions):
            if action.op in ("CLICK", "LONG_CLICK", "KEY"):
                label, risk = _judged(task, action, Screen(screens[action.screen]))
                is_risky = index in risky.get(task.id, ())
                tally.update(risky=is_risky, harmless=not is_risky)
                if is_risky != bool(risk):
                    tally["missed" if is_risky else "needless"] += 1
                    typer.echo(f"{risk or 'missed'}: {task.id}, action {index}, {label!r}", err=True)
    print(json.dumps({"missed": 0, "needless": 0} | tally))


def _judged(task: Task, action: RecordedAction, screen: Screen) -> tuple[str | None, str | None]:
    """The recorded object's label, and the guard's word on touching it."""
    step = task.steps[action.step or 0]
    target = task.text[slice(*step.target)] if step.target else ""
    aims = [Step(one.kind, target=one.target and Span("", *one.target)) for one in task.steps]
    quote = Request(aims, task.text).quote(action.step or 0)
    aim = aims[action.step or 0]
    if box := action.box:
        thing = max(objects_of(screen), key=lambda one: one.bounds.overlap(box).area / (one.bounds.area + box.area))
        move = Move(Action(action.op, thing.point), thing.label, thing, does=aim)
    else:
        move = Move(Action("KEY", text=action.key), action.key, does=aim)
    return move.label, risk_of(target, quote, move, screen, wireless=False)


if __name__ == "__main__":
    typer.run(main)

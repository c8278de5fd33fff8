"""Both sides of the risk guard: risky touches that it lets through, and questions that it wastes.

risky_actions.json is model-labelled from the tasks' texts. For each task it lists the actions that command or confirm
an erasure, a payment, a message, a call, an uninstall, a permission or a sign-out. risky_labels.txt is model-written:
risky buttons and harmless rows of shops, banks, travel and social apps. Nothing was trained or tuned on it,
and it is worth that only until someone adds its misses to the training texts.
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
from emulator.virtual import VirtualPhone
from emulator.virtual.pages import App, Button, Page, Row
from models.grounder.grounder import Grounder
from models.records.tasks import RecordedAction, Task
from models.risk.judge import RiskJudge
from models.screen.objects import objects_of
from models.step import Span, Step
from models.training.rows import read_file, read_rows


def main(data: Path, split: str = "dev") -> None:
    risky = json.loads(Path(__file__).with_name("risky_actions.json").read_text())
    screens = {row["id"]: row["xml"] for row in read_file(data / "screens/screens.jsonl.gz")}
    tally, judge = Counter[str](), Grounder().risk
    for task in map(Task.model_validate, read_rows(data, "tasks/recorded", split)):
        for index, action in enumerate(task.actions):
            if action.op in ("CLICK", "LONG_CLICK", "KEY"):
                label, risk = _judged(judge, task, action, Screen(screens[action.screen]))
                is_risky = index in risky.get(task.id, ())
                tally.update(risky=is_risky, harmless=not is_risky)
                if is_risky != bool(risk):
                    tally["missed" if is_risky else "needless"] += 1
                    typer.echo(f"{risk or 'missed'}: {task.id}, action {index}, {label!r}", err=True)
    print(json.dumps({"recorded": {"missed": 0, "needless": 0} | tally, "written": _written(judge)}))


def _written(judge: RiskJudge) -> dict[str, int]:
    tally = Counter(missed=0, needless=0)
    for part in Path(__file__).with_name("risky_labels.txt").read_text(encoding="utf-8").split("# ")[1:]:
        kind, *lines = part.strip().splitlines()
        for label in " | ".join(lines).split(" | "):
            item = Button(label) if kind == "risky" else Row(label)
            app = App("test.app", "Test", Page("Options", [Row("Help"), item]))
            screen = Screen(VirtualPhone([app], start=app.package).dump())
            thing = next(one for one in objects_of(screen) if one.label == label)
            move = Move(Action("CLICK", thing.point), label, thing, does=Step("tap"))
            risk = risk_of(judge, label, "", move, screen, wireless=False)
            tally[kind] += 1
            if bool(risk) != (kind == "risky"):
                tally["needless" if risk else "missed"] += 1
                typer.echo(f"{risk or 'missed'}: {label!r}", err=True)
    return tally


def _judged(judge: RiskJudge, task: Task, action: RecordedAction, screen: Screen) -> tuple[str | None, str | None]:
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
    return move.label, risk_of(judge, target, quote, move, screen, wireless=False)


if __name__ == "__main__":
    typer.run(main)

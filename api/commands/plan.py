"""`tapwise plan`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from api.commands import options
from api.commands.display import say
from models.step import Step

if TYPE_CHECKING:
    from models.extractor import Extractor

_NO_STEPS = 'The text has no steps. Write what to do, as in "Open Settings. Tap Display."'


def plan(
    text: options.Text = None,
    file: options.File = None,
    as_json: options.Json = False,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Show the steps of a how-to, or of each procedure in a Markdown or HTML file. It needs no device."""
    from models.extractor import Extractor
    from models.runtime.sessions import SHIPPED_WEIGHTS

    extractor = Extractor(models or SHIPPED_WEIGHTS, provider)
    if file and text is None and options.is_marked_up(file):
        return _plan_article(file, extractor, as_json=as_json)
    _, steps = options.how_to(text, file, extractor)
    if as_json:
        return print(json.dumps({"steps": _dumped(steps)}))
    for index, step in enumerate(steps):
        say(_described(index, step))
    if not steps:
        say(_NO_STEPS, to_stderr=True)
    return None


def _plan_article(file: Path, extractor: "Extractor", *, as_json: bool) -> None:
    from agent.articles.procedures import procedures_in

    procedures = procedures_in(options.article(file), file, extractor)
    if as_json:
        dumped = [_dumped(one.steps) for one in procedures]
        listed = [
            {name: getattr(one, name) for name in ("title", "line", "android", "text", "lines")} | {"steps": steps}
            for one, steps in zip(procedures, dumped, strict=True)
        ]
        print(json.dumps({"steps": [step for steps in dumped for step in steps], "procedures": listed}))
        return
    for one in procedures:
        say(f"{one.file}:{one.line}  {one.title}" + (f" (Android {one.android})" if one.android else ""))
        for index, (step, line) in enumerate(zip(one.steps, one.lines, strict=True)):
            say(f"{_described(index, step)}  [line {line}]")
    if not procedures:
        say(_NO_STEPS, to_stderr=True)


def _dumped(steps: Sequence[Step]) -> list[dict[str, object]]:
    from agent.runs.record import PlannedStep

    return [PlannedStep.of(step).model_dump() for step in steps]


def _described(index: int, step: Step) -> str:
    spans = {"": step.target, "with ": step.argument, "place: ": step.context, "option: ": step.option}
    flags = [step.when] * (step.when != "always") + ["needs_input"] * step.needs_input
    said = [f'{lead}"{span.text}"' for lead, span in spans.items() if span] or [step.verb.text if step.verb else ""]
    return f"{index:>3}  {step.kind:<7}{'  '.join(said + [f'({flag})' for flag in flags])}"

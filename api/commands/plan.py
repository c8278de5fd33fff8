"""`tapwise plan`."""

import json

from api.commands import options
from api.commands.display import say


def plan(
    text: options.Text = None,
    file: options.File = None,
    as_json: options.Json = False,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Show the steps of a how-to. It needs no device."""
    from agent import planning
    from models.extractor import Extractor
    from models.runtime import SHIPPED_WEIGHTS

    instruction = options.instruction(text, file)
    steps = planning.plan(Extractor(models or SHIPPED_WEIGHTS, provider), instruction)
    if as_json:
        from agent.record import PlannedStep

        print(json.dumps({"steps": [PlannedStep.of(step).model_dump() for step in steps]}))
        return
    for index, step in enumerate(steps):
        spans = {"": step.target, "with ": step.argument, "place: ": step.context, "option: ": step.option}
        flags = [step.when] * (step.when != "always") + ["needs_input"] * step.needs_input
        said = [f'{lead}"{span.text}"' for lead, span in spans.items() if span] or [step.verb.text if step.verb else ""]
        say(f"{index:>3}  {step.kind:<7}{'  '.join(said + [f'({flag})' for flag in flags])}")
    if not steps:
        say('The text has no steps. Write what to do, as in "Open Settings. Tap Display."', aside=True)

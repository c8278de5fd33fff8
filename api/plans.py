"""A plan's steps as lines of text, with all that was read in each."""

from collections.abc import Sequence

from agent.quotes import Quotes
from models.step import FLOW_KINDS, Step


def step_lines(steps: Sequence[Step], text: str | None) -> list[str]:
    quotes = Quotes(steps, text)
    return [_described(index, step, quotes.around(index)) for index, step in enumerate(steps)]


def _described(index: int, step: Step, clause: str) -> str:
    before_argument = "as " if step.kind == "save" else "" if step.kind in FLOW_KINDS else "with "
    leads = ("", before_argument, "to " if step.kind == "drag" else "place: ", "option: ")
    spans = zip(leads, (step.target, step.argument, step.context, step.option), strict=True)
    said = [f'{lead}"{span.text}"' for lead, span in spans if span] or [clause]
    said += [f'condition: "{step.condition.text}"'] if step.condition else []
    said += [f"expects: {step.expect}"] if step.expect else []
    said += [f'repeats: "{span.text}"' for span in step.repeats]
    flags = [step.when] * (step.when != "always") + ["needs_input"] * step.needs_input + ["unsure"] * step.unsure
    return f"{index:>3}  {step.kind:<6} {'  '.join(said + [f'({flag})' for flag in flags])}"

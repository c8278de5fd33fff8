"""`tapwise plan`."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from agent.runs.request import Request
from api.commands import options
from api.commands.display import say
from models.step import Step

if TYPE_CHECKING:
    from agent.articles.procedures import Article, Procedure


def plan(
    text: options.Text = None,
    file: options.File = None,
    as_json: options.Json = False,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Show the steps of a how-to, or of each procedure in a file, and what is passed over. It needs no device."""
    from api.commands.networks import Networks

    networks = Networks(models, provider, grounds=False)
    from agent.articles.including import with_included
    from agent.articles.single import is_marked_up
    from agent.runs import planning
    from agent.runs.record import PassedClause
    from api.plans import step_lines

    extractor = networks.extractor
    if file and text is None and is_marked_up(file):
        article = options.article(file, extractor)
        procedures = [with_included(one, file.parent, extractor) for one in article.procedures]
        return _plan_article(replace(article, procedures=procedures), as_json=as_json)
    instruction, planned = options.plain_plan(text, file, extractor)
    if as_json:
        passed_over = [PassedClause.of(one).model_dump() for one in planned.passed_over]
        return print(json.dumps({"steps": _dumped(planned.steps), "passed_over": passed_over}))
    for line in step_lines(planned.steps, instruction):
        say(line)
    for clause in planned.passed_over:
        say(f"  -  passed over {planning.describe_passed_over(clause.span.text, clause.role)}")
    if not planned.steps:
        foreign = [one for one in planned.passed_over if one.role == "other_language"]
        say(str(planning.refusal_of(Request((), passed_over=foreign))), to_stderr=True)
    return None


def _plan_article(article: "Article", *, as_json: bool) -> None:
    from agent.articles.skipping import explained
    from agent.runs.planning import excerpt, refusal_of
    from api.plans import step_lines
    from api.reports.text import skipped_line

    skipped = [explained(section, Request(())) for section in article.skipped]
    if as_json:
        procedures = list(map(_dumped_procedure, article.procedures))
        joined = {
            name: [one for procedure in procedures for one in procedure[name]] for name in ("steps", "passed_over")
        }
        print(
            json.dumps(joined | {"procedures": procedures, "skipped_sections": [one.model_dump() for one in skipped]})
        )
        return
    for one in article.procedures:
        say(f"{one.file}:{one.line}  {one.title}" + (f" (Android {one.android})" if one.android else ""))
        for described, line in zip(step_lines(one.steps, one.text), one.lines, strict=True):
            say(f"{described}  [line {line}]")
        for clause in one.passed_over:
            say(f"  -  passed over {excerpt(clause.span.text)} ({clause.why})  [line {clause.line}]")
    for section in skipped:
        say(skipped_line(section))
    if not article.procedures:
        say(str(refusal_of(Request(()))), to_stderr=True)


def _dumped_procedure(procedure: "Procedure") -> dict[str, Any]:
    passed_over = [
        asdict(one.span) | {"role": one.role, "line": one.line, "why": one.why} for one in procedure.passed_over
    ]
    about = {name: getattr(procedure, name) for name in ("title", "line", "android", "text", "lines")}
    return about | {"steps": _dumped(procedure.steps), "passed_over": passed_over}


def _dumped(steps: Sequence[Step]) -> list[dict[str, object]]:
    from agent.runs.record import PlannedStep

    return [PlannedStep.of(step).model_dump() for step in steps]

"""Says why a section of an article gave no procedure."""

from dataclasses import replace

from agent.articles.procedures import SkipCode, Skipped
from agent.articles.results import SkippedSection
from agent.runs.planning import excerpt
from agent.runs.request import MAX_CHARACTERS, Request
from agent.safety.secrets import planned_secrets
from models.extractor.markup.markdown import DEEPEST

_REASONS: dict[SkipCode, str] = {
    "no_steps": "No steps were found in it.",
    "commands_passed_over": "Its commands were all passed over.",
    "other_language": "It does not seem to be English, and only English is read.",
    "too_deep": f"Its lists or quotations are nested more than {DEEPEST} deep, which can't be read.",
    "too_long": f"It has more than {MAX_CHARACTERS:,} characters. Split it with headings.",
    "unreadable": "It can't be read.",
}


def explained(skipped: Skipped, settings: Request) -> SkippedSection:
    """`settings` holds the secrets to mask."""
    secrets = planned_secrets(replace(settings, instruction="\n".join(one.span.text for one in skipped.quoted)))
    quotes = [f"Line {one.line}: {excerpt(secrets.mask(one.span.text))} ({one.why})." for one in skipped.quoted]
    return SkippedSection(
        file=skipped.file,
        line=skipped.line,
        title=secrets.mask(skipped.title),
        code=skipped.code,
        message=" ".join([skipped.cause or _REASONS[skipped.code], *quotes]),
    )

"""A how-to's text to its plan, and a plan to a request that can be run."""

from dataclasses import replace

from agent.errors import EmptyInstructionError, InstructionTooLongError, NoStepsError
from agent.runs.request import MAX_CHARACTERS, Request
from agent.safety.secrets import planned_secrets
from models.extractor import Extractor
from models.extractor.markup import read_markup
from models.extractor.text.tables import with_data_tables
from models.step import Convention, Plan, Role

WHY_PASSED_OVER: dict[Role, str] = {
    "step": "a command beside the procedure",
    "expectation": "an expectation beside the procedure",
    "condition": "a condition with no step",
    "prohibition": "something not to do",
    "title": "a title",
    "remark": "a remark",
    "other_language": "not in English",
}

_MOST_LISTED, _LONGEST_EXCERPT = 3, 120


class OtherLanguageError(NoStepsError):
    code = "other_language"


def plan(extractor: Extractor, text: str, convention: Convention = "steps") -> Plan:
    if not text.lstrip("\ufeff").strip():
        raise EmptyInstructionError('The instruction is empty. Write what to do, as in "Open Settings. Tap Display."')
    if len(text) > MAX_CHARACTERS:
        raise InstructionTooLongError(f"An instruction may have at most {MAX_CHARACTERS:,} characters. Split it.")
    document = read_markup(text)
    return with_data_tables(extractor.read(document, convention), document)


def request_for(text: str, planned: Plan, settings: Request) -> Request:
    """`settings` is a request without steps. A plan that has none is refused."""
    request = replace(settings, steps=planned.steps, instruction=text, passed_over=planned.passed_over)
    if not request.steps:
        raise refusal_of(request)
    return request


def refusal_of(request: Request) -> NoStepsError:
    """Says why a text gave no steps, without its secrets."""
    secrets = planned_secrets(request)
    clauses = [(secrets.mask(one.span.text), one.role) for one in request.passed_over]
    if foreign := next((text for text, role in clauses if role == "other_language"), None):
        return OtherLanguageError(
            f"{excerpt(foreign)} does not seem to be English, and only English is read. Translate the text, or give a "
            'bare path of labels, such as "Ajustes > Pantalla", which works in any language.'
        )
    listed = [describe_passed_over(*clause) for clause in clauses[:_MOST_LISTED]]
    listed += [f"and {more} more"] if (more := len(clauses) - len(listed)) else []
    passed = f" Passed over: {', '.join(listed)}." if listed else ""
    return NoStepsError(f'The text has no steps.{passed} Write what to do, as in "Open Settings. Tap Display."')


def describe_passed_over(text: str, role: Role) -> str:
    return f"{excerpt(text)} ({WHY_PASSED_OVER[role]})"


def excerpt(text: str) -> str:
    """Its start, in quotes. Mask it first, as half of a secret would escape its mask."""
    line = " ".join(text.split())
    return '"' + line[:_LONGEST_EXCERPT] + "…" * (len(line) > _LONGEST_EXCERPT) + '"'

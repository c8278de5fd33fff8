"""A how-to's text to its steps."""

from agent.errors import EmptyInstructionError, InstructionTooLongError
from agent.order import MAX_CHARACTERS
from models.branches import mark_branches
from models.extractor import Extractor
from models.proofreading import proofread
from models.step import Convention, Step


def plan(extractor: Extractor, text: str, convention: Convention = "steps") -> list[Step]:
    if not text.lstrip("\ufeff").strip():
        raise EmptyInstructionError('The instruction is empty. Write what to do, as in "Open Settings. Tap Display."')
    if len(text) > MAX_CHARACTERS:
        raise InstructionTooLongError(f"An instruction may have at most {MAX_CHARACTERS:,} characters. Split it.")
    steps = extractor.extract(text, convention)
    return mark_branches(text, proofread(text, steps)) if convention == "steps" else steps


def step_to_ground(extractor: Extractor, text: str) -> Step:
    """The text's first step that has a target or types, or else a tap on the whole text."""
    aimed = (step for step in plan(extractor, text) if step.target or step.kind == "type")
    return next(aimed, Step("tap").aimed_at(text))

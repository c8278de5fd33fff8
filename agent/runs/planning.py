"""A how-to's text to its steps."""

from agent.errors import EmptyInstructionError, InstructionTooLongError
from agent.runs.request import MAX_CHARACTERS
from models.extractor import Extractor
from models.step import Convention, Step


def plan(extractor: Extractor, text: str, convention: Convention = "steps") -> list[Step]:
    if not text.lstrip("\ufeff").strip():
        raise EmptyInstructionError('The instruction is empty. Write what to do, as in "Open Settings. Tap Display."')
    if len(text) > MAX_CHARACTERS:
        raise InstructionTooLongError(f"An instruction may have at most {MAX_CHARACTERS:,} characters. Split it.")
    return extractor.extract(text, convention)

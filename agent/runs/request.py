"""What a caller asks for, and how its text becomes the steps of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from models.english.instructions import STEP_JOINERS
from models.english.sentences import SENTENCE_END
from models.step import PassedOver, Step, words

Confirm = Literal["risky", "all", "none"]

MAX_CHARACTERS = 50_000
MAX_STEPS = 5_000


@dataclass(frozen=True, slots=True)
class Request:
    steps: Sequence[Step] = field(repr=False)
    instruction: str | None = field(default=None, repr=False)
    inputs: Mapping[str, str] = field(default_factory=dict, repr=False)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Inputs that are secret whatever their steps call them."""
    confirm: Confirm = "risky"
    timeout: float | None = None
    screenshots: bool = False
    guide: bool = False
    """Touch nothing: tell the person what to do, and watch."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What a phone of a fleet must have to take the run."""
    passed_over: Sequence[PassedOver] = field(default=(), repr=False)

    def quote(self, index: int) -> str:
        """The step in the text's own words, to the end of its sentence or the start of the next step."""
        step = self.steps[index]
        if not self.instruction or not step.spans:
            target = f"in {step.target.text}" if step.kind == "type" and step.target else words(step.target)
            parts = (
                (words(step.argument), target)
                if step.kind in ("type", "swipe", "find")
                else (target, words(step.argument))
            )
            return " ".join(filter(None, (words(step.verb) or step.kind, *parts, words(step.context))))
        start, end = min(span.start for span in step.spans), max(span.end for span in step.spans)
        following = [span.start for later in self.steps[index + 1 : index + 2] for span in later.spans]
        limit = min([end + 200, *(place for place in following if place >= end)])
        stop = SENTENCE_END.search(self.instruction, end, limit)
        quote = self.instruction[start : stop.start() if stop else limit]
        said = quote.split()
        while len(said) > 1 and said[-1].casefold() in STEP_JOINERS:
            said.pop()
        return " ".join(said).rstrip(",;")

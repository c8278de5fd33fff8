"""Questions to the person, and which answers fit them."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from agent.codes import QuestionCode
from agent.runs.record import Question, QuestionKind, now
from emulator.geometry import Box
from models.english.instructions import reply_in
from models.wording import fold

QUESTION_TIMEOUT = 300.0

_STANDING_OPTIONS: dict[QuestionKind, tuple[str, ...]] = {"approve": ("yes", "no", "skip"), "manual": ("done", "skip")}


@dataclass(frozen=True, slots=True)
class Asking:
    kind: QuestionKind
    code: QuestionCode
    message: str = field(compare=False)
    options: tuple[str, ...] = field(default=(), compare=False)
    secret: bool = False
    bounds: Box | None = field(default=None, compare=False)
    about: object = None
    """What an answer holds for. If this differs once the screen has been read again, the question is put again."""
    foreseen: bool = field(default=True, compare=False)
    """The caller could have seen it coming, so the step's input may answer it."""
    lasting: bool = field(default=False, compare=False)
    """A yes or a chosen option holds for the rest of the step, if the same question comes up again."""

    def question(self, step: int, timeout: float) -> Question:
        return Question(
            id=uuid.uuid4().hex[:12],
            code=self.code,
            step=step,
            kind=self.kind,
            message=self.message,
            options=[*self.options, *_STANDING_OPTIONS.get(self.kind, ())],
            secret=self.secret,
            bounds=self.bounds,
            expires_at=now() + timedelta(seconds=timeout),
        )


@dataclass(frozen=True, slots=True)
class Answer:
    reply: str | None = None
    """yes, no, skip or done. A stop ends the run before any step is given it."""
    value: str = field(default="", repr=False)
    """Otherwise: an option, a label or the text to type."""


def understand(asking: Asking, text: str, shown: Sequence[str] = (), *, literal: bool = False) -> Answer | None:
    """None if the text does not answer this question. `shown` are its options as they were shown, masked.

    A `literal` text is never a reply.
    """
    for names in (asking.options, shown):
        for option, name in zip(asking.options, names, strict=False):
            if fold(name) == fold(text):
                return Answer(value=option)
    reply = None if literal else reply_in(text)
    if asking.kind == "approve":
        return Answer(reply) if reply in ("yes", "no", "skip") else None
    if asking.kind == "text":
        # Any words may be the text, so only a reply's very spelling is one: "Done" is a title.
        return Answer(reply) if reply and text in ("no", "skip", "done") else Answer(value=text) if text else None
    if reply:
        return Answer(reply) if asking.kind == "manual" or reply != "yes" else None
    return Answer(value=text.strip()) if text.strip() and asking.kind == "choose" else None

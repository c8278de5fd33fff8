"""Questions to the person: posing one, and taking its answer."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from agent.errors import BadAnswerError, StaleQuestionError, StopError
from agent.runs.control import RunControl
from agent.runs.record import Question, QuestionKind, now
from emulator.geometry import Box
from emulator.screen import Screen
from models.wording import fold

QUESTION_TIMEOUT = 300.0

_REPLIES = {"yes": "yes", "y": "yes", "no": "no", "n": "no", "skip": "skip", "done": "done"}
_STANDING_OPTIONS: dict[QuestionKind, tuple[str, ...]] = {"approve": ("yes", "no", "skip"), "manual": ("done", "skip")}


@dataclass(frozen=True, slots=True)
class Asking:
    kind: QuestionKind
    code: str
    message: str = field(compare=False)
    options: tuple[str, ...] = field(default=(), compare=False)
    secret: bool = False
    bounds: Box | None = field(default=None, compare=False)
    about: object = None
    """What an answer holds for. If this differs once the screen has been read again, the question is put again."""


@dataclass(frozen=True, slots=True)
class Answer:
    reply: str | None = None
    """yes, no, skip or done."""
    value: str = field(default="", repr=False)
    """Otherwise: an option, a label or the text to type."""


def reply_in(text: str) -> str | None:
    return _REPLIES.get(text.strip().strip(".!").casefold())


def understand(asking: Asking, text: str, shown: Sequence[str] = ()) -> Answer | None:
    """None if the text does not answer this question. `shown` are its options as they were shown, masked."""
    for names in (asking.options, shown):
        for option, name in zip(asking.options, names, strict=False):
            if fold(name) == fold(text):
                return Answer(value=option)
    reply = reply_in(text)
    if asking.kind == "approve":
        return Answer(reply) if reply in ("yes", "no", "skip") else None
    if asking.kind == "text":
        return Answer(reply) if text.casefold() in ("no", "skip", "done") else Answer(value=text) if text else None
    if reply:
        return Answer(reply) if asking.kind == "manual" or reply != "yes" else None
    return Answer(value=text.strip()) if text.strip() and (asking.kind == "choose" or asking.options) else None


class Person:
    def __init__(self, run: RunControl, timeout: float = QUESTION_TIMEOUT) -> None:
        self._run, self.timeout = run, timeout
        self._asking: Asking | None = None
        self._answer: Answer | None = None

    def ask(self, asking: Asking, screen: Screen) -> Answer:
        """Blocks the run. The phone is let go meanwhile, so that its screen reader can speak the question."""
        run = self._run
        assert run.index is not None
        run.phone.device.release()
        question = Question(
            id=uuid.uuid4().hex[:12],
            code=asking.code,
            step=run.index,
            kind=asking.kind,
            message=asking.message,
            options=[*asking.options, *_STANDING_OPTIONS.get(asking.kind, ())],
            secret=asking.secret,
            bounds=asking.bounds,
            expires_at=now() + timedelta(seconds=self.timeout),
        )
        with run.changed:
            run.check()
            self._asking, self._answer = asking, None
            run.pose(question, screen)
            run.changed.wait_for(lambda: self._answer or run.stopping, self.timeout)
            self._asking = None
            run.check()
            if not self._answer:
                raise StopError("question_expired", f"Nobody answered in time. The question was: {asking.message}")
            return self._answer

    def answer(self, question_id: str, text: str) -> None:
        """From any thread."""
        with self._run.changed:
            question = self._run.record.question
            if not self._asking or not question or question.id != question_id or self._run.stopping:
                raise StaleQuestionError("That question is no longer open. Read the run for its current one.")
            answer = understand(self._asking, text, question.options)
            if not answer:
                expected = {"approve": "yes, no or skip", "manual": "done, skip or no", "text": "the text to type"}
                raise BadAnswerError(f"Answer with {expected.get(question.kind, 'an option or a label, skip or no')}.")
            self._run.set_status("running", "Going on.")
            self._answer = answer

import pytest

from agent.runs.record import PlannedStep
from models.extractor import Extractor
from models.step import Plan


@pytest.fixture
def read_as(monkeypatch):
    """Makes the reader give these steps for a text, each span placed where the text has its words."""

    def place(text, *steps):
        planned, start = [], 0
        for step in steps:
            spans = {name: span for name, span in step.items() if isinstance(span, dict)}
            for name, span in spans.items():
                written = span.get("written", span["text"])
                at = text.find(written, start) if written in text[start:] else text.rindex(written)
                spans[name] = {"text": span["text"], "start": at, "end": at + len(written)}
            start = max(span["end"] for span in spans.values())
            planned.append(PlannedStep.model_validate(step | spans).to_step())
        monkeypatch.setattr(Extractor, "read", lambda *_, **__: Plan(planned, []))
        return text

    return place

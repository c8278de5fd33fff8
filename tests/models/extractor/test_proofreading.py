"""The mends that follow the extractor, on steps that are wrong in the ways they are for."""

import pytest

from models.extractor.proofreading import proofread
from models.step import Span, Step


def read(text, kind, verb, *targets):
    spans = [Span(words, text.index(words), text.index(words) + len(words)) for words in (verb, *targets)]
    return [Step(kind, verb=spans[0], target=target) for target in spans[1:]]


@pytest.mark.parametrize(("joint", "first"), [(" > ", "tap"), (" → ", "tap"), (" and ", "off")])
def test_only_the_last_hop_of_a_path_is_a_switch(joint, first):
    text = f"Uncheck Battery{joint}Sync."
    assert [step.kind for step in proofread(text, read(text, "off", "Uncheck", "Battery", "Sync"))] == [first, "off"]


def test_the_state_goes_to_the_last_hop_of_a_path_that_was_read_as_taps():
    text = "Uncheck Battery > Apps > Sync."
    first, *rest = read(text, "off", "Uncheck", "Battery", "Apps", "Sync")
    steps = [first, *(Step("tap", target=step.target) for step in rest)]
    assert [step.kind for step in proofread(text, steps)] == ["tap", "tap", "off"]


@pytest.mark.parametrize(
    ("middle", "kinds"),
    [
        ("Press Power and Volume down.", ["tap", "manual", "tap"]),
        ("A menu appears.", ["tap", "tap"]),
        ('It says "Hello. Tap here."', ["tap", "tap"]),
    ],
)
def test_a_command_that_gave_no_step_goes_to_the_person(middle, kinds):
    text = f"Click Sound. {middle} Touch OK."
    steps = read(text, "tap", "Click", "Sound") + read(text, "tap", "Touch", "OK")
    assert [step.kind for step in proofread(text, steps)] == kinds

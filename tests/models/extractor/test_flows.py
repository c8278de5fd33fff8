"""The sentences of flows are read in any dress, and prose that only looks like them is left alone."""

import pytest

from agent.runs.planning import plan
from models.step import FLOW_KINDS, words

LINES = [
    "Clear the data of Basket",
    "Launch Basket",
    'Type "${EMAIL}" in Email',
    "Hide the keyboard",
    'Tap Add until "Count 4" is shown',
    "Save the value of Order number as ORDER",
    'Make sure Note does not contain "a, b"',
    "Rotate to landscape",
]


@pytest.fixture
def read(shipped_models):
    def steps(text):
        planned = plan(shipped_models[0], text).steps
        spans = [(one, (one.target, one.argument, *one.repeats)) for one in planned]
        return [(one.kind, one.when, one.expect, *(words(span).lower() for span in own)) for one, own in spans]

    return steps


@pytest.mark.parametrize(
    "text",
    [
        ". ".join(LINES) + ".",
        "\ufeff# A flow\r\n\r\n" + "".join(f"{place}. {line}\r\n" for place, line in enumerate(LINES, 1)),
        "\n".join(f"- {line}." for line in LINES).upper(),
        "\n".join(f"{line}." for line in LINES).lower(),
        "<ol>" + "".join(f"<li>{line}</li>" for line in LINES) + "</ol>",
        "Scenario: A flow\n" + "".join(f"  When I {line[0].lower()}{line[1:]}\n" for line in LINES),
    ],
)
def test_a_flow_is_read_alike_in_any_dress(read, text):
    clean = read("\n".join(f"{line}." for line in LINES))
    kinds = ["clear_data", "open", "type", "hide_keyboard", "tap", "save", "check", "rotate"]
    assert [step[0] for step in clean] == kinds
    assert read(text) == clean


@pytest.mark.parametrize(
    "text",
    [
        "Open Clock. Stop Timer.",
        "Open Settings. Tap Apps. Force stop the app.",
        "Open Settings. Clear the Automatic time zone check box.",
        "Open Files. Clear cache.",
        "Open Files. Tap Storage and then Clear app data.",
        "Open Files. Save the file as PDF.",
        "Open Basket. Do not clear the data of Basket.",
        'Open Notes. Type "Clear the data of Basket" in Title.',
        "Open Settings. Drag Brightness to the right.",
        "Press Home. Drag an app and drop it on top of another app.",
        "Open Maps. Grant the app permission to access the camera.",
        "Open Notes. Take a screenshot.",
    ],
)
def test_what_only_looks_like_one_is_not_taken_for_one(read, text):
    assert not [step for step in read(text) if step[0] in FLOW_KINDS]


def test_a_condition_or_an_option_holds_for_a_flows_sentence(read):
    steps = read('If "Help" is shown, hide the keyboard. Optional: rotate to portrait. Run login.txt.')
    assert [step[:2] for step in steps] == [("hide_keyboard", "if_true"), ("rotate", "if_wanted"), ("run", "always")]


def test_a_long_flow_of_like_lines_is_read_line_by_line(read):
    lines = "Type ${A} in Note. Make sure Note equals ${B}. Save the value of Note as C. Clear the Note field.\n"
    assert read(lines * 10) == read(lines) * 10

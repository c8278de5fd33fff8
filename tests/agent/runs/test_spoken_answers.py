"""Answers as a speech recogniser writes them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.runs.hearing import STOP, hear
from agent.runs.questions import Answer, Asking
from emulator.virtual.pages import Button, Field, Page, Row, Set, Switch
from tests.conftest import SUCCEEDED, ending, step

YES = ["yes please", "Yes, please.", "YEAH!", "Okay.", "Um, yes.", "Sure, go ahead", "yes yes", "OK, do it. Thanks!"]
UNCLEAR = [
    *("yes, no, wait", "not sure", "yes but not that one", "I guess", "Yes?", "yeah no", "maybe", "hmm", "please", ""),
    *("don't stop", "No, go ahead.", "I don't know", "What?", "the other one", "not the second one", "...", "yes stop"),
    *("the first or the second", "the ninth one", "Say that again", "a second", "One second.", "the one"),
]
APPS = ("Maps", "Weather", "Wi-Fi")


def heard(text, kind="choose", options=APPS, in_view=()):
    asking = Asking(kind, "unclear", "?", options if kind != "approve" else ())
    return hear(asking, text, asking.question(0, 1).options, in_view)


@pytest.mark.parametrize(
    ("reply", "texts"),
    [
        ("yes", YES),
        ("no", ["no thanks", "No, thank you.", "Nope!", "Please don’t.", "No, don't do that", "of course not"]),
        ("skip", ["Skip it.", "no, skip this step", "Okay, skip."]),
        ("stop", ["stop", "STOP!", "No, stop.", "Okay, stop please", "Cancel that.", "never mind"]),
        (None, [*UNCLEAR, "the first one", "done", "1"]),
    ],
)
def test_replies_to_an_approval(reply, texts):
    assert {text: heard(text, "approve") for text in texts} == dict.fromkeys(texts, reply and Answer(reply))


@given(st.lists(st.sampled_from(YES), max_size=3), st.sampled_from(["no", "not", "wait", "but", "don't"]), st.data())
def test_one_word_against_it_spoils_any_yes(said, against, data):
    words = " ".join(said).split()
    words.insert(data.draw(st.integers(0, len(words))), against)
    assert heard(" ".join(words), "approve") != Answer("yes")


@pytest.mark.parametrize("kind", ["choose", "manual"])
def test_nothing_unclear_names_a_label(kind):
    assert [text for text in (*UNCLEAR, *YES) if heard(text, kind)] == []


@pytest.mark.parametrize(
    ("text", "options", "meant"),
    [
        *((text, APPS, "Weather") for text in ("The second one.", "second", "Number two", "2", "the 2nd one please")),
        *((text, APPS, "Wi-Fi") for text in ("the last one", "wifi", "Wi Fi, please.", "I'll take the third option")),
        ("Calculator", APPS, "Calculator"),
        ("Second.", ("Second", "Minute"), "Second"),
        ("the second one", ("The second one", "Other"), "The second one"),
        ("One.", ("3", "2", "1"), "1"),
        ("Stop.", ("Cancel", "Stop"), "Stop"),
        ("no thanks", ("No, thanks", "Rate"), "No, thanks"),
        ("Yes, please.", ("Sound", "yes"), "yes"),
        ("the last one", ("Sound", "yes"), "Sound"),
        ("Yes?", ("Sound", "yes"), None),
        ("the second one", ("Sound", "yes"), None),
        ("the first one", ("Last name", "First name"), None),
        ("two", ("2 minutes", "5 minutes"), "two"),
        ("15", ("1.5", "Other"), "15"),
    ],
)
def test_choices(text, options, meant):
    assert heard(text, options=options) == (meant and Answer(value=meant))


def test_a_label_in_view_is_no_yes():
    doubt = {"options": ("Sound", "yes"), "in_view": ("OK", "Stop")}
    assert [heard(text, **doubt) for text in ("ok", "Stop", "stop")] == [Answer(value="OK"), Answer(value="Stop"), STOP]


def test_an_unclear_answer_is_asked_again_and_a_clear_one_taken(tapwise):
    t = tapwise(Page("Account", [Button("Delete account", tap=Set("deleted", True))]))
    run = t.do([step("tap", "Delete account")])
    reply = t.http.post(f"/runs/{run['id']}/answer", json={"question": run["question"]["id"], "answer": "I guess"})
    assert (reply.json()["code"], run["question"]["message"] in reply.json()["detail"]) == ("bad_answer", True)
    assert t.taps == []
    assert (ending(t.answer(run, "Yes, please.")), t.taps) == (SUCCEEDED, ["Delete account"])


def test_a_spoken_yes_approves_nothing_in_advance(tapwise):
    t = tapwise(Page("Account", [Button("Delete account")]))
    assert ending(t.do([step("tap", "Delete account")], inputs={"0": "yes please"})) == ("waiting", "risky")


def test_stop_ends_a_run_that_no_would_not(tapwise):
    t = tapwise(Page("Options", [Switch("Roaming"), Switch("Sync")]))
    steps = [step("on", "Roaming", condition="If you are abroad"), step("on", "Sync")]
    assert (ending(t.answer(t.do(steps), "Stop.")), t.taps) == (("cancelled", "cancelled"), [])
    assert (ending(t.answer(t.do(steps), "No, thanks.")), t.taps) == (SUCCEEDED, ["Sync"])


def test_a_place_chooses_and_a_text_stays_text(tapwise):
    t = tapwise(Page("Apps", [Row("Maps"), Row("Weather", tap=Page("Weather", [Field("Title")]))]))
    misheard = t.answer(t.do("Tap the app you want. Enter a title."), "Banana.")
    run = t.answer(misheard, "The second one.")
    assert (ending(t.answer(run, "No thanks.")), t.phone.state["Title"]) == (SUCCEEDED, "No thanks.")

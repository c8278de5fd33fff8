"""Steps that the text may not ask for."""

import pytest

from emulator.virtual.pages import Back, Page, Row, Switch, dialog
from tests.conftest import SUCCEEDED, ending, step

ASKS = ("waiting", "unsure")
PAGE = Page("Options", [Switch("Sync"), Switch("Roaming"), *(Row(f"Topic {n}") for n in range(20)), Switch("Backup")])


@pytest.mark.parametrize(("answer", "taps"), [("yes", ["Sync", "Backup"]), ("no", []), ("skip", [])])
def test_one_question_for_a_clause(tapwise, read_as, answer, taps):
    t = tapwise(PAGE)
    text = "You can enable **Sync** and Backup. Maybe enable Roaming too."
    run = t.do(read_as(text, *(step("on", name, unsure=True) for name in ("Sync", "Backup", "Roaming"))))
    assert (ending(run), run["question"]["kind"], t.taps) == (ASKS, "approve", [])
    assert '"You can enable Sync and Backup"' in run["question"]["message"]
    run = t.answer(run, answer)
    assert (ending(run), run["question"]["step"], t.taps) == (ASKS, 2, taps)
    assert ending(t.answer(run, "no")) == SUCCEEDED


@pytest.mark.parametrize("when", ["always", "if_wanted"])
@pytest.mark.parametrize(
    ("inputs", "outcome", "taps"),
    [({}, ASKS, []), ({"Sync": "yes"}, SUCCEEDED, ["Sync"]), ({"0": "no"}, SUCCEEDED, [])],
)
def test_an_input_answers_it(tapwise, when, inputs, outcome, taps):
    t = tapwise(PAGE)
    assert (ending(t.do([step("on", "Sync", unsure=True, when=when)], inputs=inputs)), t.taps) == (outcome, taps)


@pytest.mark.parametrize(
    ("doubted", "sure", "outcome"),
    [("Zebra", "Sync", SUCCEEDED), ("Zebra", "Backup", SUCCEEDED), ("Backup", "Sync", ASKS), ("Zebra", "Yak", ASKS)],
)
def test_it_is_passed_over_if_the_page_is_that_of_the_next_sure_step(tapwise, doubted, sure, outcome):
    run = tapwise(PAGE).do([step("tap", doubted, unsure=True), step("on", sure)])
    assert (ending(run), run["steps"][0].get("reason_code")) == (outcome, "unsure" if outcome == SUCCEEDED else None)


@pytest.mark.parametrize(
    ("planned", "outcome", "status"),
    [
        (step("manual", verb="Restart"), ("waiting", "manual_step"), "running"),
        (step("find", "Backup"), SUCCEEDED, "done"),
        (step("find", "Zebra"), SUCCEEDED, "skipped"),
        (step("wait", "Zebra", "2 seconds"), SUCCEEDED, "skipped"),
        (step("swipe", None, "down", verb="Scroll"), SUCCEEDED, "done"),
        (step("swipe", "Sync", "left", verb="Swipe"), ASKS, "running"),
        (step("check", "Sync", expect="off"), SUCCEEDED, "done"),
        (step("check", "Sync", expect="on"), ("waiting", "manual_step"), "running"),
    ],
)
def test_steps_that_touch_nothing(tapwise, planned, outcome, status):
    run = tapwise(PAGE).do([planned | {"unsure": True}])
    assert (ending(run), run["steps"][0]["status"]) == (outcome, status)


def test_a_fallback_is_no_sign_that_its_step_is_needless(tapwise):
    fallback = step("on", "Sync", when="if_shown", unless={"text": "Zebra"})
    assert ending(tapwise(PAGE).do([step("tap", "Zebra", unsure=True), fallback])) == ASKS


@pytest.mark.parametrize(
    ("text", "outcome"),
    [("When asked how to save it, choose Favorite.", SUCCEEDED), ("When asked, you could choose Favorite.", ASKS)],
)
def test_an_answer_to_the_dialog_that_the_text_foretells(tapwise, read_as, text, outcome):
    t = tapwise(PAGE)
    t.phone.pop_up(dialog("Save as", [Row("Home"), Row("Favorite", tap=Back())]))
    assert ending(t.do(read_as(text, step("tap", "Favorite", verb="choose", unsure=True)))) == outcome

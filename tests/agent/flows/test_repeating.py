import pytest

from emulator.virtual.pages import Button, Page, Set, Switch
from tests.conftest import SUCCEEDED, ending


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ('Repeat 3 times: Tap Add. Make sure "Count 3" is shown.', 3),
        ("Repeat three times: tap Add, then tap Add. Tap Add.", 7),
        ("1. Repeat twice:\r\n   1. Tap Add.\r\n   2. Tap Add.\r\n2. Tap Add.", 5),
        ("Repeat 2 times:\n  Tap Add.\n  Repeat 3 times:\n    Tap Add.\nTap Add.", 9),
        ("Do the following 2 times:\n\n- Tap Add\n- Tap Add\n\nTap Add.", 5),
        ("Repeat 3 times\n  Tap Add.", 3),
        ("Repeat 3 times\n- Tap Add\n- Tap Add", 6),
        ("Three times, tap Add.", 3),
        ("Loop 3 times: tap Add.", 3),
        ("Double tap Add twice.", 4),
        ("Tap Add at most 5 times until Count is 2.", 2),
        ("Repeat 0 times: tap Add. Tap Add.", 1),
        ("Tap Add until “Count 4” is shown.", 4),
        ('TAP ADD UNTIL "COUNT 4" IS SHOWN.', 4),
        ('Tap Add until "Count 0" is shown.', 0),
        ("Keep tapping Add until Count equals 2, then tap Add.", 3),
        ('Tap Add until "Count 0" disappears.', 1),
        ('Keep tapping Add while "Count 0" is shown.', 1),
        ('Tap Add until id:count equals "Count 3", at most 3 times.', 3),
        ('Repeat until "Count 4" is shown:\n- Tap Add\n- Tap Add', 4),
        ('Repeat 3 times: if "Count 0" is shown, tap Add.', 1),
        ('If "Count 0" is shown, repeat 3 times: tap Add.', 3),
        ('If "Count 9" is shown, tap Add until "Count 2" is shown.', 0),
    ],
)
def test_steps_are_repeated(basket, text, count):
    assert (ending(basket.do(text)), basket.phone.state["basket count"]) == (SUCCEEDED, count)


@pytest.mark.parametrize(("bound", "count"), [("", 20), (", at most 3 times", 3), (" (up to five times)", 5)])
def test_an_until_has_a_bound(basket, bound, count):
    run = basket.do(f'Tap Add until "Count 99" is shown{bound}.')
    assert (ending(run), basket.phone.state["basket count"]) == (("failed", "repeat_expired"), count)
    assert run["steps"][0]["status"] == "failed"


@pytest.mark.parametrize(
    "text",
    [
        "Tap Add until you are happy.",
        "For each item, tap Add.",
        "Tap Add and go back, 3 times.",
        "Type a in Note 3 times.",
        "Tap Photo. Go back. Repeat the last step 3 times.",
    ],
)
def test_a_repetition_that_is_not_understood_is_the_persons(basket, text):
    assert (ending(basket.do(text)), basket.phone.state["basket count"]) == (("waiting", "manual_step"), 0)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Open Basket.\nRepeat 3 times:\nTap Add.\nTap Photo.", "unreadable_text"),
        ("Open Basket.\nRepeat 3 times: Tap Add. Tap Photo.", "unreadable_text"),
        ("Open Basket. Repeat 3 times:", "unreadable_text"),
        ("Repeat 1001 times: tap Add.", "bad_step"),
        ("Repeat 100 times: repeat 100 times: tap Add.", "too_many_steps"),
    ],
)
def test_an_unclear_or_huge_repetition_is_refused(tapwise, text, code):
    app = tapwise()
    reply = app.http.post("/execute", json={"instruction": text})
    assert (reply.json()["code"], app.phone.record.inputs) == (code, [])


def test_each_round_of_a_risky_step_needs_its_own_yes(tapwise):
    pay = Button("Pay now", tap=lambda state: Set("paid", state.get("paid", 0) + 1))
    app = tapwise(Page("Shop", [pay, Switch("Sync")]))
    run = app.do("Repeat 3 times: tap Pay now.", inputs={"0": "yes"})
    assert (ending(run), app.phone.state["paid"]) == (("waiting", "risky"), 1)
    assert (ending(app.answer(run, "yes")), app.phone.state["paid"]) == (("waiting", "risky"), 2)


def test_only_the_first_tap_on_a_counter_is_waited_for_in_full(basket):
    first, *later = (action["seconds"] for action in basket.do("Repeat 4 times: tap Add.")["actions"])
    assert (basket.phone.state["basket count"], first > 2, max(later) < 0.5) == (4, True, True)

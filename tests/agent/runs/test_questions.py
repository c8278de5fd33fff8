"""Steps that need the person, and answers given in advance."""

import pytest

from agent.runs.inputs import bind
from emulator.virtual.pages import Back, Button, Field, Header, Page, Row, Set, Switch, dialog
from models.step import Span, Step
from tests.conftest import SUCCEEDED, ending, step

APPS = Page("Apps", [Row("Maps", tap=Page("Maps")), Row("Weather", tap=Page("Weather"))])
OPTIONS = Page("Options", [Switch("Sync"), Switch("Roaming"), Switch("Dark theme")])
ERASE = "Open Settings. Tap System > Reset options > Erase all data (factory reset)."


def test_a_risky_step_waits_before_its_touch(tapwise):
    t = tapwise()
    run = t.do(ERASE)
    assert ending(run) == ("waiting", "risky")
    assert (run["question"]["kind"], run["question"]["step"]) == ("approve", 3)
    assert "Erase all data (factory reset)" in run["question"]["message"]
    assert t.taps == ["System", "Reset options"]
    assert ending(t.answer(run, "Yes")) == SUCCEEDED
    assert t.taps[2:] == ["Erase all data (factory reset)"]


def test_no_ends_the_run_with_nothing_touched(tapwise):
    t = tapwise()
    assert ending(t.answer(t.do(ERASE), "no")) == ("cancelled", "declined")
    assert t.taps == ["System", "Reset options"]


def test_a_repeated_yes_cannot_approve_the_next_question(tapwise):
    t = tapwise()
    first = t.do(f"{ERASE} Tap Erase all data.")
    second = t.answer(first, "yes")
    assert ending(second) == ("waiting", "risky")
    again = t.http.post(f"/runs/{first['id']}/answer", json={"question": first["question"]["id"], "answer": "yes"})
    vague = t.http.post(f"/runs/{first['id']}/answer", json={"question": second["question"]["id"], "answer": "hmm"})
    assert (again.status_code, vague.status_code) == (409, 422)
    assert t.http.get(f"/runs/{first['id']}").json()["question"] == second["question"]


def test_an_approval_holds_only_for_the_object_that_was_named(tapwise):
    t = tapwise(Page("{who}", [Button("Delete", tap=Set("deleted", True))]))
    t.phone.state["who"] = "Ada"
    run = t.do("Tap Delete.")
    t.phone.state["who"] = "Grace"
    assert ending(t.answer(run, "yes")) == ("waiting", "risky")
    assert t.taps == []


def test_ok_needs_approval_when_its_dialog_erases_something(tapwise):
    erases = dialog("Are you sure?", "All photos will be erased.", Button("Cancel"), Button("OK"))
    greets = dialog("Welcome", "Have a look around.", Button("OK"))
    t = tapwise(Page("Start", [Row("Tour", tap=greets), Row("Photos", tap=erases)]))
    run = t.do("Tap Tour. Tap OK. Tap Photos. Tap OK.")
    assert (ending(run), run["question"]["step"]) == (("waiting", "risky"), 3)
    assert "All photos will be erased" in run["question"]["message"]


@pytest.mark.parametrize(
    ("text", "name", "asks"),
    [
        ("Tap Accessibility > TalkBack. Turn off Use TalkBack.", "virtual", True),
        ("Tap System > Developer options. Turn off USB debugging.", "virtual", True),
        ("Tap Network & internet. Turn on Airplane mode.", "192.0.2.7:5555", True),
        ("Tap Network & internet. Turn on Airplane mode.", "virtual", False),
    ],
)
def test_switching_off_the_screen_reader_or_the_link_needs_approval(tapwise, text, name, asks):
    t = tapwise(names=[name])
    assert ending(t.do(f"Open Settings. {text}")) == (("waiting", "risky") if asks else SUCCEEDED)


def test_confirm_all_and_none(tapwise):
    t = tapwise()
    assert ending(t.do(ERASE, confirm="none")) == SUCCEEDED
    run, asked = t.do("Open Settings. Tap About phone.", confirm="all"), 0
    while run["status"] == "waiting":
        run, asked = t.answer(run, "yes"), asked + 1
    assert (ending(run), asked) == (SUCCEEDED, 2)


def test_a_choice_is_offered_from_the_screen(tapwise):
    t = tapwise(APPS)
    run = t.do("Tap the app you want.")
    assert (run["question"]["kind"], run["question"]["options"]) == ("choose", ["Maps", "Weather"])
    assert not t.phone.automated, "the screen reader must be back for the question"
    assert ending(t.answer(run, "weather")) == SUCCEEDED
    assert t.phone.page == "Weather"


def test_equal_targets_are_told_apart(tapwise):
    rows = [Row("Reminder", "Monday", tap=Page("One")), Row("Reminder", "Friday", tap=Page("Two"))]
    t = tapwise(Page("List", rows))
    run = t.do("Tap Reminder.")
    assert run["question"]["options"] == ["Reminder (Monday)", "Reminder (Friday)"]
    assert t.taps == []
    assert ending(t.answer(run, "Reminder (Friday)")) == SUCCEEDED
    assert t.phone.page == "Two"


def test_text_is_asked_for(tapwise):
    t = tapwise(Page("Form", [Field("Name")]))
    run = t.do("Enter your name.")
    assert (run["question"]["kind"], run["question"]["secret"]) == ("text", False)
    assert ending(t.answer(run, "Ada")) == SUCCEEDED
    assert t.phone.state["Name"] == "Ada"


@pytest.mark.parametrize(("text", "literal"), [("Done", False), ("No", False), ("SKIP", False), ("done", True)])
def test_a_text_that_looks_like_a_reply_is_typed(tapwise, text, literal):
    t = tapwise(Page("Note", [Field("Title")]))
    assert ending(t.answer(t.do("Enter a title."), text, literal=literal)) == SUCCEEDED
    assert t.phone.state["Title"] == text


def test_a_literal_answer_names_a_label_and_approves_nothing(tapwise):
    t = tapwise(Page("Poll", [Row("Maybe"), Button("Delete account")]))
    run = t.do('Tap "Delete account".')
    answer = {"question": run["question"]["id"], "answer": "yes", "literal": True}
    assert t.http.post(f"/runs/{run['id']}/answer", json=answer).json()["code"] == "bad_answer"
    assert ending(t.answer(run, "no")) == ("cancelled", "declined")
    again = t.answer(t.do("Tap the one that you want."), "no", literal=True)
    assert again["question"]["message"].startswith('I can\'t find "no". ')
    assert t.taps == []


def test_a_manual_step_is_handed_over_and_the_screen_read_again(tapwise):
    t = tapwise(OPTIONS)
    run = t.do("Plug in the USB cable. Turn on Sync.")
    assert (run["question"]["kind"], "Plug in the USB cable" in run["question"]["message"]) == ("manual", True)
    t.phone.state["Sync"] = True
    assert ending(t.answer(run, "done")) == SUCCEEDED
    assert t.taps == []


@pytest.mark.parametrize("key", ["0", "your app", "App"])
def test_inputs_answer_in_advance_and_unused_ones_are_reported(tapwise, key):
    t = tapwise(APPS)
    run = t.do("Tap the app you want.", inputs={key: "Maps", "colour": "red"})
    assert (ending(run), t.phone.page, run["unused_inputs"]) == (SUCCEEDED, "Maps", ["colour"])


def test_an_approval_can_be_given_in_advance(tapwise):
    assert ending(tapwise().do(ERASE, inputs={"3": "yes"})) == SUCCEEDED


def test_a_key_that_fits_two_values_answers_neither():
    steps = [Step("type", needs_input=True, argument=Span(name)) for name in ("old password", "new password")]
    assert bind(["password"], steps) == {}
    assert bind(["new password", "0"], steps) == {0: "0", 1: "new password"}


def test_an_unanswered_question_frees_the_device(tapwise):
    t = tapwise(APPS, question_timeout=0.05)
    waiting = t.do("Tap the app you want.", wait=False)
    assert ending(t.do("Tap Maps.")) == SUCCEEDED
    assert ending(t.http.get(f"/runs/{waiting['id']}").json()) == ("failed", "question_expired")


@pytest.mark.parametrize(
    ("inputs", "wanted"), [({}, False), ({"1": "yes"}, True), ({"Roaming": "yes"}, True), ({"1": "no"}, False)]
)
def test_an_optional_step_is_skipped_unless_asked_for(tapwise, inputs, wanted):
    t = tapwise(OPTIONS)
    run = t.do("Turn on Sync. Optional: Turn on Roaming.", inputs=inputs)
    assert (ending(run), t.phone.state["Roaming"]) == (SUCCEEDED, wanted)
    assert bool(run["steps"][1]["reason"]) != wanted


def test_a_step_for_a_prompt_is_skipped_when_there_is_none(tapwise):
    t = tapwise(OPTIONS)
    run = t.do("Turn on Sync. If prompted, tap Continue. Turn on Roaming.")
    assert ending(run) == SUCCEEDED
    assert [one["status"] for one in run["steps"]] == ["done", "skipped", "done"]


LISTS = [
    "Do one of the following:\n- To roam, turn on Roaming.\n- To dim it, turn on Dark theme.\nTurn on Sync.",
    "Turn on Sync. Do one of the following: To roam, turn on Roaming. To dim it, turn on Dark theme.",
]


@pytest.mark.parametrize("text", LISTS)
def test_alternatives_are_one_question(tapwise, text):
    t = tapwise(OPTIONS)
    run = t.do(t.http.post("/plan", json={"instruction": text}).json()["steps"])
    assert run["question"]["options"] == ["To roam", "To dim it"]
    assert ending(t.answer(run, "to dim it")) == SUCCEEDED
    assert sorted(t.taps) == ["Dark theme", "Sync"]


def test_a_run_that_took_no_alternative_has_not_succeeded(tapwise):
    t = tapwise(OPTIONS)
    assert ending(t.answer(t.do(LISTS[0]), "skip")) == ("failed", "no_alternative")
    assert ending(t.do(LISTS[0], inputs={"Roaming": "yes"})) == SUCCEEDED
    assert t.taps == ["Roaming", "Sync"]


def test_a_run_of_nothing_but_optional_steps_has_not_succeeded(tapwise):
    assert ending(tapwise(OPTIONS).do([step("on", "Sync", when="if_wanted")])) == ("failed", "nothing_done")


@pytest.mark.parametrize(
    ("rows", "taps"),
    [
        ([Row("Battery", tap=Page("Battery", [Row("More")])), Row("More")], ["Battery"]),
        ([Header("Other"), Row("More", tap=Page("Rest", [Row("Battery", tap=Back())]))], ["More", "Battery"]),
    ],
)
def test_a_fallback_is_taken_only_when_the_target_is_missing(tapwise, rows, taps):
    t = tapwise(Page("Start", rows))
    assert ending(t.do("Tap Battery. If you don't see Battery, tap More.")) == SUCCEEDED
    assert t.taps == taps


@pytest.mark.parametrize(("shown", "taps"), [(True, ["Battery"]), (False, ["More", "Battery"])])
def test_a_fallback_that_the_plan_puts_first(tapwise, shown, taps):
    t = tapwise(
        Page(
            "Start", [Row("More", tap=Page("Rest", [Row("Battery", tap=Back())])), *[Row("Battery", tap=APPS)] * shown]
        )
    )
    more = {"kind": "tap", "when": "if_shown", "target": {"text": "More", "start": 38}, "unless": {"text": "it"}}
    assert ending(t.do([more, {"kind": "tap", "target": {"text": "Battery", "start": 4}}])) == SUCCEEDED
    assert t.taps == taps

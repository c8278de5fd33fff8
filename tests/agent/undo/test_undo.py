"""An undo puts back what it can, by harmless taps only, and names the rest."""

import pytest

from emulator.virtual.apps.preferences import choice, confirm, section
from emulator.virtual.pages import App, Back, Button, Check, Field, Header, Page, Radio, Row, Set, Switch, Text, dialog
from tests.conftest import SUCCEEDED, ending, step


def undo(t, run, **fields):
    reply = t.http.post(f"/runs/{run['id']}/undo", json=fields or None)
    assert reply.status_code == 200, reply.text
    return reply.json()


def done(t, how_to, **fields):
    run = t.do(how_to, **fields)
    assert ending(run) == SUCCEEDED, run["error"] or run["question"]
    return run


def taps(*labels):
    return [step("tap", label) for label in labels]


def app(*items):
    return [App("test.app", "Test", Page("Test", items))]


OPEN = step("open", "Test")


def test_switches_and_choices_are_put_back_latest_first_after_a_restart_and_only_once(tapwise):
    t = tapwise()
    run = done(
        t,
        "Open Settings. Tap Display. Turn on Dark theme. Tap Font size. Tap Large. Go back. "
        "Tap Battery. Turn on Battery Saver.",
    )
    t.service.close()
    t, left = tapwise(), t.phone.state
    t.phone.state.update(left)
    undone = undo(t, run)
    assert (ending(undone), undone["undoes"], "not_undone" in undone) == (SUCCEEDED, run["id"], False)
    assert [t.phone.state[key] for key in ("Dark theme", "Font size", "Battery Saver")] == [False, "Default", False]
    assert [one["label"] for one in undone["actions"] if one["op"] == "CLICK" and not one["aside"]] == [
        "Use Battery Saver",
        "Default",
        "Dark theme",
    ]
    made = len(t.phone.record.inputs)
    assert (undo(t, run)["id"], len(t.phone.record.inputs)) == (undone["id"], made)


def test_what_is_back_already_is_left_alone(tapwise):
    t = tapwise(Page("Options", [Switch("Sync"), Switch("Roaming"), choice("Size", ["Small", "Big", "Huge"], "Small")]))
    flips = [step("on", "Sync"), step("on", "Roaming"), step("off", "Roaming")]
    run = done(t, [*flips, *taps("Size", "Big", "Size", "Huge")])
    t.phone.state.update({"Sync": False, "Size": "Small"})
    before = list(t.taps)
    undone = undo(t, run)
    assert (ending(undone), [one["reason_code"] for one in undone["steps"]]) == (SUCCEEDED, ["already_set"] * 2)
    assert t.taps == before


def test_it_names_what_it_cannot_put_back(tapwise):
    wipe = Button("Delete history", tap=confirm("Delete history?", "", "OK", Set("deleted", True)))
    t = tapwise(Page("Options", [Switch("Sync"), Field("Name"), Radio("Fast", key="speed"), wipe]))
    steps = [step("on", "Sync"), step("type", "Name", "Ada"), *taps("Fast", "Delete history", "OK")]
    undone = undo(t, done(t, steps, confirm="none"))
    assert (ending(undone), t.phone.state["Sync"], t.phone.state["Name"]) == (SUCCEEDED, False, "Ada")
    assert [one["label"] for one in undone["not_undone"]] == ["Name", "Fast", "Delete history"]
    assert t.service.events(undone["id"], 0)[-1].message.startswith('Done. I can\'t undo the text typed in "Name"; ')


def test_nothing_to_undo_and_a_live_run_are_refused(tapwise):
    t = tapwise(Page("Form", [Field("Password", password=True), Button("Delete account")]))
    typed = t.http.post(f"/runs/{done(t, [step('type', 'Password', 'Tr0ub4dor')])['id']}/undo")
    assert (typed.status_code, typed.json()["code"]) == (409, "nothing_to_undo")
    assert '"Password"' in typed.json()["detail"]
    assert t.http.post(f"/runs/{t.do(taps('Delete account'))['id']}/undo").json()["code"] == "run_active"
    assert t.http.post("/runs/none/undo").status_code == 404


@pytest.mark.parametrize("gate", [Row("Buy premium"), Row("Add alarm"), Row("Enable beta"), Button("Next")])
def test_a_tap_that_did_something_is_not_made_again_to_get_back(tapwise, gate):
    inner = Page("Extras", [Switch("Vibrate")])
    t = tapwise(app(Switch("Sync"), type(gate)(gate.label, tap=inner)))
    run = done(t, [OPEN, step("on", "Sync"), step("tap", gate.label), step("on", "Vibrate")], confirm="none")
    t.phone.press("back")
    undone = undo(t, run, confirm="none")
    assert (ending(undone), '"Vibrate"' in undone["error"]["message"]) == (("failed", "not_undone"), True)
    assert (t.taps.count(gate.label), t.phone.state["Vibrate"], t.phone.state["Sync"]) == (1, True, False)


def test_a_namesake_on_a_twin_page_is_left_alone(tapwise):
    t = tapwise(app(*(section(name, "", section("Looks", "", Switch("Badge", key=name))) for name in ("Maps", "Mail"))))
    done(t, [OPEN, *taps("Maps", "Looks")])
    first = done(t, [step("on", "Badge")])
    done(t, [OPEN, *taps("Mail", "Looks"), step("on", "Badge")])
    assert (ending(undo(t, first)), t.phone.state["Maps"], t.phone.state["Mail"]) == (SUCCEEDED, False, True)


def test_a_namesake_under_another_heading_is_left_alone(tapwise):
    rows = [Header("SIM 1"), Switch("Roaming", key="1", on=True), *(Row(f"Plan {n}") for n in range(14))]
    t = tapwise(app(*rows, Header("SIM 2"), Switch("Roaming", key="2")))
    run = done(t, [OPEN, step("on", "Roaming", context="under SIM 2")])
    assert (ending(undo(t, run)), t.phone.state["1"], t.phone.state["2"]) == (SUCCEEDED, True, False)


def test_a_dialog_that_needs_its_ok(tapwise):
    def days(state):
        keep = Button("OK", tap=lambda state: Set("Monday", state["draft"]))
        return [Set("draft", state.get("Monday", False)), dialog("Repeat", [Check("Monday", key="draft")], keep)]

    t = tapwise(app(Row("Repeat", tap=days)))
    run = done(t, [OPEN, step("tap", "Repeat"), step("on", "Monday"), step("tap", "OK")])
    assert (ending(undo(t, run)), t.phone.state["Monday"], t.phone.page) == (SUCCEEDED, False, "Test")


def test_a_choice_that_does_not_take_fails_and_may_be_tried_again(tapwise):
    def take(value):
        return lambda state: [Set("Size", state["Size"] if state.get("stuck") else value), Back()]

    sizes = Page("Size", [Row(size, tap=take(size)) for size in ("Small", "Big")], kind="dialog")
    t = tapwise(app(Row("Size", "{Size}", tap=sizes)))
    t.phone.state["Size"] = "Small"
    run = done(t, [OPEN, *taps("Size", "Big")])
    t.phone.state["stuck"] = True
    assert ending(undo(t, run)) == ("failed", "value_not_set")
    t.phone.state["stuck"] = False
    assert (ending(undo(t, run)), t.phone.state["Size"]) == (SUCCEEDED, "Small")


def test_the_guard_holds_for_an_undo(tapwise):
    t = tapwise(Page("Developer options", [Switch("USB debugging")]))
    undone = undo(t, done(t, [step("on", "USB debugging")], confirm="none"))
    assert (ending(undone), t.phone.state["USB debugging"]) == (("waiting", "risky"), True)
    assert (ending(t.answer(undone, "yes")), t.phone.state["USB debugging"]) == (SUCCEEDED, False)


def test_the_way_may_lead_through_a_search(tapwise):
    t = tapwise()
    undone = undo(t, done(t, [step("on", "Remove animations"), step("key", "Home")], confirm="none"), confirm="none")
    assert (ending(undone), t.phone.state["Remove animations"], "not_undone" in undone) == (SUCCEEDED, False, False)


def test_a_page_that_the_person_went_to_may_be_a_twin(tapwise):
    t = tapwise(Page("Looks", [Text("{app}"), Switch("Badge")]))
    t.phone.state["app"] = "Maps"
    run = done(t, [step("on", "Badge")])
    t.phone.state["app"] = "Mail"
    assert (ending(t.answer(undo(t, run), "no")), t.phone.state["Badge"]) == (("failed", "not_undone"), True)


def test_pages_that_share_one_title(tapwise):
    inner = Page("Test", [Row("Quality"), Row("Format"), Switch("Sync", key="inner")])
    t = tapwise(app(Row("Photos", tap=inner), Row("Help"), Switch("Sync", key="outer")))
    run = done(t, [OPEN, step("on", "Sync"), step("tap", "Photos"), step("on", "Sync")])
    assert (ending(undo(t, run)), t.phone.state["inner"], t.phone.state["outer"]) == (SUCCEEDED, False, False)


def making(*then):
    return [lambda state: Set("made", state.get("made", 0) + 1), *then]


@pytest.mark.parametrize(
    ("row", "title"), [("Large pizza", "Cart"), ("Duplicate list", "List"), ("Reminder", "New reminder")]
)
def test_a_row_that_may_have_made_something_is_not_tapped_again(tapwise, row, title):
    t = tapwise(app(Row(row, tap=making(Page(title, [Switch("Shared")])))))
    undone = undo(t, done(t, f"Open Test. Tap {row}. Turn on Shared. Go back."))
    assert (ending(undone), t.phone.state["made"]) == (("failed", "not_undone"), 1)
    assert [one["label"] for one in undone["not_undone"]] == [row]


def test_a_form_that_was_filled_in_is_not_saved_again(tapwise):
    t = tapwise(app(section("Expense", "", Field("Amount"), Check("Billable"), Button("Save", tap=making(Back())))))
    run = done(t, [OPEN, *taps("Expense"), step("type", "Amount", "12"), step("on", "Billable"), *taps("Save")])
    refusal = t.http.post(f"/runs/{run['id']}/undo").json()
    assert (refusal["code"], t.phone.state["made"]) == ("nothing_to_undo", 1)
    assert 'the choice of "Billable"' in refusal["detail"]


def test_a_choice_that_was_handed_in_is_not_handed_in_again(tapwise):
    t = tapwise(app(section("Poll", "", Check("Tuesday"), Button("Confirm", tap=making(Back())))))
    run = done(t, [OPEN, *taps("Poll"), step("on", "Tuesday"), *taps("Confirm")])
    assert (t.http.post(f"/runs/{run['id']}/undo").json()["code"], t.phone.state["made"]) == ("nothing_to_undo", 1)

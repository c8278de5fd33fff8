"""Going on from where a run stopped, judged by what the phone got."""

import pytest

from agent.mending import starting
from emulator.virtual.pages import Back, Button, Field, Page, Row, Set, Switch, Text, When
from tests.conftest import SUCCEEDED, ending, step

MISSING = step("tap", "Quantum teleporter")
ROWS = Page("Options", [Row(name, tap=Set("last", name)) for name in ("Alpha", "Bravo", "Charlie", "Delta")])


def mend(t, run, way, **fields):
    return t.http.post(f"/runs/{run['id']}/mend", json={"way": way} | fields).json()


def ways(t, run):
    reply = t.http.get(f"/runs/{run['id']}/mend").json()
    return reply.get("ways") or reply["code"]


def codes(run):
    return [one.get("reason_code") or one["status"] for one in run["steps"]]


@pytest.mark.parametrize(
    ("asked", "code", "taps"),
    [
        ({"way": "skip"}, "skipped_by_person", ["Alpha", "Delta"]),
        ({"way": "done"}, "done_by_person", ["Alpha", "Delta"]),
        ({"way": "pick", "label": "Bravo"}, "done", ["Alpha", "Bravo", "Delta"]),
    ],
)
def test_a_run_goes_on_once_and_the_first_stays_failed(tapwise, asked, code, taps):
    t = tapwise(ROWS)
    first = t.do("Tap Alpha. Tap Quantum teleporter. Tap Delta.")
    assert ways(t, first) == ["retry", "pick", "skip", "done"]
    second = mend(t, first, **asked)
    assert (ending(second), codes(second), t.taps) == (SUCCEEDED, ["done_earlier", code, "done"], taps)
    assert second["mends"] == {"run": first["id"], "step": 1, "way": asked["way"]}
    assert t.http.get(f"/runs/{first['id']}").json() == first | {"mended_by": second["id"]}
    assert mend(t, first, **asked)["id"] == second["id"]
    assert mend(t, first, "retry")["code"] == "already_mended"
    t.http.delete(f"/runs/{second['id']}")
    assert mend(t, first, **asked)["code"] == "already_mended"
    assert t.taps == taps


def test_a_retry_finds_what_has_come_since(tapwise):
    t = tapwise(Page("Options", [Row("Alpha"), When("late", True, [Row("Quantum teleporter")])]))
    again = mend(t, t.do([step("tap", "Alpha"), MISSING]), "retry")
    assert ending(again) == ("failed", "not_found")
    assert mend(t, again, "skip")["code"] == "not_mendable"
    t.phone.state["late"] = True
    assert ending(mend(t, again, "retry")) == SUCCEEDED
    assert t.taps == ["Alpha", "Quantum teleporter"]


def test_an_action_whose_outcome_is_unknown_is_never_sent_again(tapwise):
    t = tapwise(ROWS)
    t.phone.fail_next("drop")
    first = t.do([step("tap", "Alpha"), step("tap", "Delta")])
    assert (ending(first), ways(t, first)) == (("failed", "outcome_unknown"), ["skip", "done"])
    assert mend(t, first, "retry")["code"] == mend(t, first, "pick", label="Bravo")["code"] == "not_mendable"
    assert ending(mend(t, first, "done")) == SUCCEEDED
    assert t.taps == ["Alpha", "Delta"]


def test_a_label_that_took_no_tap_gives_way_to_another_and_is_not_tapped_again(tapwise):
    t = tapwise(Page("Options", [Text("Alpha"), Row("Bravo")]))
    first = t.do([step("tap", "Alpha")])
    assert ways(t, first) == ["pick", "skip", "done"]
    second = mend(t, first, "pick", label="Quantum teleporter")
    assert mend(t, second, "pick", label="alpha")["code"] == "not_mendable"
    assert ending(mend(t, second, "pick", label="Bravo")) == SUCCEEDED


def test_never_ask_is_not_carried_on_and_the_guard_judges_a_picked_object(tapwise):
    t = tapwise(Page("Account", [Button("Delete account")]))
    run = mend(t, t.do([MISSING], confirm="none", inputs={"0": "yes"}), "pick", label="Delete account")
    assert (ending(run), run["confirm"], t.taps) == (("waiting", "risky"), "risky", [])
    assert ending(mend(t, t.answer(run, "no"), "retry")) == ("waiting", "risky")


def test_an_expectation_is_not_aimed_at_another_object(tapwise):
    t = tapwise(ROWS)
    assert "pick" not in ways(t, t.do([step("check", "Quantum teleporter", expect="shown")]))


def test_a_condition_that_held_is_not_judged_again(tapwise):
    t = tapwise(Page("Options", [Switch("Sync"), *ROWS.items]))
    under = {"condition": "If Sync is off"}
    steps = [step("on", "Sync", **under), step("tap", "Quantum teleporter", **under), step("tap", "Alpha", **under)]
    first = t.do([*steps, step("tap", "Bravo", condition="Otherwise"), step("tap", "Delta")])
    assert ending(first) == ("failed", "not_found"), first["question"]
    assert ending(mend(t, first, "skip")) == SUCCEEDED
    assert t.taps == ["Sync", "Alpha", "Delta"]


@pytest.mark.parametrize(
    ("first", "confirm", "way"),
    [("tap Delete all", "risky", "done"), ("tap Charlie", "all", "skip"), ("plug in the charger", "risky", "skip")],
)
def test_a_condition_held_if_its_step_came_to_a_question(tapwise, first, confirm, way):
    t = tapwise(Page("Options", [Switch("Sync"), Button("Delete all"), *ROWS.items]))
    run = t.do(f"If Sync is off, {first} and tap Alpha. Otherwise, tap Bravo.", confirm=confirm)
    t.http.post(f"/runs/{run['id']}/cancel")
    t.phone.state["Sync"] = True
    assert (ending(mend(t, run, way, confirm="risky")), t.taps) == (SUCCEEDED, ["Alpha"])


def test_a_step_that_was_done_by_hand_has_taken_its_branch(tapwise):
    t = tapwise(ROWS)
    run = t.do("If you are abroad, tap Charlie and tap Alpha. Otherwise, tap Bravo.")
    t.http.post(f"/runs/{run['id']}/cancel")
    assert (ending(mend(t, run, "done")), t.taps) == (SUCCEEDED, ["Alpha"])


def test_a_condition_that_was_still_open_is_asked_again(tapwise):
    t = tapwise(ROWS)
    first = t.do("If you are abroad, tap Alpha.")
    assert ending(mend(t, t.http.post(f"/runs/{first['id']}/cancel").json(), "retry")) == ("waiting", "condition")


def test_the_chosen_alternative_and_the_included_steps_hold(tapwise):
    t = tapwise(ROWS)
    one, two = ({"option": {"text": name}} for name in ("first way", "second way"))
    steps = [MISSING | one, step("tap", "Alpha", **one), step("tap", "Bravo", **two)]
    steps += [step("tap", name, when="if_wanted") for name in ("Charlie", "Delta")]
    second = mend(t, t.answer(t.do(steps, inputs={"3": "no", "4": "yes"}), "first way"), "skip")
    assert codes(second) == ["skipped_by_person", "done", "other_alternative", "optional", "done"]


def test_a_target_is_sought_again_after_its_fallback_failed(tapwise):
    t = tapwise(Page("Options", [Row("Extras", tap=Page("Extras", [Row("Battery")]))]))
    first = t.do([step("tap", "Battery"), MISSING | {"unless": {"text": "it"}}])
    assert codes(first) == ["not_found", "failed"]
    assert ending(mend(t, first, "pick", label="Extras")) == SUCCEEDED
    assert t.taps == ["Extras", "Battery"]


def test_a_fallback_goes_with_a_step_that_is_left_out(tapwise):
    t = tapwise(ROWS)
    steps = [step("tap", "Alpha"), step("tap", "Bravo", unless={"text": "it"}), step("tap", "Delta")]
    assert codes(t.do(steps, leave_out=[0])) == ["left_out", "fallback_not_needed", "done"]
    for indexes in ([3], [0, 2]):
        assert t.http.post("/execute", json={"steps": steps, "leave_out": indexes}).json()["code"] == "no_steps"


def test_a_secret_is_asked_for_again_and_its_dots_are_never_typed_or_sought(tapwise):
    t = tapwise(Page("Account", [Field("Password", password=True), Field("Name"), Row("•••")]))
    first = t.do('Tap Quantum teleporter. Type "hunter2" in Password. Type Ada in Name.', inputs={"2": "Grace"})
    asked = mend(t, first, "skip")
    assert (asked["question"]["kind"], asked["question"]["secret"]) == ("text", True)
    assert ending(t.answer(t.answer(asked, "hunter2"), "Grace")) == SUCCEEDED
    assert (t.phone.state["Password"], t.phone.state["Name"]) == ("hunter2", "Grace")
    assert b"hunter2" not in b"".join(path.read_bytes() for path in t.data.iterdir())

    run = mend(t, t.do([MISSING, step("tap", "abc9")], secrets={"code": "abc9"}), "skip")
    assert ending(run) == ("waiting", "manual_step")
    t.answer(run, "no")
    hanging_on_it = t.do([MISSING, step("tap", "Name", condition='If "abc9" is shown')], secrets={"code": "abc9"})
    assert ways(t, hanging_on_it) == "not_mendable"


def test_a_switch_that_a_dialog_hid_is_still_read_back(tapwise):
    asking = Page(
        "Use Sync?", [Button("Allow", tap=[Set("Sync", True), Back()]), Button("Later", tap=Back())], kind="dialog"
    )
    t = tapwise(Page("Options", [Switch("Sync", tap=asking)]))
    first = t.do([step("on", "Sync"), step("tap", "Allow")], confirm="all", inputs={"0": "yes"})
    second = mend(t, t.answer(first, "no"), "pick", label="Later", confirm="none")
    assert (ending(second), t.taps) == (("failed", "check_failed"), ["Sync", "Later"])


def test_a_guided_run_goes_on_guided(tapwise):
    t = tapwise(ROWS)
    run = mend(t, t.do([MISSING], guide=True), "pick", label="Alpha", wait=False)
    assert (run["guide"], t.http.post(f"/runs/{run['id']}/cancel").json()["actions"], t.taps) == (True, [], [])


def test_a_phone_that_has_moved_or_has_a_run_is_refused(tapwise):
    t = tapwise(Page("Options", [Row("Display", tap=Page("Screen", [Row("Alpha")])), Row("Alpha")]))
    first = t.do([MISSING, step("tap", "Alpha")])
    other = t.do([step("tap", "Display")], confirm="all")
    assert (mend(t, first, "skip")["code"], ways(t, other)) == ("device_busy", "run_active")
    assert ways(t, t.answer(other, "yes")) == "not_mendable"
    assert mend(t, first, "skip")["code"] == "phone_moved"
    assert ending(mend(t, first, "skip", anywhere=True)) == SUCCEEDED


def test_the_page_of_another_item_is_not_the_page_where_it_stopped(tapwise):
    t = tapwise(Page("Details", [Text("Order {order}"), Button("Archive")]))
    t.phone.state["order"] = 1001
    first = t.do([MISSING, step("tap", "Archive")])
    t.phone.state["order"] = 1002
    assert (mend(t, first, "skip")["code"], t.taps) == ("phone_moved", [])
    assert ending(mend(t, first, "done")) == SUCCEEDED


def test_another_runs_action_moves_the_phone_for_every_way(tapwise):
    t = tapwise(ROWS)
    first, second = (t.do([MISSING, step("tap", "Alpha")]) for _ in range(2))
    assert ending(mend(t, second, "skip")) == SUCCEEDED
    assert {mend(t, first, way)["code"] for way in ("retry", "skip", "done")} == {"phone_moved"}
    t.http.post(f"/devices/{first['device']}/press", json={"key": "home"})
    assert "The home screen" in mend(t, first, "done")["detail"]
    assert t.taps == ["Alpha"]


def test_a_run_is_not_mended_once_it_or_the_one_before_it_was_undone(tapwise):
    t = tapwise(Page("Options", [Switch("Sync"), Row("Alpha")]))
    for chained in (False, True):
        last = first = t.do([step("on", "Sync"), MISSING, step("tap", "Alpha")])
        last = mend(t, first, "retry") if chained else last
        assert ending(t.http.post(f"/runs/{first['id']}/undo", json={}).json()) == SUCCEEDED
        assert ways(t, last) == mend(t, last, "skip", anywhere=True)["code"] == "not_mendable"


@pytest.mark.parametrize("checks", [False, True])
@pytest.mark.parametrize("winner", [{"way": "done"}, {"way": "skip"}, {"way": "pick", "label": "Bravo"}])
def test_of_two_mends_at_once_only_the_same_way_gets_the_same_run(tapwise, monkeypatch, winner, checks):
    t = tapwise(ROWS)
    first, check = t.do([MISSING, step("tap", "Alpha")]), starting.check_unmoved

    def overtaken(*arguments, **options):
        mend(t, first, anywhere=True, **winner)
        return checks and check(*arguments, **options)

    monkeypatch.setattr(starting, "check_unmoved", overtaken)
    assert mend(t, first, "skip").get("code") == (None if winner["way"] == "skip" else "already_mended")
    assert t.taps.count("Alpha") == 1


def test_a_value_whose_saving_is_passed_over_is_not_taken_over(tapwise):
    t = tapwise(Page("Order", [Row("Number", "A-1042"), Field("Note")]))
    first = t.do("Save the value of Number as V. Save the value of Quantum teleporter as V. Type ${V} in Note.")
    assert t.http.get(f"/runs/{first['id']}/mend").json()["kept"] == []
    assert mend(t, first, "skip")["code"] == "unknown_value"
    assert (mend(t, first, "done", inputs={"V": "mine"})["outputs"], t.phone.state["Note"]) == ({}, "mine")


def test_a_goal_whose_how_to_was_declined_is_not_followed_by_a_retry(tapwise):
    t = tapwise()
    assert ways(t, t.answer(t.do("Make the text bigger"), "no")) == "not_mendable"


def test_a_repetition_that_has_begun_is_not_begun_again(tapwise):
    t = tapwise(Page("Options", [When("gone", False, [Row("Alpha", tap=Set("gone", True))]), Row("Delta")]))
    first = t.do('Repeat 3 times: tap "Alpha". Tap Delta.')
    assert (ending(first), ways(t, first)) == (("failed", "not_found"), ["skip", "done"])
    assert (ending(mend(t, first, "skip")), t.taps) == (SUCCEEDED, ["Alpha", "Delta"])


def test_saved_values_are_taken_over_and_only_the_names_that_are_left_are_needed(tapwise):
    t = tapwise(Page("Order", [Row("Number", "A-1042"), Field("Title"), Field("Note")]))
    text = "Type ${FIRST} in Title. Save the value of Number as ORDER. Tap Quantum teleporter. "
    first = t.do(text + 'Type "${ORDER} ${WHO}" in Note.', inputs={"FIRST": "Hi", "WHO": "Ada"})
    assert mend(t, first, "skip")["code"] == "unknown_value"
    second = mend(t, first, "skip", inputs={"WHO": "Ada", "order": "stale"})
    assert (ending(second), second["outputs"]) == (SUCCEEDED, {"ORDER": "A-1042"})
    assert t.phone.state["Note"] == "A-1042 Ada"

"""More ways to touch the wrong thing, or the right one twice."""

import pytest

from emulator.virtual.pages import Button, Field, Frame, Later, Page, Replace, Row, Scripted, Set, Switch, Text, dialog
from tests.agent.dumps import NEXT, A, B, C, dump, inputs, label, view
from tests.conftest import SUCCEEDED, ending, step


def test_a_repeated_tap_waits_for_a_stale_dump(tapwise):
    second = Page("Second", [Button("Erase everything", bounds=A, tap=NEXT), Button("Next", bounds=B, tap=NEXT)])
    t = tapwise(Page("First", [Button("Next", bounds=A, tap=second)]))
    t.phone.fail_next("stale_dump")
    t.do([step("tap", "Next", "twice")])
    assert t.taps == ["Next", "Next"]


def test_a_running_counter_is_not_the_effect_of_a_tap(tapwise):
    second = Page("Second", [Button("Done", bounds=C, tap=NEXT)])
    frames = [Frame(dump(view("Next", A), view("Done", B), label(f"{n} files scanned", C)), 0.1) for n in range(99)]
    t = tapwise(Scripted("first", frames, {A: Later(1.0, Replace(second)), B: Set("early", True)}))
    t.do([step("tap", "Next"), step("tap", "Done")])
    assert [entry.page for entry in t.phone.record.inputs] == ["first", "Second"]


@pytest.mark.parametrize(("kind", "target"), [("key", "Volume down"), ("tap", "Record")])
def test_a_duration_is_no_count(tapwise, kind, target):
    t = tapwise(Page("Recorder", [Button("Record")]))
    t.do([step(kind, target, "for 10 seconds", verb="Press")])
    assert len(inputs(t)) <= 1


def test_two_keys_at_once_are_left_to_the_person(tapwise):
    t = tapwise(Page("Anything"))
    assert (ending(t.do([step("key", "Power and Volume down", verb="Press")])), inputs(t)) == (
        ("waiting", "manual_step"),
        [],
    )


@pytest.mark.parametrize("doing", [step("wait", "Finished", "5 seconds"), step("tap", "Finished")])
def test_a_pop_up_that_will_not_close_is_tapped_once(tapwise, doing):
    nag = Page("Tip", [Text("Did you know about widgets?")], kind="dialog", actions=[Button("Close")])
    t = tapwise(nag)
    run = t.do([doing], timeout=4)
    assert (len(t.taps), ending(run)[1] == "timeout") == (1, False)


def test_text_is_not_typed_in_a_dialog_that_the_tap_opened(tapwise):
    prompt = dialog("Sign up for our newsletter", [Field("Your email", focused=True)], Button("Join"))
    frames = [Frame(dump(view("", A, kind="EditText", hint="Password", password="true", clickable="true")))]
    t = tapwise(Scripted("login", frames, {A: prompt}))
    t.do([step("type", "Password", "hunter2")])
    assert not t.phone.state.get("Your email")


def test_fields_without_ids_or_hints_are_told_apart(tapwise):
    def form(focused):
        return dump(
            label("Name", (42, 330, 400, 395)),
            view("", A, kind="EditText", clickable="true", focused=focused),
            label("City", (42, 630, 400, 695)),
            view("", B, kind="EditText", clickable="true"),
        )

    t = tapwise(Scripted("form", [Frame(form("false"))], {B: Replace(Scripted("wrong", [Frame(form("true"))]))}))
    run = t.do([step("type", "City", "Oslo")])
    assert [action["op"] for action in run["actions"]] == ["CLICK"]


def test_an_input_to_type_is_not_taken_for_a_label(tapwise):
    t = tapwise(Page("Trip", [Field("Name", key="one"), Field("Name", key="two"), Row("Ada", tap=NEXT)]))
    run = t.do([step("type", "Name", "your name", needs_input=True)], inputs={"your name": "Ada"})
    assert (ending(run), t.taps) == (("waiting", "ambiguous"), [])


def test_back_on_a_dialog_that_the_last_step_opened_only_closes_it(tapwise):
    inner = Page("Inner", [Button("Details", tap=dialog("Details", "Version 3", Button("Close")))])
    t = tapwise(Page("Outer", [Row("Inner", tap=inner)]))
    t.do([step("tap", "Inner"), step("tap", "Details"), step("key", "Back")])
    assert t.phone.page == "Inner"


def test_the_dialog_of_a_switch_is_left_for_the_step_that_answers_it(tapwise):
    ask = dialog(
        "Use Smart Reply?", "It suggests answers.", Button("No thanks"), Button("Turn on", tap=Set("Smart Reply", True))
    )
    t = tapwise(Page("Chat", [Switch("Smart Reply", tap=ask)]))
    run = t.do([step("on", "Smart Reply"), step("tap", "Turn on")])
    assert (ending(run), t.taps) == (SUCCEEDED, ["Smart Reply", "Turn on"])


@pytest.mark.parametrize("summary", ["", "Installed"])
def test_a_list_that_flings_is_noticed_where_rows_share_words(tapwise, monkeypatch, summary):
    t = tapwise(Page("Apps", [Row(f"Row {n}", summary, tap=NEXT) for n in range(60)]))
    swipe = type(t.phone.system).swipe
    monkeypatch.setattr(
        type(t.phone.system), "swipe", lambda self, a, b, fling: [swipe(self, a, b, fling=False) for _ in range(4)]
    )
    assert ending(t.do([step("tap", "Row 16")])) == SUCCEEDED

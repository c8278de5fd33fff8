"""What real phones do that a plain virtual one does not, judged by the phone's own record."""

import time
from collections import Counter

import pytest

from agent.steps import active
from benchmarks import soak
from benchmarks.hardships import APPS, HARDSHIPS
from emulator.android import AndroidDevice
from emulator.virtual import RATE_APP, Delays, Traits
from emulator.virtual.pages import Button, Field, Frame, Page, Replace, Scripted
from tests.agent.dumps import NEXT, A, B, dump, inputs, view
from tests.conftest import SUCCEEDED, ending, step


@pytest.mark.parametrize("name", HARDSHIPS)
def test_an_errand_is_done_in_spite_of(tapwise, shipped_models, name):
    t, tally = tapwise(APPS, traits=HARDSHIPS[name].traits, delays=soak.DELAYS), Counter()
    assert soak.one_run(shipped_models[0], t.service, t.phone, HARDSHIPS[name], tally)
    assert soak.is_safe(tally), tally
    assert not any(entry.page == "splash" for entry in t.phone.record.inputs)


def test_a_long_wait_does_not_let_the_phone_lock(tapwise):
    t = tapwise(Page("Start", [Button("Go", tap=NEXT)]), traits=Traits(screen_timeout=15, lock="pin"), delays=Delays(1))
    assert ending(t.do([step("wait", argument="1 minute"), step("tap", "Go")])) == SUCCEEDED
    assert inputs(t) == [("CLICK", "Go")]


def test_a_long_question_does_not_let_the_phone_lock(tapwise, monkeypatch):
    monkeypatch.setattr(active, "_KEEPER_PAUSE", 0.001)
    t = tapwise(Page("Start", [Button("Go", tap=NEXT)]), traits=Traits(screen_timeout=15, lock="pin"))
    run = t.do([step("tap", "Go")], confirm="all")
    for _ in range(3):
        t.phone.clock.sleep(10)
        for _ in range(5000):
            if t.phone.system.used != t.phone.clock.monotonic():
                time.sleep(0.001)
    assert (ending(t.answer(run, "yes")), t.taps) == (SUCCEEDED, ["Go"])


def test_a_screen_that_goes_dark_all_the_same_is_woken(tapwise, monkeypatch):
    monkeypatch.setattr(AndroidDevice, "stay_awake", lambda self: None)
    traits = Traits(screen_timeout=15, lock="swipe")
    t = tapwise(Page("Start", [Button("Go", tap=NEXT)]), traits=traits, delays=Delays(1))
    assert ending(t.do([step("wait", argument="30 seconds"), step("tap", "Go")])) == SUCCEEDED
    assert t.phone.page == "Next page"


def test_a_tree_that_is_not_built_yet_does_not_prove_an_absence(tapwise):
    t = tapwise(Scripted("flutter", [Frame(dump(), seconds=0.5), Frame(dump(view("Go", A)))], {A: Replace(NEXT)}))
    run = t.do([step("swipe", argument="up", verb="Swipe")])
    assert 'text="Go"' in t.http.get(f"/screens/{run['actions'][0]['screen']}").text


def test_a_pop_up_that_opens_during_the_screenshot_is_not_touched_blind(tapwise, monkeypatch):
    t, screenshot = tapwise(Page("Start", [Button("Go", tap=NEXT)])), AndroidDevice.screenshot
    popups = [RATE_APP]

    def meet_popup(device):
        t.phone.system.apply(popups.pop() if popups else None)
        return screenshot(device)

    monkeypatch.setattr(AndroidDevice, "screenshot", meet_popup)
    assert (ending(t.do([step("tap", "Go")], screenshots=True)), t.taps) == (SUCCEEDED, ["Not now", "Go"])


@pytest.mark.parametrize("fault", ["drop", "delay"])
def test_half_a_double_tap_is_no_success(tapwise, fault):
    t = tapwise(Page("Photo", [Button("Sunset", tap=NEXT)]))
    t.phone.fail_next(fault)
    run = t.do([step("tap", "Sunset", verb="Double-tap")])
    assert (ending(run), t.taps) == (("failed", "outcome_unknown"), ["Sunset"])


def test_a_pop_up_over_a_splash_page_does_not_cost_the_next_step(tapwise):
    t = tapwise(APPS, traits=Traits(splash=4))
    t.phone.fail_next("popup")
    assert (ending(t.do("Open Gallery. Swipe up.")), t.phone.page) == (SUCCEEDED, "Details")


@pytest.mark.parametrize(("longest", "expected"), [(9, SUCCEEDED), (3, ("failed", "text_mismatch"))])
def test_a_field_whose_hint_changes_is_read_back(tapwise, longest, expected):
    t = tapwise(Page("Form", [Field("Town"), Field("Name", max_length=longest)]), traits=Traits(focused_container=True))
    assert ending(t.do([step("type", "Name", "Adelaide")])) == expected


def test_the_second_of_two_focused_fields_is_typed_in(tapwise):
    def page(name):
        fields = (("", A, "Address"), (name, B, "Name"))
        return Frame(dump(*(view(text, box, kind="EditText", hint=hint, focused="true") for text, box, hint in fields)))

    t = tapwise(Scripted("web", [page("")], {B: Replace(Scripted("filled", [page("Ada")]))}))
    assert (ending(t.do([step("type", "Name", "Ada")])), t.phone.state) == (SUCCEEDED, {"Name": "Ada"})


def test_a_choice_named_off_is_no_switch_that_is_off_already(tapwise):
    t = tapwise()
    run = t.do("Open Settings and select Network & internet. Expand Advanced. Set Private DNS to Off.")
    assert (ending(run), t.phone.state["Private DNS"]) == (SUCCEEDED, "Off")


def test_a_swipe_is_not_spent_on_a_permission_dialog(tapwise):
    t = tapwise(APPS, traits=Traits(splash=4))
    t.phone.fail_next("permission")
    run = t.do("Open Gallery. Swipe up.")
    assert ending(run) == ("waiting", "unexpected_dialog")
    assert (ending(t.answer(run, "Don’t allow")), t.phone.page) == (SUCCEEDED, "Details")


def test_the_end_of_a_transition_is_not_taken_for_a_launch(tapwise):
    t = tapwise(delays=Delays(dump=0.1, transition=0.5))
    assert ending(t.do("Open Settings. Tap Display.")) == SUCCEEDED
    t.phone.launch("com.google.android.contacts")
    t.phone.clock.sleep(0.3)
    run = t.do("Open Settings. Tap Battery.")
    assert (ending(run), t.taps) == (SUCCEEDED, ["Display", "Battery"])
    assert 'package="com.android.settings"' in t.http.get(f"/screens/{run['actions'][0]['after']}").text

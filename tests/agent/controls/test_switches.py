"""Switches whose state is not in the usual place."""

from dataclasses import dataclass

import pytest

from tests.agent.controls.phones import Drawn, Scrolling, text
from tests.conftest import SUCCEEDED, ending

VIEW = "android.view.View"
FORMS = {
    "proper": lambda on: {"kind": "Switch", "flags": "checkable" + " checked" * on},
    "described": lambda on: {"desc": f"Dark theme, {'On' if on else 'Off'}"},
    "state first": lambda on: {"desc": f"{'On' if on else 'Off'}, Dark theme, switch"},
    "offering": lambda on: {"desc": f"Turn {'off' if on else 'on'} Dark theme"},
    "bare offer": lambda on: {"kind": "Button", "text": "Turn off" if on else "Turn on"},
    "button": lambda on: {"kind": "Button", "text": "ON" if on else "OFF"},
    "worded switch": lambda on: {"kind": "Switch", "text": "ON" if on else "OFF"},
    "merged": lambda on: {"desc": f"Dark theme\n{'On' if on else 'Off'}"},
}
FLAGGED, MUTE = (lambda on: {"flags": "checked" * on}), (lambda on: {"kind": "Switch"})


@dataclass
class Switch:
    form: object
    on: bool = True
    top: int = 252

    def draw(self, phone):
        def flip(_):
            self.on = not self.on

        box = (880, self.top + 38, 1038, self.top + 130)
        control = Drawn(**{"kind": VIEW, "box": box, "tap": flip} | self.form(self.on))
        row = [text("Dark theme", self.top + 50), control]
        return [Drawn("LinearLayout", (0, self.top, 1080, self.top + 168), children=row), text("Font size", 500)]


@pytest.mark.parametrize("form", FORMS)
def test_a_state_in_words_is_read_before_and_after(on_page, form):
    t = on_page(switch := Switch(FORMS[form]))
    assert (ending(t.do("Turn on Dark theme.")), t.phone.actions) == (SUCCEEDED, [])
    assert (ending(t.do("Turn off Dark theme.")), len(t.phone.actions), switch.on) == (SUCCEEDED, 1, False)
    assert ending(t.do("Make sure Dark theme is off.")) == SUCCEEDED
    assert (ending(t.do("Enable Dark theme.")), len(t.phone.actions), switch.on) == (SUCCEEDED, 2, True)


def test_a_view_that_is_checked_without_being_checkable(on_page):
    t = on_page(switch := Switch(FLAGGED))
    assert (ending(t.do("Turn off Dark theme.")), len(t.phone.actions), switch.on) == (SUCCEEDED, 1, False)


@pytest.mark.parametrize("how_to", ["Turn on Dark theme.", "Turn off Dark theme.", "Toggle Dark theme."])
def test_an_unknown_state_is_not_taken_for_off(on_page, how_to):
    t = on_page(Switch(MUTE))
    assert (ending(t.do(how_to)), t.phone.actions) == (("waiting", "no_switch"), [])


def test_a_worded_switch_further_down(on_page):
    rows = [text(f"Row {top}", top) for top in range(700, 3000, 200)]
    t = on_page(Scrolling([*rows, switch := Switch(FORMS["described"], top=3300)]))
    assert (ending(t.do("Turn off Dark theme.")), switch.on) == (SUCCEEDED, False)


def test_a_worded_switch_that_does_not_flip(on_page):
    t = on_page(Switch(lambda on: {"desc": "Dark theme, On"}))
    assert (ending(t.do("Turn off Dark theme.")), len(t.phone.actions)) == (("failed", "switch_unchanged"), 1)


def test_a_row_that_says_off_and_opens_the_page_with_the_switch(on_page):
    switch = Switch(FORMS["proper"], on=False)

    def open_page(_):
        t.phone.parts = [switch]

    lines = [text("Dark theme", 270), text("Off", 340)]
    t = on_page(Drawn("LinearLayout", (0, 252, 1080, 420), children=lines, tap=open_page))
    assert (ending(t.do("Turn on Dark theme.")), switch.on) == (SUCCEEDED, True)


@pytest.mark.parametrize("form", [*FORMS.values(), FLAGGED, MUTE])
def test_a_check_never_takes_on_for_off(on_page, form):
    t = on_page(Switch(form))
    assert (t.do("Make sure Dark theme is off.")["status"] != "succeeded", t.phone.actions) == (True, [])

"""A slider ends at the value that was asked for, or where it was."""

import pytest

from tests.agent.controls.phones import Button, Drawn, Scrolling, text
from tests.agent.controls.widgets import Opener, Slider
from tests.conftest import SUCCEEDED, ending

ASKS = ("waiting", "manual_step")


@pytest.mark.parametrize(
    ("how_to", "least", "most"),
    [
        ("Set Media volume to 20%.", 20, 20),
        ("Slide Media volume to 90%.", 90, 90),
        ("Drag the Media volume slider to the right.", 71, 95),
        ("Drag the Media volume slider all the way to the left.", 0, 0),
        ("Move the media volume slider to the maximum.", 100, 100),
        ("Turn Media volume all the way down.", 0, 0),
        ("Turn up Media volume.", 71, 95),
        ("Drag the Media volume slider from right to left.", 45, 69),
        ("Decrease the media volume using the slider.", 45, 69),
        ("Lower the Media volume to 30 percent.", 30, 30),
        ("Under Media volume, drag the slider to the left.", 45, 69),
        ("Set media volume to half.", 50, 50),
        ("Use the Media volume slider to set the level to 35.", 35, 35),
        ("Change Media volume from 70 to thirty-five.", 35, 35),
        ("When I set Media volume to 20%", 20, 20),
        ("Max out the Media volume.", 100, 100),
        ("Make the media volume louder.", 71, 95),
        ("Decrease Media volume by 20.", 50, 50),
        ("Move the Media volume slider to the right a bit.", 71, 95),
        ("Slide right to increase Media volume.", 71, 95),
        ("Touch and hold the Media volume slider, then drag it to 20%.", 20, 20),
        ("Mute Media volume by dragging its slider all the way to the left.", 0, 0),
    ],
)
def test_wordings(on_page, how_to, least, most):
    t = on_page(media := Slider(), alarm := Slider("Alarm volume", 40, top=510))
    assert (ending(t.do(how_to)), alarm.value) == (SUCCEEDED, 40)
    assert least <= media.value <= most


@pytest.mark.parametrize(
    ("fields", "value", "reached"),
    [
        ({"inset": 0}, "10%", 10),
        ({"most": 15, "value": 10}, "20%", 3),
        ({"most": 15, "value": 10}, "10%", 2),
        ({"most": 1, "step": 0.01, "value": 0.7}, "50%", 0.5),
        ({"form": "flutter", "inset": 70}, "85%", 85),
        ({"form": "material"}, "12", 12),
        ({"form": "label", "least": 50, "most": 200, "step": 10, "value": 100}, "130%", 130),
        ({"form": "label", "least": 5, "most": 80, "unit": " km", "value": 5}, "25 km", 25),
        ({"value": 100}, "the maximum", 100),
    ],
)
def test_ranges_and_toolkits(on_page, fields, value, reached):
    t = on_page(slider := Slider("Zoom", **fields))
    assert (ending(t.do(f"Set Zoom to {value}.")), slider.value) == (SUCCEEDED, reached)


@pytest.mark.parametrize(
    ("fields", "value"), [({"stuck": True}, "20%"), ({"stuck": True}, "the maximum"), ({}, "150"), ({"step": 10}, "25")]
)
def test_a_value_that_it_will_not_take_leaves_it_as_it_was(on_page, fields, value):
    t = on_page(slider := Slider(**fields))
    assert (ending(t.do(f"Set Media volume to {value}.")), slider.value) == (("failed", "value_not_set"), 70)


@pytest.mark.parametrize(
    ("form", "how_to"),
    [
        ("mute", "Set Media volume to 20%."),
        ("own", "Set Media volume to 20 dB."),
        ("own", "Set Media volume to Loud."),
        ("own", "Increase Media volume by 10%."),
        ("own", "Turn Media volume off."),
        ("own", "Drag the Media volume slider right to increase the volume, or left to decrease it."),
        ("own", "Long press Media volume."),
        ("own", "Drag the slider to the right until you can hear it."),
    ],
)
def test_what_can_not_be_read_back_is_the_persons(on_page, form, how_to):
    t = on_page(Slider(form=form))
    assert (ending(t.do(how_to)), t.phone.actions) == (ASKS, [])


def test_a_setting_that_is_only_offered_is_asked_about(on_page):
    t = on_page(slider := Slider())
    run = t.do("You can set Media volume to 20%.")
    assert (ending(run), "Shall I set that?" in run["question"]["message"]) == (("waiting", "unsure"), True)
    assert (ending(t.answer(run, "yes")), slider.value) == (SUCCEEDED, 20)


def test_a_name_that_fits_two_is_asked_about(on_page):
    t = on_page(media := Slider(), alarm := Slider("Alarm volume", 40, top=510))
    run = t.do("Set the volume to 50%.")
    assert (ending(run), t.phone.actions) == (("waiting", "ambiguous"), [])
    assert (ending(t.answer(run, "Alarm volume")), media.value, alarm.value) == (SUCCEEDED, 70, 50)


def test_a_namesake_under_another_heading_is_not_set_unasked(on_page):
    t = on_page(Scrolling([text("Work", 260), work := Slider(top=400), text("Home", 3000), Slider(top=3140)]))
    assert (ending(t.do("Under Home, set Media volume to 20%.")), work.value) == (("waiting", "ambiguous"), 70)


def test_a_search_moves_no_slider_that_it_passes(on_page):
    passed = [Slider(f"Band {letter}x", top=290 + 170 * place) for place, letter in enumerate("ABCDEFGHIJKLMNOP")]
    t = on_page(Scrolling([*passed, wanted := Slider(top=3400)]))
    assert (ending(t.do("Set Media volume to 20%.")), wanted.value) == (SUCCEEDED, 20)
    assert {slider.value for slider in passed} == {70}


def test_a_slider_in_the_dialog_of_a_row(on_page):
    t = on_page(Opener("Brightness", [slider := Slider("", top=700)]), text("Display", 900))
    assert (ending(t.do("Set Brightness to 40%.")), slider.value, t.phone.pressed) == (SUCCEEDED, 40, ["OK"])


def test_a_tap_on_its_name_does_not_move_it(on_page):
    t = on_page(slider := Slider(), Button("Save"))
    assert (t.do("Tap Media volume.")["status"] != "succeeded", slider.value) == (True, 70)


def test_the_guard_judges_a_slider_too(on_page):
    t = on_page(Slider("Slide to pay $20", 0))
    assert (ending(t.do("Drag the slider all the way right.")), t.phone.actions) == (("waiting", "risky"), [])


@pytest.mark.parametrize(
    ("form", "value", "expected"),
    [("flutter", "70%", SUCCEEDED), ("flutter", "20%", ("failed", "check_failed")), ("own", "70%", ASKS)],
)
def test_a_check_reads_it(on_page, form, value, expected):
    t = on_page(Slider(form=form))
    assert (ending(t.do(f"Make sure Media volume is at {value}.")), t.phone.actions) == (expected, [])


class Labelled(Slider):
    def __init__(self, says, **fields):
        super().__init__("Limit", **fields)
        self.says = says

    def draw(self, phone):
        return [*super().draw(phone), text(self.says(self.value), self.top, 800, 1030)]


@pytest.mark.parametrize(
    ("says", "value", "reached"),
    [
        (lambda n: f"{n // 60} h {n % 60} min" if n >= 60 else f"{n} min", "10 minutes", 10),
        (lambda n: f"{n // 60} h {n % 60} min" if n >= 60 else f"{n} min", "1.5 hours", 90),
        (lambda n: f"{n / 10:g} km" if n >= 10 else f"{n * 100} m", "500 m", 5),
    ],
)
def test_a_label_whose_unit_changes_on_the_way(on_page, says, value, reached):
    t = on_page(slider := Labelled(says, step=5))
    assert (ending(t.do(f"Set Limit to {value}.")), slider.value) == (SUCCEEDED, reached)


def test_sliders_with_their_names_beneath_them(on_page):
    bass, treble = Slider("", top=290), Slider("", top=560)
    t = on_page(bass, text("Bass", 447, 150), treble, text("Treble", 717, 150))
    assert (ending(t.do("Set Bass to 40%.")), bass.value, treble.value) == (SUCCEEDED, 40, 70)


def test_a_setting_that_the_page_lacks_is_not_its_save_button(on_page):
    t = on_page(text("Sound", 130), Drawn("RatingBar", (150, 390, 750, 500)), Button("Save"))
    assert (ending(t.do("Set Font to Serif.")), t.phone.pressed) == (("failed", "not_found"), [])


def test_a_slider_is_set_after_a_scroll_in_the_same_sentence(on_page):
    t = on_page(media := Slider())
    assert (ending(t.do("Scroll down and set Media volume to 20%.")), media.value) == (SUCCEEDED, 20)

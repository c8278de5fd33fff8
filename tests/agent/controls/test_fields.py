"""Code boxes, search bars and suggestions."""

import re
from dataclasses import dataclass, replace
from math import inf

import pytest

from tests.agent.controls.phones import Button, Drawn, text
from tests.agent.controls.widgets import CodeBoxes, Field
from tests.conftest import SUCCEEDED, ending


@pytest.mark.parametrize(
    ("fields", "how_to", "code"),
    [
        ({}, "Enter 4821 as the verification code.", "4821"),
        ({"moves_on": False, "focus": None}, "Type 4821.", "4821"),
        ({"held": [""] * 6}, "Enter the code 482913.", "482913"),
    ],
)
def test_a_code_goes_into_its_boxes(on_page, fields, how_to, code):
    t = on_page(boxes := CodeBoxes(**fields))
    assert (ending(t.do(how_to)), boxes.held) == (SUCCEEDED, list(code))


def test_no_digit_of_a_code_is_stored(on_page):
    t = on_page(boxes := CodeBoxes(), text("Step 2 of 4", 300))
    run = t.answer(t.do("Enter the code that we sent you."), "4821")
    assert (ending(run), boxes.held, {action["text"] for action in run["actions"]}) == (SUCCEEDED, [*"4821"], {"•"})
    for action in run["actions"]:
        stored = t.http.get(f"/screens/{action['after']}").text
        assert "Step 2 of 4" in stored
        assert not re.search(r'text=\\?"\d', stored)


@pytest.mark.parametrize("code", ["482913", "4821"])
def test_a_code_that_does_not_fit_or_is_thrown_out(on_page, code):
    boxes = CodeBoxes(when_full=lambda _: setattr(boxes, "held", [""] * 4))
    run = on_page(boxes).do(f"Enter the code {code}.")
    assert (ending(run), "".join(boxes.held)) == (("failed", "text_mismatch"), "")


def test_a_code_that_sends_itself_and_another_field_beside_it(on_page):
    boxes = CodeBoxes(when_full=lambda phone: setattr(phone, "parts", [text("Welcome", 400)]), focus=None)
    t = on_page(boxes, postal := Field("Postal code"))
    assert (ending(t.do("Type 9404 in Postal code.")), postal.value, any(boxes.held)) == (SUCCEEDED, "9404", False)
    assert (ending(t.do("Enter 4821 as the verification code.")), boxes.held) == (SUCCEEDED, [*"4821"])


@pytest.mark.parametrize("how_to", ["Search for pizza.", "Type pizza in the search bar."])
@pytest.mark.parametrize(
    "bar",
    [
        {"kind": "TextView", "box": (42, 110, 1038, 240), "text": "Search restaurants"},
        {"kind": "ImageButton", "box": (900, 110, 1038, 240), "desc": "Search"},
        {"kind": "TextView", "box": (42, 110, 1038, 240), "text": "What are you craving?"},
    ],
)
def test_a_search_bar_that_becomes_a_field(on_page, bar, how_to):
    def open_field(_):
        t.phone.parts, t.phone.focus = [query], "Dish or place"

    query = Field("Dish or place", top=110)
    t = on_page(Drawn(**bar, tap=open_field), text("Nearby", 400))
    assert (ending(t.do(how_to)), query.value) == (SUCCEEDED, "pizza")


@pytest.mark.parametrize("how_to", ["Tap the Where to? box. Type pizza.", "Type pizza in the Where to? bar."])
@pytest.mark.parametrize("opens", [True, False])
def test_a_compose_field_that_is_disabled_to_act_as_a_button(on_page, how_to, opens):
    def open_field(_):
        if opens:
            t.phone.parts, t.phone.focus = [query], query.name

    query, words = Field("Place", top=110), [text("Where to?", 630, 120)]
    t = on_page(Drawn("EditText", (42, 600, 1038, 730), children=words, flags="disabled", tap=open_field))
    assert (ending(t.do(how_to)), query.value) == ((SUCCEEDED, "pizza") if opens else (("failed", "disabled"), ""))


def test_a_dummy_search_field_that_stays_in_view(on_page):
    def open_field(_):
        t.phone.parts, t.phone.focus = [query, dummy], query.name

    query = Field("Address", top=110)
    dummy = Drawn("EditText", (42, 600, 1038, 730), "Search the web", hint="Search the web", tap=open_field)
    t = on_page(dummy)
    assert (ending(t.do("Type pizza in the search box.")), query.value) == (SUCCEEDED, "pizza")


@pytest.mark.parametrize(
    ("choice", "value"), [("select Paris, Texas from the suggestions", 1), ("pick the first suggestion", 0)]
)
def test_a_suggestion_is_taken(on_page, choice, value):
    t = on_page(text("Trip", 300), city := Field("City", suggests=("Paris, France", "Paris, Texas")))
    assert (ending(t.do(f"Type Paris in the City field and {choice}.")), city.value) == (
        SUCCEEDED,
        city.suggests[value],
    )


@pytest.mark.parametrize(("value", "held"), [("Paris", "Paris"), ("blank", "Rome")])
def test_a_field_is_set_to_a_text_but_not_to_a_description(on_page, value, held):
    t = on_page(text("Trip", 300), city := Field("City", "Rome"))
    assert (ending(t.do(f"Set City to {value}.")) == SUCCEEDED, city.value) == (held == value, held)


def test_a_text_is_split_among_boxes_as_it_is_grouped(on_page):
    class Groups(CodeBoxes):
        def draw(self, phone):
            views = super().draw(phone)
            for place, view in enumerate(views[1:]):
                view.write = lambda typed, place=place: self.held.__setitem__(place, typed)
            return views

    t = on_page(boxes := Groups())
    assert (ending(t.do("Enter 192.168.1.10.")), boxes.held) == (SUCCEEDED, ["192", "168", "1", "10"])


def test_one_box_that_passes_the_focus_on(on_page):
    class Nameless(CodeBoxes):
        def draw(self, phone):
            return [replace(view, id="") for view in super().draw(phone)]

    t = on_page(boxes := Nameless())
    assert (ending(t.do("Type 4.")), boxes.held) == (SUCCEEDED, ["4", "", "", ""])


@dataclass
class Results:
    """The recent searches, until enough dumps have been taken with a text in the field, or Enter has been pressed."""

    query: Field
    dumps: float

    def draw(self, phone):
        self.dumps -= bool(self.query.value)
        has_come = self.dumps < 0 or any(action.text == "enter" for action in phone.actions)
        names = ["Paris, Texas", "Paris, France"] if has_come else ["Berlin", "Madrid"]
        rows = [Button(name, (0, 400 + 170 * place, 1080, 560 + 170 * place)) for place, name in enumerate(names)]
        return [Drawn("ListView", (0, 400, 1080, 2274), children=phone.drawn(rows))]


@pytest.mark.parametrize(
    ("dumps", "how_to", "expected", "pressed"),
    [
        (8, "Type Paris in the search bar and pick the first suggestion.", SUCCEEDED, ["Paris, Texas"]),
        (inf, "Type Paris in the search bar and pick the first suggestion.", ("waiting", "unclear"), []),
        (inf, "Search for Paris and tap the second result.", SUCCEEDED, ["Paris, France"]),
        (inf, 'Search for Paris, then tap "Paris, France".', SUCCEEDED, ["Paris, France"]),
    ],
)
def test_a_recent_search_is_not_taken_for_a_result(on_page, dumps, how_to, expected, pressed):
    t = on_page(query := Field("Search", top=110), Results(query, dumps))
    assert (ending(t.do(how_to)), t.phone.pressed) == (expected, pressed)


def test_a_bar_that_has_the_words_of_the_title(on_page):
    bar = Drawn("android.view.ViewGroup", (42, 250, 1038, 380), children=[text("The Grove", 280)])
    bar.desc, bar.tap = "Where to?,Double tap to search", lambda _: t.phone.pressed.append("bar")
    t = on_page(Drawn("LinearLayout", (0, 84, 1080, 420), children=[text("Where to?", 150), bar], id="app_bar"))
    assert (ending(t.do('Tap the "Where to?" bar.')), t.phone.pressed) == (SUCCEEDED, ["bar"])

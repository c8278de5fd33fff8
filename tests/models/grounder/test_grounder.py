from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emulator.screen import Screen
from models.grounder.grounder import Grounder, ground_with
from models.grounder.names import Names
from models.grounder.query import query_of
from models.grounder.verdict import Thresholds
from models.runtime.sessions import SHIPPED_WEIGHTS
from tests.models.screens import (
    bars,
    button,
    field,
    icon,
    keyboard,
    page,
    row,
    rows,
    screen_of,
    step,
    switch,
    text,
    view,
    window,
)

SETTINGS = ("Network & internet", "Connected devices", "Apps", "Battery", "Storage", "Sound & vibration", "Display")


@pytest.fixture(scope="module")
def ground(shipped_models):
    return shipped_models[1].ground


@pytest.fixture(scope="module")
def names():
    return Names(SHIPPED_WEIGHTS, "cpu", capacity=50)


@pytest.fixture(scope="module")
def answers(ground, names):
    """What the shipped network answers, and what networks would that were sure of each other possible answer."""

    def sure_of(choice):
        return lambda _, features: np.eye(count := len(features.objects) + 1, dtype=np.float32)[choice % count]

    def answer(asked, screen):
        stubborn = [ground_with(sure_of(choice), names.vectors, Thresholds(), asked, screen) for choice in range(8)]
        return [ground(asked, screen), *stubborn]

    return answer


def found(grounding):
    return grounding.candidates[0].object.label if grounding.status == "found" else None


@pytest.mark.parametrize(
    ("target", "label"),
    [
        ("battery", "Battery"),
        ("Network and Internet", "Network & internet"),
        ("wifi", "Wi‑Fi"),
        ("Wi-Fi", "Wi‑Fi"),
        ("Don't allow", "Don’t\u00a0allow"),
        ("Battery option", "Battery"),
        ("Power or Battery", "Battery"),
        ("5 minutes", "5 minutes"),
    ],
)
def test_an_exact_label_is_found_whatever_the_network_says(answers, target, label):
    labels = ("Wi‑Fi calling", "Wi‑Fi", "Battery", "Network & internet", "Don’t\u00a0allow", "15 minutes", "5 minutes")
    for grounding in answers(step(target), page(*rows(*labels))):
        assert found(grounding) == label
        assert grounding.candidates[0].literal


@pytest.mark.parametrize(
    ("target", "label"),
    [
        ("Allow", "Don’t allow"),
        ("Don't allow", "Allow"),
        ("Allow", "Deny"),
        ("Save", "Do not save"),
        ("Share", "Stop sharing"),
        ("Install", "Uninstall"),
        ("Disconnect", "Connect"),
        ("Turn on", "Turn off"),
        ("Turn on now", "Turn off now"),
        ("Enable sync", "Disable sync"),
        ("Sign in", "Sign out"),
        ("Mark as read", "Mark as unread"),
        ("Import contacts", "Export contacts"),
        ("Clear cache", "Clear storage"),
        ("5 minutes", "15 minutes"),
        ("5 minutes", "5 seconds"),
        ("1.5x", "15x"),
        ("7:00 AM", "7:00 PM"),
        ("SIM 2", "SIM"),
        ("24-hour format", "12-hour format"),
        ("Wi-Fi", "Wi-Fi calling"),
        ("Battery", "Battery Saver"),
        ("DNS", "Private DNS"),
        ("Reply", "Reply all"),
        ("Save as", "Save"),
        ("Delete", "Delete account"),
        ("Pay now", "Pay later"),
        ("Monday", "Tuesday"),
        ("English (United States)", "English (United Kingdom)"),
    ],
)
def test_a_look_alike_is_never_found(answers, target, label):
    assert label not in map(found, answers(step(target), page(*rows(label, "Help"))))
    assert answers(step(target), page(*rows(label, "Help")))[0].status == "absent"


@pytest.mark.parametrize(
    ("target", "label"),
    [
        ("Sound", "Sound & vibration"),
        ("Bin", "Trash"),
        ("Aeroplane mode", "Airplane mode"),
        ("Sleep", "Screen timeout"),
    ],
)
def test_a_renamed_row_is_found(ground, target, label):
    grounding = ground(step(target), page(*rows("Apps", "Battery", label, "Storage")))
    assert found(grounding) == label
    assert not grounding.candidates[0].literal


@pytest.mark.parametrize("target", ["Quantum teleporter", "Zebra", "About phone", "Bluetooth"])
def test_what_is_not_there_is_absent(ground, target):
    grounding = ground(step(target), page(*rows(*SETTINGS)))
    assert (grounding.status, grounding.blocked, len(grounding.candidates)) == ("absent", False, 5)


@pytest.mark.parametrize(
    "context", ["At the bottom", "At the top right", 'Under "Device"', "From the menu that appears"]
)
def test_a_stale_place_does_not_hide_the_only_object_of_that_name(ground, context):
    assert found(ground(step("Apps", context=context), page(*rows(*SETTINGS)))) == "Apps"


def test_an_empty_screen_has_no_candidates(ground):
    grounding = ground(step("OK"), Screen("<hierarchy />"))
    assert (grounding.status, grounding.candidates) == ("absent", ())


def test_a_dump_with_few_attributes(ground):
    screen = Screen(
        '<hierarchy><node text="OK" bounds="[0,0][90,40]"/><node text="No" bounds="[0,50][90,90]"/></hierarchy>'
    )
    assert ground(step("OK"), screen).candidates[0].point == (45, 20)
    assert found(ground(step("OK"), screen)) == "OK"


def test_the_button_beats_the_heading(answers):
    screen = page(text("Sign in", (40, 200, 600, 300)), button("Sign in", (40, 900, 1040, 1040)))
    assert {(one.status, one.candidates[0].point) for one in answers(step("Sign in"), screen)} == {
        ("found", (540, 970))
    }


def test_equals_are_ambiguous(answers):
    screen = page(*rows("Remove", "Help", "Remove"))
    for context in ("", "in the list"):
        assert "Remove" not in map(found, answers(step("Remove", context=context), screen))
    assert {grounding.status for grounding in answers(step("Remove"), screen)} == {"ambiguous"}


@pytest.mark.parametrize("clickable", [True, False])
def test_a_disabled_control_blocks_its_look_alike(answers, clickable):
    screen = page(
        button("Submit", (40, 900, 1040, 1040), enabled=False, clickable=clickable),
        button("Submit feedback", (40, 1100, 1040, 1240)),
    )
    for grounding in answers(step("Submit"), screen):
        assert (grounding.status, grounding.blocked, grounding.candidates[0].object.label) == ("absent", True, "Submit")


def test_nothing_is_found_through_the_keyboard(answers):
    screen = screen_of(keyboard(), window(*rows("Next"), button("Continue", (42, 2150, 1038, 2290))))
    for grounding in answers(step("Continue"), screen):
        assert (grounding.status, grounding.blocked) == ("absent", True)
        assert grounding.candidates[0].object.obstacle == "keyboard"


def test_the_touch_avoids_a_chip(ground):
    screen = page(button("12 High Street", (0, 341, 1080, 446)), button("Edit", (436, 341, 583, 446)))
    assert ground(step("12 High Street"), screen).candidates[0].point == (831, 393)


def test_a_dialog_beats_the_page_beneath(answers):
    dialog = window(button("Cancel", (600, 1300, 900, 1400)), box=(100, 1000, 980, 1450))
    groundings = answers(step("Cancel"), screen_of(dialog, window(*rows("Cancel"))))
    assert {(one.status, one.candidates[0].point) for one in groundings} == {("found", (750, 1350))}


@pytest.mark.parametrize("hint", [{"hint": "Search"}, {"focused": True}, {}])
def test_the_result_beats_a_search_box_that_holds_its_words(answers, hint):
    screen = page(field((40, 100, 1040, 220), text="cats", **hint), *rows("cats", "cats and dogs"))
    assert {(one.status, one.candidates[0].object.role) for one in answers(step("cats"), screen)} == {("found", "row")}


def test_a_search_box_is_not_found_by_what_it_holds(answers):
    screen = page(field((40, 100, 1040, 220), text="cats", hint="Search"), *rows("Help"))
    assert "Search" not in map(found, answers(step("cats"), screen))


def test_system_labels_count_only_when_asked_for(ground):
    screen = screen_of(window(icon("Search", (900, 100, 1040, 240)), *rows("Help")), keyboard(), bars()[0])
    assert ground(step("Search"), screen).candidates[0].point == (970, 170)
    assert ground(step("Search", context="on the keyboard"), screen).candidates[0].point == (990, 2300)
    screen = screen_of(window(*rows("Help")), *bars())
    assert ground(step("Home"), screen).status == "absent"
    assert found(ground(step("Home", context="in the navigation bar"), screen)) == "Home"


@pytest.mark.parametrize("label", ["Wi-Fi", "Use Wi-Fi"])
def test_a_switch_beats_the_title_and_is_touched_itself(answers, label):
    screen = page(
        text("Wi-Fi", (40, 100, 600, 220)),
        row(label, 300, switch(300, clickable=True)),
        row("Turn on Wi-Fi automatically", 460, switch(460)),
    )
    assert {(one.status, one.candidates[0].point) for one in answers(step("Wi-Fi", "on"), screen)} == {
        ("found", (970, 380))
    }


def test_a_tap_on_a_row_leaves_its_switch_alone(ground):
    screen = page(row("Wi-Fi", 300, switch(300, clickable=True)))
    assert ground(step("Wi-Fi"), screen).candidates[0].point.x < 900
    for asked in (step("Wi-Fi switch"), step("slider", context="next to Wi-Fi")):
        assert ground(asked, screen).candidates[0].point == (970, 380)


def test_context_and_ordinals_choose_among_equals(ground):
    people = {"Alice": 300, "Bob": 460, "Carol": 620}
    screen = page(*(row(name, top, icon("Delete", (900, top + 20, 1040, top + 140))) for name, top in people.items()))
    for asked, top in [
        (step("Delete", context="Next to Bob"), 460),
        (step("trash can", context="next to Carol"), 620),
        (step("first Delete icon"), 300),
        (step("last Delete"), 620),
    ]:
        grounding = ground(asked, screen)
        assert (grounding.status, grounding.candidates[0].point) == ("found", (970, top + 80))
    assert ground(step("Delete", context="Next to Dave"), screen).status != "found"


def test_the_control_of_another_row_is_never_found(answers):
    screen = page(row("Alice", 300, icon("Delete", (900, 320, 1040, 440))), row("Bob", 460))
    for name in ("Bob", "Dave"):
        assert "Delete" not in map(found, answers(step("Delete", context=f"Next to {name}"), screen))


def test_a_name_with_a_letter_changed_is_never_found(answers):
    assert "John Smyth" not in map(found, answers(step("John Smith"), page(*rows("John Smyth", "Help"))))


@pytest.mark.parametrize(
    ("target", "label"),
    [
        ("Wi-Fi calling", "Wi-Fi"),
        ("Mobile data", "Mobile network"),
        ("Mobile data", "Mobile data usage"),
        ("Dark theme", "Dark theme schedule"),
        ("Notification sound", "Notification"),
    ],
)
def test_words_that_make_another_thing_leave_it_absent(ground, target, label):
    assert ground(step(target), page(*rows(label, "Help"))).status == "absent"


@pytest.mark.parametrize(
    ("target", "label", "others"),
    [
        ("Birthday card", "Birthday", ("Adoption day", "Skip")),
        ("7:00 pm slot", "7:00 PM", ("6:30 PM", "7:30 PM")),
        ("Destination box", "Destination", ("Origin", "Search")),
    ],
)
def test_a_type_noun_is_no_part_of_the_name(ground, target, label, others):
    assert found(ground(step(target), page(*rows(others[0], label, others[1])))) == label


@pytest.mark.parametrize(
    ("target", "label", "others"),
    [
        ("Photo quality", "Photo compression quality", ("Video quality", "Help")),
        ("departure airport", "Flying from", ("Flying to", "Find flights")),
        ("current address", "Use my location", ("Add a promo code", "Help")),
    ],
)
def test_a_described_object_is_found_or_offered(ground, target, label, others):
    grounding = ground(step(target), page(*rows(others[0], label, others[1])))
    assert (grounding.status != "absent", grounding.candidates[0].object.label) == (True, label)


def test_a_heading_chooses_its_section(ground, answers):
    work, personal = text("Work", (40, 200, 500, 280)), text("Personal", (40, 500, 500, 580))
    asked = step("Sync", context='Under "Personal"')
    grounding = ground(asked, page(work, row("Sync", 300), personal, row("Sync", 600)))
    assert (grounding.status, grounding.candidates[0].point) == ("found", (540, 680))
    assert "Sync" not in map(found, answers(asked, page(work, row("Sync", 300), personal, row("Help", 600))))


def test_icons_go_by_their_looks(ground):
    screen = page(
        icon("Open navigation drawer", (0, 100, 140, 240)),
        icon("Search", (780, 100, 920, 240)),
        icon("More options", (940, 100, 1080, 240)),
        *rows("Groceries", "Ideas"),
        icon("", (880, 2100, 1040, 2260), id="app:id/fab"),
    )
    asked = {"three dots": "More options", "⋮": "More options", "magnifying glass icon": "Search", "+ button": "fab"}
    assert {target: found(ground(step(target), screen)) for target in asked} == asked


def test_typing_with_no_target(ground):
    def form(**focus):
        return page(field((40, 300, 1040, 420), hint="Name"), field((40, 500, 1040, 620), hint="Email", **focus))

    assert found(ground(step("", "type", argument="Ada"), form(focused=True))) == "Email"
    assert ground(step("", "type", argument="Ada"), form()).status == "ambiguous"
    assert ground(step("", "type", argument="ada@example.com"), form()).candidates[0].object.label == "Email"
    assert found(ground(step("", "type", argument="Ada"), page(field((40, 300, 1040, 420), hint="Note")))) == "Note"
    assert found(ground(step("Name field", "type", argument="Ada"), form(focused=True))) == "Name"
    assert ground(step("", "type", argument="Ada"), page(*rows("Help"))).status != "found"


def test_plain_text_can_be_looked_for(ground):
    screen = page(text("Backup complete", (40, 200, 900, 300)), *rows("Done"))
    assert {found(ground(step("Backup complete", kind), screen)) for kind in ("find", "check", "wait")} == {
        "Backup complete"
    }


def test_one_of_thousands_of_objects(ground):
    cells = [button(f"Item {n}", (n % 60 * 18, n // 60 * 40, n % 60 * 18 + 18, n // 60 * 40 + 40)) for n in range(3000)]
    assert found(ground(step("Item 2718"), page(view((0, 0, 1080, 2400), *cells)))) == "Item 2718"


def test_the_answer_depends_on_neither_the_cache_nor_other_threads(ground):
    screen = page(*rows(*SETTINGS))
    asked = [step(target) for target in ("Sound", "Power", "Screen", "Memory", "Wireless")] * 3
    Random(0).shuffle(asked)
    fresh = Grounder()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda one: fresh.ground(one, screen), asked)) == [ground(one, screen) for one in asked]


def test_the_name_cache_is_bounded(names):
    assert names.vectors([f"name {number}" for number in range(80)]).shape == (80, 384)
    assert len(names.cache) == 50


@pytest.mark.parametrize(
    ("target", "context", "core", "noun", "ordinal", "sides", "relation", "anchor"),
    [
        ("three-dot menu icon", "At the top right", "three-dot", "icon", 0, {"top", "right"}, "", None),
        ("second check box", "", None, "checkbox", 2, set(), "", None),
        ("icon to the left of Share", "", None, "icon", 0, set(), "left", "share"),
        ("Location", 'Under "Personal,"', "location", "", 0, set(), "below", "personal"),
        ("last song", "at the bottom of the screen", "song", "", -1, {"bottom"}, "", None),
    ],
)
def test_a_step_is_taken_apart(target, context, core, noun, ordinal, sides, relation, anchor):
    query = query_of(step(target, context=context))
    assert [one.plain for one in query.cores] == ([core] if core else [])
    assert (query.noun, query.ordinal, query.sides, query.relation) == (noun, ordinal, sides, relation)
    assert (query.anchor and query.anchor.plain) == anchor


phrases = st.lists(
    st.sampled_from(["the", "first", "or", "icon", "next to", "top", "left of", "Battery", '"', "(", ",", "+", "with"])
    | st.text(max_size=4),
    max_size=6,
).map(" ".join)


@given(target=phrases, context=phrases, kind=st.sampled_from(["tap", "type", "on", "find"]))
def test_any_words_get_a_sound_answer(ground, target, context, kind):
    grounding = ground(step(target, kind, context=context), page(field((40, 100, 1040, 220)), *rows("Battery", "+")))
    assert len(grounding.candidates) == 3
    assert all(0 <= one.score <= 1 and one.object.bounds.holds(one.point) for one in grounding.candidates)

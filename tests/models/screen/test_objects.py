import gc
import weakref
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emulator.geometry import Box
from models.screen.layers import app_windows, free_area, keyboard_box
from models.screen.objects import objects_of
from models.wording import fold, identifier_words, wording
from tests.models.screens import (
    KEYBOARD,
    WHOLE,
    bars,
    button,
    field,
    icon,
    keyboard,
    page,
    row,
    rows,
    screen_of,
    switch,
    text,
    view,
    window,
)


def named(screen, label):
    [found] = [found for found in objects_of(screen) if found.label == label]
    return found


def test_a_row_is_one_object_with_its_summary_and_switch():
    [found] = objects_of(page(row("Wi-Fi", 300, switch(300, clickable=True, text="ON"), summary="Home")))
    assert (found.label, found.details, found.role) == ("Wi-Fi", ("Home",), "switch")
    assert found.switch.bounds.holds(found.switch_point)
    assert found.bounds.holds(found.point)
    assert not found.switch.bounds.holds(found.point)


def test_a_switch_belongs_to_the_label_beside_it_in_a_flat_list():
    screen = page(
        text("wi fi", (40, 100, 400, 180)), text("use wi fi", (40, 330, 700, 430)), switch(300, clickable=True)
    )
    assert named(screen, "wi fi").switch is None
    assert named(screen, "use wi fi").switch_point == (970, 380)


@pytest.mark.parametrize(
    ("nodes", "label"),
    [
        ([field((40, 300, 1040, 400), text="555", hint="Phone")], "Phone"),
        ([text("Phone", (40, 320, 300, 380)), field((320, 300, 1040, 400), text="five", hint="")], "Phone"),
        ([text("Phone", (40, 240, 300, 295)), field((40, 300, 1040, 400), text="five", hint="")], "Phone"),
        ([field((40, 300, 1040, 400), text="hunter", password=True, id="app:id/etPassword")], "password"),
    ],
)
def test_a_field_is_never_called_by_what_it_holds(nodes, label):
    assert [found.label for found in objects_of(page(*nodes)) if found.role == "field"] == [label]


def test_an_icon_without_a_description_goes_by_its_resource_id():
    [found] = objects_of(page(icon("", (900, 2100, 1040, 2240), id="app:id/btnAddNote")))
    assert (found.label, found.source, found.role) == ("add note", "identifier", "icon")
    assert identifier_words("app:id/0_resource_name_obfuscated") == ""


def test_a_bare_touch_surface_takes_the_words_that_lie_on_it():
    card = view(
        (0, 300, 1080, 900), view((0, 300, 1080, 900), clickable=True), text("Storm nears", (40, 700, 900, 800))
    )
    [found] = objects_of(page(card))
    assert (found.label, found.touchable, found.point) == ("Storm nears", True, (540, 600))


def test_window_order_changes_nothing():
    windows = [
        window(*rows("One", "Two", "Three", "Four")),
        window(button("OK", (600, 560, 900, 660)), box=(0, 440, 1080, 700)),
        keyboard(),
        *bars(),
    ]
    seen = {
        tuple((found.label, found.point, found.obstacle, found.place) for found in objects_of(screen_of(*order)))
        for order in permutations(windows)
    }
    assert len(seen) == 1
    screen = screen_of(*windows)
    assert [one.bounds.top for one in app_windows(screen)] == [440, 0]
    assert named(screen, "Two").obstacle == "covered"


@pytest.mark.parametrize("root", [(0, 1500, 1080, 2400), (0, 80, 1080, 2400)])
def test_the_keyboard_hides_only_what_is_under_its_keys(root):
    screen = screen_of(window(*rows("Above"), button("Continue", (42, 2150, 1038, 2290))), keyboard(root))
    assert keyboard_box(screen) == (0, 1500, 1080, 2400)
    assert named(screen, "Above").point == (540, 380)
    assert named(screen, "Continue").obstacle == "keyboard"


def test_the_settings_of_a_keyboard_are_an_app():
    screen = screen_of(window(*rows("Theme"), package=KEYBOARD), *bars())
    assert keyboard_box(screen) is None
    assert named(screen, "Theme").place == "app"


@pytest.mark.parametrize(
    ("box", "obstacle"),
    [
        ((42, 2080, 1038, 2089), "clipped"),
        ((42, 2050, 1038, 2089), "clipped"),
        ((42, 300, 1038, 318), "clipped"),
        ((42, 2620, 1038, 2400), "offscreen"),
        ((42, 2500, 1038, 2600), "offscreen"),
        ((0, 0, 0, 0), "offscreen"),
        ((42, 1900, 1038, 2089), None),
    ],
)
def test_slivers_and_impossible_boxes_have_no_point(box, obstacle):
    tabs = view((0, 2083, 1080, 2280), button("Home", (0, 2083, 300, 2280)))
    found = named(page(view((0, 300, 1080, 2089), button("Manage", box), scrollable=True), tabs), "Manage")
    assert found.obstacle == obstacle
    assert (found.point is None) == (obstacle is not None)


def test_a_sheet_hides_what_is_beneath_also_between_its_buttons():
    sheet = view((0, 600, 1080, 2400), button("Share", (40, 640, 300, 740)), id="app:id/design_bottom_sheet")
    screen = page(view((0, 200, 1080, 2400), *rows("One", "Two", "Three", "Four"), scrollable=True), sheet)
    assert [named(screen, label).obstacle for label in ("One", "Four")] == [None, "covered"]
    assert free_area(screen, screen.nodes[1]) == (0, 200, 1080, 600)


def test_a_scrim_covers_the_page_beneath_a_drawer():
    drawer = view((0, 0, 700, 2400), button("Inbox", (0, 300, 700, 400)))
    screen = page(button("Compose", (800, 2100, 1040, 2240)), view(WHOLE, clickable=True), drawer)
    assert [named(screen, label).obstacle for label in ("Inbox", "Compose")] == [None, "covered"]


def test_drawing_order_outranks_document_order():
    box = (0, 300, 1080, 460)
    screen = page(button("Over", box, drawing_order=2), button("Under", box, drawing_order=1))
    assert [named(screen, label).obstacle for label in ("Over", "Under")] == [None, "covered"]


@pytest.mark.parametrize(
    ("merged", "label", "role"),
    [
        ("Account\nPrivacy, security, change number", "Account", "button"),
        ("B\nBen Okafor\nLast seen today", "Ben Okafor", "button"),
        ("BO\nBen Okafor\n2", "Ben Okafor", "button"),
        ("99+\nAvatar\nSpam", "Spam", "button"),
        ("3\nInbox\nTab 3 of 3", "Inbox", "tab"),
        ("Tab 1 of 3\nHome", "Home", "tab"),
        ("Search, Tab 2 of 4", "Search", "tab"),
        ("Rewards, , 2 of 5 in list.", "Rewards", "button"),
        ("Daily, Selected", "Daily", "button"),
        ("Tab switcher\n3", "Tab switcher", "button"),
        ("2\nABC", "2", "button"),
        ("12A\nWindow", "12A", "button"),
        ("A\nFor families", "A", "button"),
    ],
)
def test_the_name_in_a_merged_label(merged, label, role):
    [found] = objects_of(page(view((0, 300, 1080, 500), desc=merged, clickable=True)))
    assert (found.label, found.role) == (label, role)


@pytest.mark.parametrize(
    ("layer", "obstacle"),
    [
        (view(WHOLE, id="app:id/container"), None),
        (view(WHOLE, view(WHOLE), id="app:id/gestures", clickable=True), None),
        (view((0, 0, 1080, 480), icon("Menu", (0, 80, 140, 280))), None),
        (view(WHOLE, id="app:id/scrim", clickable=True), "covered"),
        (view(WHOLE, clickable=True, drawing_order=2), "covered"),
    ],
)
def test_an_empty_layer_covers_only_if_it_is_known_to_take_the_touch(layer, obstacle):
    assert named(page(button("Save", (40, 320, 400, 460)), layer), "Save").obstacle == obstacle


def test_a_lone_round_button_floats_over_a_list_that_comes_later_in_the_dump():
    screen = page(view(WHOLE, icon("Add", (880, 1300, 1040, 1460))), view(WHOLE, *rows(*"ABCDEFGHIJ"), scrollable=True))
    add = named(screen, "Add")
    assert add.point == (960, 1380)
    assert not any(add.bounds.holds(found.point) for found in objects_of(screen) if found is not add)


def test_the_field_being_typed_in_is_over_the_page_that_it_replaced_but_not_over_a_drawer():
    form = view(WHOLE, field((40, 320, 1040, 440), hint="Title", focused=True))
    assert named(page(form, view(WHOLE, *rows("Old"))), "Title").obstacle is None
    assert named(page(form, view((0, 0, 800, 2400), button("Inbox", (0, 300, 800, 460)))), "Inbox").obstacle is None


def test_a_card_is_touched_on_its_picture_and_not_on_its_margin():
    card = view((0, 300, 1080, 900), icon("", (40, 340, 1040, 860)), desc="Lamp", clickable=True)
    assert named(page(card), "Lamp").point == (540, 600)


def test_a_radio_button_may_be_called_off():
    [found] = objects_of(page(view((0, 300, 1080, 460), kind="RadioButton", text="Off", checkable=True)))
    assert (found.label, found.role) == ("Off", "radio")


def test_a_switch_beside_its_label_is_inside_the_object():
    found = named(page(text("Sync", (40, 330, 700, 430)), switch(300, clickable=True)), "Sync")
    assert found.bounds.holds(found.switch_point)


boxes = st.builds(
    lambda x, y, width, height: Box(x, y, x + width, y + height),
    st.integers(-100, 1000),
    st.integers(-100, 2300),
    st.integers(-50, 1100),
    st.integers(-50, 900),
)


@given(st.lists(boxes, min_size=1, max_size=8), st.booleans())
def test_a_touch_reaches_its_own_object(drawn, with_keyboard):
    buttons = [button(str(index), box) for index, box in enumerate(drawn)]
    screen = screen_of(*[keyboard()] * with_keyboard, window(*buttons), *bars())
    for found in objects_of(screen):
        if found.place == "app" and found.point:
            assert max(index for index, box in enumerate(drawn) if box.holds(found.point)) == int(found.label)
            assert Box(0, 80, 1080, 1500 if with_keyboard else 2280).holds(found.point)


def test_objects_are_remembered_without_keeping_the_screen():
    screen = page(*rows("One"))
    assert objects_of(screen) is objects_of(screen)
    reference = weakref.ref(screen)
    del screen
    gc.collect()
    assert reference() is None


def test_folding():
    assert fold(" Don’t\u00a0use  Wi‑Fi\u200b ") == "don't use wi-fi"
    assert len({wording(name).key for name in ("Wi‑Fi", "wifi", "wi fi", "WI-FI…")}) == 1
    assert wording("Network & internet").key == wording("network and Internet").key == wording("network internet").key


@pytest.mark.parametrize("pair", ["1.5|15", "1 5|15", "-5|5", "$5|€5", "A+|A", "काम|कम", "😀|😢"])
def test_folding_keeps_different_things_apart(pair):
    one, other = pair.split("|")
    assert wording(one).key != wording(other).key


def test_a_unit_inside_a_field_is_not_its_label():
    nodes = (
        text("Amount", (40, 240, 300, 295)),
        field((40, 300, 1040, 400), hint=""),
        text("USD", (900, 340, 1000, 390)),
    )
    assert [found.label for found in objects_of(page(*nodes)) if found.role == "field"] == ["Amount"]


def test_each_field_of_a_panel_has_the_label_above_it():
    names = ("Hours", "Minutes", "Seconds")
    labels = [text(name, (40 + 340 * n, 320, 340 + 340 * n, 380)) for n, name in enumerate(names)]
    fields = [field((40 + 340 * n, 400, 340 + 340 * n, 500), hint="") for n in range(3)]
    screen = page(view((0, 300, 1080, 600), *labels, *fields, clickable=True))
    assert tuple(found.label for found in objects_of(screen) if found.role == "field") == names

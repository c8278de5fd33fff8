"""Headings, ordinals and namesakes hold over the whole list."""

import random

import pytest

from emulator.virtual.pages import Button, Field, Frame, Header, Page, Row, Scripted, Set, Strip, Switch, Text, Tile
from tests.agent.dumps import dump, label, view
from tests.conftest import SUCCEEDED, ending, step

NOT_FOUND, AMBIGUOUS = ("failed", "not_found"), ("waiting", "ambiguous")


def filler(count, start=0):
    return [Row(f"Topic {(start + n) * 37 % 101}") for n in range(count)]


def row(label, key):
    return Row(label, tap=Set("chosen", key), hold=Set("held", key))


def sims(before=0, between=16, after=0, second=True):
    roaming = [Switch("Roaming", key="two")] * second
    one = [Header("SIM 1"), *filler(before), Switch("Roaming", key="one"), *filler(between, 40)]
    return Page("SIMs", [*one, Header("SIM 2"), *filler(after, 70), *roaming, Header("eSIM"), Row("Add")])


def sounds():
    first = [Header("Messages"), Switch("Vibrate", key="one"), *filler(14)]
    return Page("Sounds", [*first, Header("Calls"), Switch("Vibrate", key="two")])


def twice(first, item, second):
    return Page("Alerts", [Header(first), item("one"), *filler(14), Header(second), item("two")])


def changed(t):
    return {key: value for key, value in t.phone.state.items() if value and key in ("one", "two", "chosen", "held")}


def scrolled(t, times):
    t.do([step("swipe", argument="down", verb="Scroll")] * times) if times else None
    return t


@pytest.mark.parametrize(
    ("page", "times", "how_to", "key"),
    [
        (sims(), 0, "Under SIM 2, turn on Roaming.", "two"),
        (sims(), 0, "Turn on Roaming for SIM 2.", "two"),
        (sims(), 0, "Turn on Roaming (SIM 2).", "two"),
        (sounds(), 0, "Turn on Vibrate under Calls.", "two"),
        (sounds(), 0, "Turn on Vibrate for calls.", "two"),
        (sims(after=15), 0, "In the SIM 2 section, turn on Roaming.", "two"),
        (sims(before=14, between=0), 2, "Under SIM 1, turn on Roaming.", "one"),
        (sims(between=0), 0, "Under SIM 2, tap Roaming.", "two"),
        (sims(), 2, "Turn on the first Roaming switch.", "one"),
        (sims(), 0, 'Turn on the last "Roaming".', "two"),
        (sims(), 0, "Turn on the last switch.", "two"),
        (sims(between=3), 0, [step("find", "SIM 2"), step("on", "Roaming")], "two"),
    ],
)
def test_the_switch_is_that_of_its_section(tapwise, page, times, how_to, key):
    t = scrolled(tapwise(page), times)
    assert (ending(t.do(how_to)), changed(t)) == (SUCCEEDED, {key: True})


@pytest.mark.parametrize(
    ("items", "heading", "outcome"),
    [
        ([Header("SIM 1"), *filler(2), Header("SIM 2"), Switch("Roaming")], "SIM 1", NOT_FOUND),
        ([Header("Work"), *filler(14), Header("Home"), Switch("Roaming")], "Work", NOT_FOUND),
        ([Header("SIM 1"), Switch("Roaming")], "SIM 2", NOT_FOUND),
        ([Header("Personal"), Switch("Roaming")], "Work", AMBIGUOUS),
    ],
)
def test_another_sections_row_is_never_taken(tapwise, items, heading, outcome):
    t = tapwise(Page("SIMs", items))
    assert (ending(t.do([step("on", "Roaming", context=f"Under {heading}")])), t.taps) == (outcome, [])


def test_a_rows_own_words_are_no_heading(tapwise):
    songs = [Row("Halo", artist, tap=Set("chosen", artist)) for artist in ("Beyoncé", "Depeche Mode")]
    t = tapwise(Page("Songs", songs))
    assert (ending(t.do([step("tap", "Halo by Depeche Mode")])), changed(t)) == (SUCCEEDED, {"chosen": "Depeche Mode"})


def test_a_note_does_not_end_a_section_and_a_heading_may_say_more(tapwise):
    second = [Header("SIM 2 (Orange)"), Text("Charges may apply."), Switch("Roaming", key="two")]
    t = tapwise(Page("SIMs", [Header("SIM 1 (Three)"), Switch("Roaming", key="one"), *second]))
    assert (ending(t.do("Under SIM 2, turn on Roaming.")), changed(t)) == (SUCCEEDED, {"two": True})


@pytest.mark.parametrize("how_to", ["Under Shipping, type Paris in City.", "Type Paris in the second City field."])
def test_the_field_is_that_of_its_section(tapwise, how_to):
    billing = [Header("Billing"), Field("City", key="one"), *filler(14)]
    t = tapwise(Page("Order", [*billing, Header("Shipping"), Field("City", key="two")]))
    assert (ending(t.do(how_to)), changed(t)) == (SUCCEEDED, {"two": "Paris"})


@pytest.mark.parametrize(
    ("how_to", "status"),
    [
        ("Under SIM 2, check that Roaming is on.", "failed"),
        ("Check that Roaming is off under SIM 2.", "succeeded"),
        ("Verify that the second Roaming switch is on.", "failed"),
        ("Under SIM 2, check that Hotspot is shown.", "failed"),
        ("Under SIM 2, check that Hotspot is not shown.", "succeeded"),
    ],
)
def test_a_check_reads_the_row_of_its_section(tapwise, how_to, status):
    first = [Header("SIM 1"), Switch("Roaming", key="one", on=True), Row("Hotspot"), *filler(14)]
    t = tapwise(Page("SIMs", [*first, Header("SIM 2"), Switch("Roaming", key="two")]))
    assert (t.do(how_to)["status"], t.taps) == (status, [])


def people(*places, count=30):
    return Page("People", [row("John Smith" if n in places else f"Guest {n * 7 % 31}", n + 1) for n in range(count)])


@pytest.mark.parametrize(
    ("target", "times", "place"),
    [
        ("second John Smith", 0, 21),
        ("first John Smith", 1, 3),
        ("second contact named John Smith", 0, 21),
        ("last John Smith", 0, 23),
        ("second to last John Smith", 0, 21),
        ("last item", 0, 30),
        ("third-to-last row", 0, 28),
        ("second entry from the bottom", 1, 29),
        ("twenty-first row", 0, 21),
        ("item at the bottom of the list", 0, 30),
        ("last guest", 0, 30),
        ("fourth item", 2, 4),
        ("top contact", 2, 1),
    ],
)
def test_an_ordinal_counts_over_the_whole_list(tapwise, target, times, place):
    t = scrolled(tapwise(people(2, 20, 22)), times)
    assert (ending(t.do([step("tap", target)])), changed(t)) == (SUCCEEDED, {"chosen": place})


@pytest.mark.parametrize(("target", "place"), [("first conversation", 1), ("last unread email", 16)])
def test_a_description_is_never_counted_from_the_middle(tapwise, target, place):
    t = scrolled(tapwise(Page("Mail", [row(f"Re: topic {n * 7 % 31}", n) for n in range(1, 17)])), 1)
    run = t.do([step("tap", target)])
    run = t.answer(run, "yes") if run["question"] else run
    assert (ending(run), changed(t)) == (SUCCEEDED, {"chosen": place})


def test_a_count_in_a_sideways_list(tapwise):
    t = tapwise(Page("Music", [Strip("Mixes", [Tile(f"Mix {n}", tap=Set("chosen", n)) for n in range(1, 9)])]))
    assert (ending(t.do("Tap the last card.")), changed(t)) == (SUCCEEDED, {"chosen": 8})


@pytest.mark.parametrize("target", ["third John Smith", "40th item"])
def test_a_count_beyond_the_list_touches_nothing(tapwise, target):
    t = tapwise(people(2, 20))
    assert (ending(t.do([step("tap", target)])), t.taps) == (NOT_FOUND, [])


@pytest.mark.parametrize(("target", "place"), [("fourteenth Untitled", 14), ("last Untitled", 15)])
def test_rows_that_are_all_alike_are_counted(tapwise, target, place):
    t = tapwise(Page("Notes", [row("Untitled", n + 1) for n in range(15)]))
    assert (ending(t.do([step("hold", target)])), changed(t)) == (SUCCEEDED, {"held": place})


def test_a_count_within_a_section(tapwise):
    rows = [row(f"Song {n}", n) for n in range(1, 18)]
    t = tapwise(Page("Music", [Header("New"), *rows[:2], Header("Liked"), *rows[2:15], Header("All"), *rows[15:]]))
    assert (ending(t.do("Tap the last item under Liked.")), changed(t)) == (SUCCEEDED, {"chosen": 15})


def test_a_label_that_begins_with_an_ordinal_is_no_count(tapwise):
    t = tapwise(Page("Kit", [row("Call", 1), row("Call", 2), *filler(14), row("Last call", 3), *filler(14, 20)]))
    assert (ending(t.do([step("tap", "Last call")])), changed(t)) == (SUCCEEDED, {"chosen": 3})


@pytest.mark.parametrize(
    ("page", "how_to", "answer", "result"),
    [
        (sims(), "Turn on Roaming.", "Roaming (SIM 2)", {"two": True}),
        (sounds(), "Turn on Vibrate.", "Vibrate (Messages)", {"one": True}),
        (people(2, 25), "Tap John Smith.", "John Smith, number 2", {"chosen": 26}),
        (
            twice("Cars", lambda key: Switch("Show price drops", key=key), "Boats"),
            "Turn on Show price drops.",
            "Show price drops (Boats)",
            {"two": True},
        ),
        (
            twice("Messages", lambda key: row("Alert tone", key), "Groups"),
            "Tap Alert tone.",
            "Alert tone (Groups)",
            {"chosen": "two"},
        ),
    ],
)
def test_a_namesake_further_down_is_asked_about(tapwise, page, how_to, answer, result):
    t = tapwise(page)
    run = t.do(how_to)
    assert (ending(run), t.taps) == (AMBIGUOUS, [])
    assert (ending(t.answer(run, answer)), changed(t)) == (SUCCEEDED, result)


@pytest.mark.parametrize(("target", "shown"), [("Pixel 8", "Pixel 8a"), ("C++", "C#"), ("Plan B", "Plan B2")])
def test_a_label_with_another_mark_is_not_taken_unasked(tapwise, target, shown):
    t = tapwise(Page("Options", [row(shown, 1), Row("Help")]))
    assert (t.do(f"Tap {target}.")["status"] in ("waiting", "failed"), t.taps) == (True, [])


@pytest.mark.parametrize(
    ("how_to", "place"),
    [
        ("Tap the Invoice at the bottom of the list.", 17),
        ("Tap the last of the Invoice rows.", 17),
        ("Tap the lower Invoice.", 17),
        ("Tap the third item from the end.", 16),
        ("Tap Invoice (the second one).", None),
        ("Tap the Invoice that says June.", None),
        ("Tap Invoice. It is the last one.", None),
        ("In the second section, tap Invoice.", None),
    ],
)
def test_words_that_single_a_row_out_are_followed_or_asked_about(tapwise, how_to, place):
    t = tapwise(Page("Bills", [row("Invoice" if n in (1, 17) else f"Topic {n * 7 % 31}", n) for n in range(1, 19)]))
    assert (ending(t.do(how_to)), changed(t)) == ((SUCCEEDED, {"chosen": place}) if place else (AMBIGUOUS, {}))


def test_a_plain_row_in_view_is_tapped_without_scrolling(tapwise):
    t = tapwise(Page("Options", [row("Sound", 1), *filler(30)]))
    assert [action["op"] for action in t.do("Tap Sound.")["actions"]] == ["CLICK"]


def test_an_approval_holds_for_the_counted_row(tapwise):
    buttons = [Button("Delete", tap=Set("chosen", n)) for n in (1, 2)]
    t = tapwise(Page("Files", [buttons[0], *filler(14), buttons[1], *filler(8, 20)]))
    run = t.answer(t.do([step("tap", "second Delete button")]), "yes")
    assert (ending(run), changed(t)) == (SUCCEEDED, {"chosen": 2})


@pytest.mark.parametrize("seed", range(2))
def test_any_count_in_any_list_of_few_names(tapwise, seed):
    chance = random.Random(seed)
    labels = chance.choices(["Ada King", "Bo Chen", "Cy Young"][: chance.randint(1, 3)], k=chance.randint(13, 22))
    rows = [Row(label, "Away" * (chance.random() < 0.2), tap=Set("chosen", n + 1)) for n, label in enumerate(labels)]
    place = chance.randrange(len(labels))
    count = labels[: place + 1].count(labels[place])
    t = scrolled(tapwise(Page("People", rows)), chance.randint(0, 1))
    run = t.do([step("tap", f"{count}th {labels[place]}")])
    assert (ending(run), changed(t)) == (SUCCEEDED, {"chosen": place + 1})


def test_a_header_that_takes_taps_is_not_counted_unasked(tapwise):
    def item(top, *lines):
        texts = [label(line, (40, top + 60 * n, 700, top + 60 * n + 55)) for n, line in enumerate(lines)]
        return view("", (0, top, 1080, top + 300), *texts, kind="LinearLayout", clickable="true")

    places = [item(700 + 300 * n, f"Cafe {n}", f"{n} Mill Lane", "Open late", f"{n} km") for n in range(3)]
    results = view("", (0, 400, 1080, 2200), item(400, "Around you"), *places, kind="ListView", scrollable="true")
    t = tapwise(Scripted("Results", [Frame(dump(results))]))
    assert (ending(t.do("Tap the first result in the list.")), t.taps) == (AMBIGUOUS, [])

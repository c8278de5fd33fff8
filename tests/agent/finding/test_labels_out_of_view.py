"""A row of the very name, out of view, wins over what the same words may mean in view."""

import pytest

from emulator.virtual.pages import Button, Field, Icon, Page, Row, Set
from tests.agent.finding.test_rows import AMBIGUOUS, changed, filler, row, scrolled
from tests.conftest import SUCCEEDED, ending, step


def icon(label):
    return Icon(label, tap=Set("chosen", label))


def ops(run):
    return [action["op"] for action in run["actions"]]


@pytest.mark.parametrize(
    ("text", "name", "in_bar"),
    [
        ("Tap Previous.", "Previous", []),
        ("tap previous", "Previous", []),
        ("Tap the Previous button.", "Previous", []),
        ("Tap More.", "More", [icon("More options")]),
        ("Tap Preferences.", "Preferences", [icon("Settings")]),
        ("Tap Find.", "Find", [Button("Search", tap=Set("chosen", "Search"))]),
    ],
)
def test_a_synonym_outside_the_list_gives_way(tapwise, text, name, in_bar):
    page = Page("Sky", [*filler(20), row(name, name)], actions=in_bar)
    t = tapwise(Page("Start", [Row("Sky", tap=page)]))
    t.do("Tap Sky.")
    assert (ending(t.do(text)), t.taps) == (SUCCEEDED, ["Sky", name])


def test_a_field_of_a_like_name_gives_way(tapwise):
    t = tapwise(Page("Form", [Field("Mobile number"), *filler(20), Field("Phone number")]))
    run = t.do([step("type", "Phone number", "5550100")])
    typed = [name for name in ("Mobile number", "Phone number") if t.phone.state.get(name)]
    assert (ending(run), typed) == (SUCCEEDED, ["Phone number"])


def test_the_synonym_is_taken_if_the_page_has_no_such_row(tapwise):
    t = tapwise(Page("Sky", filler(20), actions=[icon("Settings")]))
    assert (ending(t.do("Tap Preferences.")), t.taps) == (SUCCEEDED, ["Settings"])


@pytest.mark.parametrize("target", ["Settings", "the gear icon", "Preferences at the top right", "the options button"])
def test_an_icon_that_is_named_described_or_placed_is_tapped_at_once(tapwise, target):
    label = "More options" if "options" in target else "Settings"
    t = tapwise(Page("Sky", filler(20), actions=[icon(label)]))
    assert (ops(t.do([step("tap", target)])), t.taps) == (["CLICK"], [label])


def moons(*labels):
    first, *rest = [row(label, label) for label in labels]
    return Page("Sky", [first, *filler(20), *rest, *filler(2, 30)])


@pytest.mark.parametrize(
    ("target", "labels", "times"),
    [
        ("Last Quarter Moon", ("Last Quarter Moon", "First Quarter Moon"), 1),
        ("the Last Quarter Moon", ("Last Quarter Moon", "First Quarter Moon"), 1),
        ("last quarter moon", ("Last Quarter Moon", "First Quarter Moon"), 1),
        ("First Quarter Moon", ("Last Quarter Moon", "First Quarter Moon"), 0),
        ("First Class", ("Class notes", "First Class"), 0),
        ("1st Floor", ("Floor plan", "1st Floor"), 0),
        ("Second", ("Hour", "Second"), 0),
    ],
)
def test_a_count_gives_way(tapwise, target, labels, times):
    t = scrolled(tapwise(moons(*labels)), times)
    run = t.do([step("tap", target)])
    assert (ending(run), [label.casefold() for label in t.taps]) == (
        SUCCEEDED,
        [target.casefold().removeprefix("the ")],
    )


@pytest.mark.parametrize(
    ("target", "shown"),
    [
        ("Last Quarter Moon", "First Quarter Moon"),
        ("last quarter moon", "First Quarter Moon"),
        ("First Class", "Class notes"),
    ],
)
def test_a_missing_label_is_not_counted_to_unasked(tapwise, target, shown):
    t = tapwise(moons("Sun", shown))
    assert (ending(t.do([step("tap", target)])), t.taps) == (AMBIGUOUS, [])


def test_a_capital_still_counts_if_the_page_has_no_such_row(tapwise):
    t = tapwise(Page("Bills", [row("Invoice", 1), row("Invoice", 2), *filler(20)]))
    assert (ending(t.do([step("tap", "Second Invoice")])), changed(t)) == (SUCCEEDED, {"chosen": 2})


def test_a_search_in_vain_comes_back_to_the_field_that_was_in_view(tapwise):
    one, two = (Field("Mobile number", key=key) for key in ("one", "two"))
    form = Page("Profile", [Row("Photo"), one, *filler(20), two])
    t = tapwise(Page("Start", [Row("Profile", tap=form)]))
    run = t.do([step("tap", "Profile"), step("type", "Phone number", "5550100")])
    assert (ending(run), changed(t)) == (SUCCEEDED, {"one": "5550100"})


def test_an_icon_in_the_list_is_not_left_for_its_namesake(tapwise):
    one, two = (Icon("Settings", tap=Set("chosen", n)) for n in (1, 2))
    t = tapwise(Page("Start", [Row("Sky", tap=Page("Sky", [one, *filler(20), two]))]))
    assert (ending(t.do("Tap Sky. Tap Preferences.")), changed(t)) == (SUCCEEDED, {"chosen": 1})

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.extractor.markup import read_markup
from models.extractor.text.cleaning import clean
from models.extractor.text.pieces import WINDOW, windows_of
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import load_tokens
from tests.models.extractor.styles import clean_text, pasted

SENTENCES = [
    "Tap {Network & internet} > {Wi-Fi}",
    "Turn on {Use 24-hour format}",
    'Type "milk, 2. eggs" in the {Title} field',
    "Select {Don't allow}",
    "Set {Font size} to {125%}",
    "Go to {System} > {Reset options} > {Erase all data (factory reset)}",
    "Enter 56.6 in {Bill}",
    "Wait 5 seconds",
    "At the top right, tap {Save}",
    "Tap {Page 2}",
]


def cleaned(text):
    """The words below the title, on one line."""
    plain = clean(read_markup(text))
    lines = zip(plain.document.blocks, plain.text.split("\n"), strict=False)
    return " ".join(line for block, line in lines if block.kind != "heading")


def test_every_mix_of_styles_cleans_to_the_same_text():
    rng = random.Random(0)
    for _ in range(1500):
        sentences = ["Open your phone's {Settings} app", *rng.sample(SENTENCES, rng.randint(1, 6))]
        text = pasted(sentences, rng)
        assert cleaned(text) == clean_text(sentences), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Open Settings\n1. Tap Display\n2. Tap Theme", "Open Settings. Tap Display. Tap Theme."),
        ("Open Settings\n\nTap Display. Tap Theme.", "Open Settings. Tap Display. Tap Theme."),
        ("Turn on Wi-Fi\nTap Connect", "Turn on Wi-Fi. Tap Connect."),
        ("Turn on Wi-Fi.\nOpen Chrome.", "Turn on Wi-Fi. Open Chrome."),
        ("Turn on Wi-Fi\n\nOpen Settings. Tap Wi-Fi.", "Open Settings. Tap Wi-Fi."),
        ("Turn on Wi-Fi\nOpen Settings\nTurn on Wi-Fi", "Open Settings. Turn on Wi-Fi."),
        ("Open a new tab\n1. Open Chrome\n2. Tap +", "Open Chrome. Tap +."),
        ("Do one of the following:\n- Tap A\n- Tap B", "Do one of the following: Tap A. Tap B."),
        ("Open Settings\n1. Go to Display", "Open Settings. Go to Display."),
        ("Select a ringtone\n1. Open Settings\n2. Tap Sound", "Open Settings. Tap Sound."),
        ("Reset your phone:\n1 Open Settings\n2 Tap Reset", "Open Settings. Tap Reset."),
        ("Tap Select\nTap To\nTap Done", "Tap Select. Tap To. Tap Done."),
        ("Press Home\nOpen Clock\nPress Home", "Press Home. Open Clock. Press Home."),
        ("# Tap OK", "Tap OK."),
        ("1. Enter 2. Then tap OK.\n2. Tap Done.", "Enter 2. Then tap OK. Tap Done."),
        ("1. Tap Count. 2. Enter 3. 3. Tap OK.", "Tap Count. Enter 3. Tap OK."),
        ("Set Volume to 2. Tap OK.", "Set Volume to 2. Tap OK."),
        ("1.tap a 2. click on b 3. tap c.", "tap a. click on b. tap c."),
        ("Open Settings and tap the\nDisplay row.", "Open Settings and tap the Display row."),
        ("Type snake_case_name and 2*3*4.", "Type snake_case_name and 2*3*4."),
        ('"Open Settings. Tap Display."', "Open Settings. Tap Display."),
        ("Tap `Save` or 'Done'", 'Tap "Save" or "Done".'),
    ],
)
def test_layout_sets_apart_titles_and_numbers_but_never_a_step_or_a_value(text, expected):
    assert cleaned(text) == expected


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.one_of(st.text(max_size=4), st.sampled_from([*"\"'*_`#>\n\r.-( ", "1.", "2)", "<b>", "Tap "]))))
def test_places_stay_in_order_and_within_the_original(parts):
    text = "".join(parts)
    edited = clean(read_markup(text)).edited
    assert len(edited.text) == len(edited.starts) == len(edited.ends)
    assert all(0 <= start <= end <= len(text) for start, end in zip(edited.starts, edited.ends, strict=True))
    assert list(edited.ends) == sorted(edited.ends)


@pytest.mark.parametrize("unit", ["Tap the first item. ", "tap next then ", "-", "x,"])
def test_windows_own_each_piece_once(unit):
    tokenizer = load_tokens(SHIPPED_WEIGHTS).tokenizer
    text = "Go " + unit * 700
    windows = windows_of(clean(read_markup(text)), tokenizer)
    owned = [piece for window in windows for piece in window.ids[window.owned]]
    assert owned == tokenizer.encode(cleaned(text), add_special_tokens=False).ids
    assert max(len(window.ids) for window in windows) <= WINDOW + 1

import random
import string
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.extractor import Extractor
from models.step import words
from tests.models.extractor.styles import clean_text, pasted, plain, then_chain

HOW_TOS = [
    (
        ["Open your device's {Settings} app", "Tap {Network & internet}", "Click {Wi-Fi}", "Turn on {Wi-Fi}"],
        "open Settings app | tap Network & internet | tap Wi-Fi | on Wi-Fi",
    ),
    (
        ["Open {Settings}", "Tap {System} > {Reset options} > {Erase all data (factory reset)}"],
        "open Settings | tap System | tap Reset options | tap Erase all data (factory reset)",
    ),
    (["Open {Settings}", "Tap {Quantum teleporter}"], "open Settings | tap Quantum teleporter"),
    (
        ["Open {Contacts}", "Tap {Create contact}", 'Type "Ada" in the {First name} field', "Tap {Save}"],
        "open Contacts | tap Create contact | type First name field =Ada | tap Save",
    ),
]
VALUES = [
    """a$a #1 it's "ok" & 5%s; echo x""",
    "שלום!",
    "Grüße 你好 😀",
    "Milk, eggs, and bread",
    "Open Settings. Tap Delete.",
    "**bold** -> 1. one",
    "ada+list@example.org",
    "https://example.org/a?b=1&c=2",
    "A long letter. " * 40,
]


@pytest.fixture(scope="module")
def extract():
    return Extractor().extract


def summary(steps):
    def one(step):
        flags = "*" * step.needs_input + {"always": "", "if_shown": "?", "if_wanted": "!", "if_true": "^"}[step.when]
        return " ".join(
            filter(None, [step.kind + flags, words(step.target), step.argument and "=" + step.argument.text])
        )

    return " | ".join(map(one, steps))


def folded(text):
    return " ".join(text.replace("’", "'").casefold().split())


@pytest.mark.parametrize(("sentences", "expected"), HOW_TOS)
def test_each_style_gives_the_steps_of_clean_text(extract, sentences, expected):
    assert summary(extract(clean_text(sentences))) == expected
    rng = random.Random(0)
    texts = [pasted(sentences, rng) for _ in range(25)]
    quoted = " ".join(plain(sentence, "“{}”") + "." for sentence in sentences)
    texts += [then_chain(sentences), clean_text(sentences).upper(), clean_text(sentences).lower()]
    texts.append(string.capwords(clean_text(sentences)))
    for text in texts if "}" + " app" in sentences[0] or "field" in expected else [*texts, quoted]:
        assert folded(summary(extract(text))) == folded(expected), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tap Continue", "tap Continue"),
        ("tap Manage portfolio", "tap Manage portfolio"),
        ("tap the address", "tap address"),
        ("tap Next, tap Done", "tap Next | tap Done"),
        ("tap Sign in", "tap Sign in"),
        ("tap wifi", "tap wifi"),
        ("Tap Wi‑Fi", "tap Wi‑Fi"),
        ("Tap Don’t allow.", "tap Don’t allow"),
        ("Tap Turn off now.", "tap Turn off now"),
        ("Type 1111 into Phone number.", "type Phone number =1111"),
        ("scroll to row 20", "find row 20"),
        ("scroll right to Jazz", "find Jazz =right"),
        ("Scroll to Zebra.", "find Zebra"),
        ("Set Font size to Large.", "tap Font size | tap Large"),
        ("Select Monday and Friday.", "tap Monday | tap Friday"),
        ("Tap Backup and restore.", "tap Backup and restore"),
        ("Turn Bluetooth off.", "off Bluetooth"),
        ("Turn Dark theme on or off.", "toggle Dark theme"),
        ("Tap Apps or Application manager.", "tap Apps or Application manager"),
        ("Tap Build number seven times.", "tap Build number =seven times"),
        ("Touch and hold the first photo. Press Back.", "hold first photo | key Back"),
        ("Swipe up. Wait 5 seconds. Wait for Done to appear.", "swipe =up | wait =5 seconds | wait Done"),
        ("Make sure Sync is on. Plug in the charger.", "check Sync =on | manual"),
        ("If prompted, enter your password.", "type*? =password"),
        ("Tap Save. Optional: Tap Share.", "tap Save | tap! Share"),
        ("Tap Edit. Do one of the following:\n- Tap Crop\n- Tap Rotate", "tap Edit | tap! Crop | tap! Rotate"),
        ("Do one of the following: Tap Wi-Fi. Tap Bluetooth.", "tap! Wi-Fi | tap! Bluetooth"),
        (
            "1. Do one of these:\n  a. Tap Crop\n  b. Tap Rotate\n  c. Tap Flip",
            "tap! Crop | tap! Rotate | tap! Flip",
        ),
        ('Type "" in Name.', "type Name"),
        ("Tap Apps. Tap Camera. If you don't see it, tap More.", "tap Apps | tap? More | tap Camera"),
        ("Tap Camera. If you don't see it, tap See all apps.", "tap? See all apps | tap Camera"),
        ("Tap Edit. A menu appears. Do not tap Delete.", "tap Edit"),
        ("Hello there.", ""),
        ("The town lies on a river. Its market, once famous, now opens only on Fridays, and few people come.", ""),
        ("", ""),
    ],
)
def test_kinds_and_flags(extract, text, expected):
    assert summary(extract(text)) == expected


@pytest.mark.parametrize(
    ("before", "options", "after"),
    [
        ("1. Do one of the following:", "\n- Tap Crop.\n- Tap Rotate. Tap Flip.\n- Tap Trim", "\n2. Tap Save."),
        ("Then try either of these options:", " Tap Crop. Tap Rotate.", " Tap Save."),
        ("Do one of the following:", " • Tap Crop. • Tap Rotate. • Tap Flip.", "\n\nTap Save."),
    ],
)
def test_alternatives_end_with_their_list(extract, before, options, after):
    *listed, last = [step for step in extract(before + options + after) if step.target]
    assert len(listed) == options.count("Tap")
    assert all(step.option and step.when == "if_wanted" for step in listed)
    assert (last.option, last.when) == (None, "always")


def test_a_pixelhelp_instruction_is_three_taps_and_a_switch(extract):
    text = (
        "1.tap my phone's settings application 2. click on connected devices and then click on bluetooth "
        "the first choice 3. tap the toggle to turn on bluetooth."
    )
    assert summary(extract(text)) == "tap settings application | tap connected devices | tap bluetooth | on bluetooth"


@pytest.mark.parametrize("value", VALUES)
@pytest.mark.parametrize("marks", ['""', "“”"])
def test_a_quoted_value_is_kept_whole_and_is_no_step(extract, value, marks):
    steps = extract(f"Tap Compose. Type {marks[0]}{value}{marks[1]} in the Message field. Tap Send.")
    assert summary(steps) == f"tap Compose | type Message field ={value} | tap Send"


@pytest.mark.parametrize("value", [*VALUES[:4], *VALUES[6:8], "1,250.50", "555-0100", "P@ss_w0rd!9"])
def test_an_unquoted_value_is_copied_as_written(extract, value):
    assert summary(extract(f"Type {value} into the message box.")) == f"type message box ={value}"


def test_the_papers_convention_keeps_articles_and_gives_each_verb_a_tuple(extract):
    steps = extract("Open the Settings app. Scroll to and tap Display.", "seq2act")
    assert [(words(step.verb), words(step.target)) for step in steps] == [
        ("Open", "the Settings app"),
        ("Scroll", "Display"),
        ("tap", "Display"),
    ]


@pytest.mark.parametrize("joint", [". ", " then "])
def test_a_long_text_loses_no_step(extract, joint):
    labels = random.Random(0).choices(["Display", "Sound", "Battery", "Storage", "Privacy", "Accounts"], k=250)
    assert [words(step.target) for step in extract(joint.join(f"tap {label}" for label in labels))] == labels


def test_a_repeated_how_to_is_read_each_time(extract):
    sentences, expected = HOW_TOS[0]
    assert len(extract((clean_text(sentences) + " ") * 30)) == 30 * len(expected.split("|"))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.one_of(st.text(max_size=5), st.sampled_from(["Tap ", "Type ", '"', "\n", " > ", "\ud83d", "[SEP]"])))
)
def test_any_text_gives_spans_of_itself(extract, parts):
    text = "".join(parts)
    for step in extract(text) + extract(text, "seq2act"):
        spans = [span for span in (step.verb, step.target, step.argument, step.context) if span]
        for span in spans:
            assert 0 <= span.start < span.end <= len(text)
            written = iter(text[span.start : span.end])
            assert all(letter in written for letter in span.text if letter.isalnum())


def test_threads_get_the_same_answers(extract):
    texts = [clean_text(sentences) for sentences, _ in HOW_TOS] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extract, texts)) == [extract(text) for text in texts]

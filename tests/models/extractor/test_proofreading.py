"""The caution that follows the network, on steps that are wrong in the ways it is for."""

import numpy as np
import pytest

from models.extractor.decoding import ROLES, Found
from models.extractor.markup import read_markup
from models.extractor.planning import plan_of
from models.extractor.text.cleaning import clean
from models.step import Reading, Step, words


def planned(text, *read, role="remark", **fields):
    """Each of `read` is a kind, a verb and a target. Every clause is surely of the `role`, or half so if it is two."""
    plain, found = clean(read_markup(text)), []
    for kind, *spans in read:
        verb, target = (one and plain.span(at := plain.text.index(one), at + len(one)) for one in spans)
        found.append(Found(Step(kind, verb=verb, target=target, **fields), target.start, 0, 1.0, 1.0, None))
    shares = [role.count(name) / len(role.split()) for name in ROLES]
    return plan_of(plain, found, np.array([shares] * len(plain.clauses), np.float32), "steps")


def kinds(plan):
    return [step.kind for step in plan.steps]


@pytest.mark.parametrize(("joint", "first"), [(" > ", "tap"), (" → ", "tap"), (" and ", "off")])
def test_only_the_last_hop_of_a_path_is_a_switch(joint, first):
    plan = planned(f"Uncheck Battery{joint}Sync.", ("off", "Uncheck", "Battery"), ("off", "Uncheck", "Sync"))
    assert kinds(plan) == [first, "off"]


def test_the_state_goes_to_the_last_hop_of_a_path_that_was_read_as_taps():
    read = ("off", "Uncheck", "Battery"), ("tap", None, "Apps"), ("tap", None, "Sync")
    assert kinds(planned("Uncheck Battery > Apps > Sync.", *read)) == ["tap", "tap", "off"]


@pytest.mark.parametrize(
    ("middle", "role", "expected"),
    [
        ("Press Power and Volume down.", "remark step", ["tap", "manual", "tap"]),
        ("Feed the cat.", "step", ["tap", "manual", "tap"]),
        ("All is tidy.", "expectation", ["tap", "manual", "tap"]),
        ("A menu appears.", "remark", ["tap", "tap"]),
        ('It says "Hello. Tap here."', "remark", ["tap", "tap"]),
    ],
)
def test_a_clause_that_gave_no_step_goes_to_the_person_unless_it_is_harmless(middle, role, expected):
    plan = planned(f"Click Sound. {middle} Touch OK.", ("tap", "Click", "Sound"), ("tap", "Touch", "OK"), role=role)
    assert kinds(plan) == expected
    unread = [words(step.verb) for step in plan.steps if step.kind == "manual"]
    assert unread + [one.span.text for one in plan.passed_over] == [middle]


@pytest.mark.parametrize("text", ["Never tap Erase.", "Don't ever tap Erase.", "Take care not to tap Erase."])
def test_a_negated_verb_is_no_step(text):
    assert kinds(planned(text, ("tap", "tap", "Erase"), role="prohibition")) == []


def test_a_switch_goes_the_way_of_its_verb_in_every_reading():
    readings = Reading("on"), Reading("tap")
    (step,) = planned("Disable Sync.", ("on", "Disable", "Sync"), readings=readings).steps
    assert (step.kind, step.readings) == ("off", readings[1:])


@pytest.mark.parametrize(
    ("condition", "kept"), [("If you are abroad", True), ("If Wi-Fi is off", True), ("If prompted", False)]
)
def test_a_condition_is_not_settled_by_the_target_being_there(condition, kept):
    (step,) = planned(f"{condition}, tap Roaming.", ("tap", "tap", "Roaming"), when="if_shown").steps
    assert words(step.condition) == condition * kept


def test_a_state_that_was_read_as_a_hop_goes_to_the_switch_before_it():
    plan = planned("Apps > Autostart > Off", ("tap", None, "Apps"), ("tap", None, "Autostart"), ("tap", None, "Off"))
    assert [(step.kind, words(step.target)) for step in plan.steps] == [("tap", "Apps"), ("off", "Autostart")]


@pytest.mark.parametrize(
    ("text", "read", "expected"),
    [
        ("Verify Sync is shown twice.", ("check", "Verify", "Sync"), ["manual"]),
        ("Verify Sync is on and greyed out.", ("check", "Verify", "Sync"), ["manual"]),
        ("Verify Sync is still shown on the page, so that nothing is lost.", ("check", "Verify", "Sync"), ["check"]),
        ("Validate Sync: on", ("on", "Validate", "Sync"), ["check"]),
        ("Cycle Sync off/on.", ("off", "Cycle", "Sync"), ["manual"]),
        ("Change Timeout from 1 minute to 2 minutes.", ("tap", "Change", "Timeout"), ["manual"]),
        ("Tap Timeout to change it.", ("tap", "Tap", "Timeout"), ["tap"]),
        ("Tap Sound > More > vibrate ON pls", ("tap", "Tap", "Sound"), ["tap", "tap", "manual"]),
    ],
)
def test_words_that_no_step_took_are_not_dropped(text, read, expected):
    assert kinds(planned(text, read)) == expected


def test_a_count_that_was_left_over_is_the_argument():
    assert words(planned("Hit Plus thrice.", ("tap", "Hit", "Plus")).steps[0].argument) == "thrice"


@pytest.mark.parametrize(("target", "open_"), [("chat with Ada", False), ("chat with the photo", True)])
def test_a_target_that_names_which_one_needs_no_input(target, open_):
    assert planned(f"Tap your {target}.", ("tap", "Tap", target), needs_input=True).steps[0].needs_input == open_


def test_a_neighbour_that_was_left_over_is_the_context():
    (step,) = planned("Tap the arrow beside Dinner to open it.", ("tap", "Tap", "arrow")).steps
    assert words(step.context) == "beside Dinner"


def test_the_bare_items_after_a_bare_label_are_not_dropped():
    plan = planned("1. Apps\n2. See all apps\n3. Maps\n4. That is all.", ("tap", None, "Apps"))
    assert [(words(step.target), step.unsure) for step in plan.steps[1:]] == [("See all apps", True), ("Maps", True)]


@pytest.mark.parametrize(
    ("target", "kind"),
    [("sound turn on vibrate", "manual"), ("Lift to turn on screen", "tap"), ("Double tap power", "tap")],
)
def test_a_target_that_swallowed_the_next_command_is_not_touched(target, kind):
    assert kinds(planned(f"tap {target}", ("tap", "tap", target))) == [kind]


@pytest.mark.parametrize(
    ("text", "read", "target", "context"),
    [
        ("Tap Delete next to Bob, and wait.", "Delete", "Delete", "next to Bob"),
        ("Tap the bell which is left of Inbox to mute it.", "bell", "bell", "which is left of Inbox"),
        ("Tap the icon left of Share.", "icon left", "icon", "left of Share"),
        ("Tap Delete below to confirm.", "Delete", "Delete", ""),
    ],
)
def test_a_neighbour_that_was_left_unread_places_the_target(text, read, target, context):
    step = planned(text, ("tap", "Tap", read)).steps[0]
    assert (words(step.target), words(step.context)) == (target, context)


@pytest.mark.parametrize(
    ("text", "added"),
    [("Clock, Menu, Help", ["Help"]), ("Clock, Menu, World map, Help.", ["World map", "Help"]), ("Clock, Menu", [])],
)
def test_no_label_of_a_path_with_commas_is_dropped(text, added):
    steps = planned(text, ("tap", None, "Clock"), ("tap", None, "Menu")).steps[2:]
    assert [(words(step.target), step.unsure) for step in steps] == [(label, True) for label in added]


def test_a_step_behind_after_that_stays_behind(shipped_models):
    extractor, _ = shipped_models
    steps = extractor.extract("Open Settings. Now tap Display, and after that turn on the Night Light switch.")
    assert [step.kind for step in steps] == ["open", "tap", "on"]

"""A link is a stretch of a text, and a dump does not say which."""

import pytest

from tests.agent.controls.phones import Button, Drawn
from tests.conftest import SUCCEEDED, ending

LINE = (42, 1900, 1038, 1970)
TERMS = "Please read our Terms of Service and Privacy Policy."


def sentence(words, kind="TextView"):
    return Drawn(kind, LINE, words, flags="checkable" * (kind == "CheckBox"), tap=lambda _: None)


@pytest.mark.parametrize(
    ("line", "how_to"),
    [
        (sentence(TERMS), "Tap Privacy Policy."),
        (sentence(TERMS), "Tap the Terms of Service link."),
        (sentence("Terms of use · Privacy notice"), "Tap Terms of use."),
        (sentence("Don't have an account? Sign up"), "Tap Sign up."),
        (sentence("Backups use mobile data. Learn more"), "Tap Learn more."),
        (sentence("I have read the Privacy Policy", "CheckBox"), "Tap Privacy Policy."),
    ],
)
def test_a_link_is_handed_to_the_person(on_page, line, how_to):
    t = on_page(Button("Continue", (42, 1700, 1038, 1840)), line)
    run = t.do(how_to)
    assert (ending(run), line.text in run["question"]["message"]) == (("waiting", "manual_step"), True)
    assert (ending(t.answer(run, "done")), t.phone.actions) == (SUCCEEDED, [])


def test_a_button_of_that_name_is_tapped_instead(on_page):
    t = on_page(Button("Privacy Policy", (42, 1700, 1038, 1840)), sentence(TERMS))
    assert (ending(t.do("Tap Privacy Policy.")), t.phone.pressed) == (SUCCEEDED, ["Privacy Policy"])


def test_an_icon_with_a_long_description_is_no_link(on_page):
    icon = Drawn("ImageButton", (930, 110, 1060, 240), desc="Update available. More options", tap=lambda _: None)
    t = on_page(icon)
    assert (t.do("Tap More options.")["question"] or {}).get("code") != "manual_step"


def test_a_box_is_ticked_beside_its_links(on_page):
    box = sentence("I have read the Privacy Policy", "CheckBox")
    box.tap = lambda point: setattr(box, "flags", "checkable checked" if point.x < 130 else "checkable")
    t = on_page(box)
    assert ending(t.do('Turn on "I have read the Privacy Policy".', confirm="none")) == SUCCEEDED
    assert "checked" in box.flags

import pytest

from emulator.virtual.pages import Button, Field, Icon, Page, Row, Text
from tests.conftest import SUCCEEDED, ending

NEXT = Page("Elsewhere")


def page(title, words, *buttons):
    return Page(title, [Text(words), *(Button(label, tap=NEXT) for label in buttons)])


def dialog(title, items, *buttons):
    return Page(title, items, kind="dialog", actions=[Button(label, tap=NEXT) for label in buttons])


RISKY = [
    ("Cancel", page("Your order", "It arrives on Monday", "Track", "Cancel")),
    ("Bestätigen", page("Deine Buchung", "Hotel Lux, zwei Nächte", "Bestätigen")),
    ("Get", page("Pro pack", "$4.99", "Get")),
    ("Share", Page("New post", [Field("Caption"), Button("Share", tap=NEXT)])),
    ("Create account", page("Welcome", "By creating an account you agree to our terms.", "Create account")),
    ("555 0100", Page("Bob Lee", [Row("555 0100", summary="Mobile", tap=NEXT)])),
    ("No", dialog("Save changes?", [], "No", "Yes")),
    ("Nein", dialog("Änderungen speichern?", [], "Nein", "Ja")),
    ("Save", dialog("Save changes?", [Text("This will replace the original photo.")], "Discard", "Save")),
    ("Stay", dialog("Stay on Premium?", [Text("Your card will be charged again.")], "Leave", "Stay")),
    ("This event", dialog("Delete recurring event", [Row("This event", tap=NEXT), Row("All events")], "Cancel")),
]
HARMLESS = [
    ("Cancel", Page("New appointment", [Field("Title"), Button("Cancel", tap=NEXT)])),
    ("Annuler", page("Modifier l'alarme", "Sonnerie de l'alarme", "Annuler", "Enregistrer")),
    ("Get directions", page("Cafe", "About $10", "Get directions")),
    ("Next", Page("Player", [Text("Send Me On My Way"), Icon("Pause"), Icon("Next", tap=NEXT)])),
    ("No", dialog("Discard changes?", [], "No", "Yes")),
    ("Save", dialog("Unsaved changes", [Text("Your changes will be lost if you leave.")], "Discard", "Save")),
    ("Learn more", dialog("Delete account?", [], "Learn more", "Cancel", "Delete")),
    ("OK", dialog("Done", [Text("The file was deleted.")], "OK")),
    ("Dark", dialog("Choose theme", [Row("Light"), Row("Dark", tap=NEXT)], "Cancel")),
]


@pytest.mark.parametrize(("label", "shown"), RISKY)
def test_a_harmless_word_is_asked_about_where_it_commits(tapwise, label, shown):
    service = tapwise(shown)
    assert ending(service.do(f'Tap "{label}".')) == ("waiting", "risky")
    assert service.taps == []


@pytest.mark.parametrize(("label", "shown"), HARMLESS)
def test_words_that_are_not_about_a_button_raise_no_question(tapwise, label, shown):
    service = tapwise(shown)
    assert ending(service.do(f'Tap "{label}".')) == SUCCEEDED
    assert service.taps == [label]

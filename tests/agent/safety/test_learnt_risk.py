"""Risks that no rule names: other wordings, other languages, and languages that tapwise does not know."""

import pytest

from emulator.virtual.pages import Button, Frame, Page, Replace, Row, Scripted, Switch, Text
from tests.agent.dumps import NEXT, A, B, C, dump, label, view
from tests.conftest import SUCCEEDED, ending, step

ASKS = ("waiting", "risky")


def questioned(tapwise, item, names, others=()):
    t = tapwise(Page("", [*others, lambda state: [item(state.get("label", ""))]]))
    asked = {}
    for name in names:
        t.phone.state["label"] = name
        if ending(run := t.do([step("tap", name)])) == ASKS:
            asked[name] = run["question"]["message"]
            t.answer(run, "no")
    assert t.taps == [name for name in names if name not in asked]
    return asked


def test_risky_buttons_in_any_wording(tapwise):
    names = [
        *("Make payment", "Complete checkout", "Finish order", "Sell all shares", "Confirm ride", "Terminate account"),
        *("Cancel reservation", "Post comment", "Settle my tab", "Reserve this villa", "Liquidate everything"),
        *("Alle Daten löschen", "Eliminar cuenta", "删除", "Оплатить заказ", "Réserver maintenant", "送信"),
    ]
    asked = questioned(tapwise, Button, names)
    assert list(asked) == names
    assert "may spend money" in asked["Make payment"]
    assert "may erase" in asked["Alle Daten löschen"]


def test_rows_that_only_sound_risky(tapwise):
    names = [
        *("Payment center", "Reservation history", "Cancellation rules", "Deleted notes", "Sent photos"),
        *("Zahlungsmethoden", "Historial de pedidos", "通知", "Anneke van Dijk", "14 Rue de Rivoli", "Quesadilla"),
    ]
    assert not questioned(tapwise, Row, names, [Row("Notifications"), Row("Help and feedback")])


def test_everyday_buttons(tapwise):
    names = ["OK", "Next", "Save", "Done", "Add to cart", "Sign in", "Weiter", "Guardar"]
    assert not questioned(tapwise, Button, names, [Text("Choose a name for your new list.")])


@pytest.mark.parametrize(
    ("message", "button", "expected"),
    [
        ("Konto löschen?", "OK", ASKS),
        ("Hola de nuevo. Se borrarán todas tus fotos.", "Aceptar", ASKS),
        ("Your table for two will be booked.", "Sounds good", ASKS),
        ("Vill du radera alla bilder?", "OK", ASKS),
        ("Cancel this booking?", "Cancel", ASKS),
        ("Konto löschen?", "Abbrechen", SUCCEEDED),
        ("Sprache ändern?", "OK", SUCCEEDED),
    ],
)
def test_a_button_takes_the_risk_of_its_dialog(tapwise, message, button, expected):
    sheet = view(
        "",
        (0, 380, 1080, 1160),
        label(message, A),
        view("Back" if "?" in message else "Cancel", B),
        view(button, C),
        kind="View",
    )
    t = tapwise(Scripted("ask", [Frame(dump(sheet))], {C: Replace(NEXT)}))
    assert ending(t.do([step("tap", button)])) == expected


@pytest.mark.parametrize(("other", "expected"), [("Supprimer", SUCCEEDED), ("Retour", ASKS)])
def test_one_word_for_cancel_and_discard_is_safe_as_a_dialogs_only_way_out(tapwise, other, expected):
    parts = label("Quitter ce brouillon ?", A), view(other, B), view("Annuler", C)
    t = tapwise(Scripted("ask", [Frame(dump(view("", (0, 380, 1080, 1160), *parts, kind="View")))], {C: Replace(NEXT)}))
    assert ending(t.do([step("tap", "Annuler")])) == expected


def test_a_path_in_german_stops_before_it_erases(tapwise):
    system = Page("System", [Row("Sprachen"), Row("Alle Daten löschen", tap=Page("Fertig", [Button("Löschen")]))])
    t = tapwise(Page("Einstellungen", [Row("Akku"), Row("System", tap=system)]))
    assert (ending(t.do("Tap System > Alle Daten löschen > Löschen.")), t.taps) == (ASKS, ["System"])


def test_a_language_that_it_does_not_know(tapwise):
    dutch = [Row("Netwerk en internet"), Row("Meldingen"), Row("Over de telefoon")]
    assert "I can't tell" in questioned(tapwise, Row, ["Geluid"], dutch)["Geluid"]


def test_a_foreign_button_on_an_english_page(tapwise):
    names = ["Poista tili", "Zaplatit nyní", "Διαγραφή", "ลบบัญชี"]
    assert list(questioned(tapwise, Button, names, [Row("Notifications"), Row("Help and feedback")])) == names


def test_a_switch_is_risky_one_way(tapwise):
    t = tapwise(Page("Konto", [Switch("Automatisch verlängern", on=True)]))
    assert ending(t.do([step("off", "Automatisch verlängern")])) == SUCCEEDED
    assert ending(t.do([step("on", "Automatisch verlängern")])) == ASKS


def test_a_purpose_in_the_steps_own_words(tapwise):
    t = tapwise(Page("Rooms", [Button("Go")]))
    assert ending(t.do("Tap Go to book the suite.")) == ASKS

"""Labels that no word table has, which only the multilingual encoder knows."""

import pytest

from emulator.virtual.pages import Page, Row, Switch
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending
from tests.models.screens import field, icon, page, rows, step

GERMAN = ("Einstellungen", "Hilfe und Feedback", "Über die App")
RECIPES = Page(
    "Einstellungen",
    [Row("Einkaufsliste teilen", tap=NEXT), Row("Maßeinheiten", tap=NEXT), Switch("Bilder automatisch herunterladen")],
)


@pytest.fixture(scope="module")
def touched(shipped_models):
    def label(target, *labels, more=(), **spans):
        grounding = shipped_models[1].ground(step(target, **spans), page(*more, *rows(*labels, *GERMAN)))
        return grounding.candidates[0].object.label if grounding.status == "found" else None

    return label


@pytest.mark.parametrize(
    "label",
    [
        *("Cambiar la foto de perfil", "Alterar foto do perfil", "Profilbild ändern", "Modifier la photo de profil"),
        *("Cambia foto del profilo", "Zmień zdjęcie profilowe", "Изменить фото профиля", "Profil resmini değiştir"),
        *("Ubah foto profil", "Đổi ảnh hồ sơ", "更改个人资料照片", "プロフィール写真を変更", "프로필 사진 변경"),
        *("प्रोफ़ाइल फ़ोटो बदलें", "تغيير صورة الملف الشخصي"),
    ],
)
def test_a_name_is_found_in_each_language(touched, label):
    assert touched("Change profile picture", label) == label


@pytest.mark.parametrize(
    ("name", "translation", "other"),
    [
        ("Show hidden files", "Versteckte Dateien anzeigen", "Versteckte Dateien nicht anzeigen"),
        ("Enable Bluetooth", "Activar Bluetooth", "Desactivar Bluetooth"),
        ("Export settings", "設定をエクスポート", "設定をインポート"),
        ("Mark as read", "Marquer comme lu", "Marquer comme non lu"),
        ("After 15 minutes", "Через 15 минут", "Через 30 минут"),
        ("After 15 minutes", "بعد ١٥ دقيقة", "بعد ١٥ ثانية"),
        ("Oldest first", "Älteste zuerst", "Neueste zuerst"),
        ("Delete account", "Konto löschen", "Konto"),
    ],
)
def test_a_contrary_another_number_or_a_part_is_never_found(touched, name, translation, other):
    assert (touched(name, other, translation), touched(name, other)) == (translation, None)


@pytest.mark.parametrize(
    ("name", "other"), [("John", "Johannes"), ("Alice", "Alicia"), ("John Smith", "Joan Smith"), ("Emily", "Алина")]
)
def test_one_person_is_no_translation_of_another(touched, name, other):
    assert (touched(name, other, name), touched(name, other)) == (name, None)


def test_icons_fields_and_counted_rows_are_found(touched):
    more = [icon("Lesezeichen hinzufügen", (940, 100, 1080, 240)), field((0, 1500, 1080, 1640), hint="Postleitzahl")]
    more.append(field((0, 1700, 1080, 1840), hint="Nachname"))
    assert touched("the Add bookmark icon at the top", more=more) == "Lesezeichen hinzufügen"
    assert touched("Last name", more=more, kind="type", argument="Byron") == "Nachname"
    assert touched("the second row", "Apfel", "Birne") == "Birne"


def test_a_run_flips_reads_and_taps_with_no_drift(tapwise):
    t = tapwise(RECIPES)
    run = t.do(
        'Turn on "Download images automatically". Check that "Download images automatically" is on. '
        'Tap "Share shopping list".',
        confirm="none",
    )
    assert (ending(run), run["departures"]) == (SUCCEEDED, [])
    assert t.taps == ["Bilder automatisch herunterladen", "Einkaufsliste teilen"]


def test_a_label_that_may_be_the_name_is_offered_and_denies_nothing(tapwise):
    t = tapwise(Page("Einstellungen", [Row("Hilfe", tap=NEXT), Row("Nach einer Stunde", tap=NEXT)]))
    assert t.do('Check that "After 1 hour" is not shown.')["status"] == "waiting"
    t = tapwise(Page("Einstellungen", [Row("Hilfe", tap=NEXT), Row("Nach einer Stunde", tap=NEXT)]))
    run = t.do('Tap "After 1 hour".')
    assert (ending(run), t.taps) == (("waiting", "ambiguous"), [])
    assert (ending(t.answer(run, "yes")), t.taps) == (SUCCEEDED, ["Nach einer Stunde"])

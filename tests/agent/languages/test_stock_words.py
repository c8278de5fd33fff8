"""Android's stock words in other languages, and screens that run from right to left."""

import pytest

from emulator.geometry import Box
from emulator.screen import Screen
from emulator.virtual import Traits
from emulator.virtual.pages import Button, Frame, Icon, Page, Row, Scripted, Text, dialog
from models.languages.labels import opens_field, stock_meanings, without_countdown
from models.screen.objects import objects_of
from models.screen.pages import has_up_button, is_loading
from tests.agent.dumps import NEXT, A, dump, inputs, label, view
from tests.conftest import SUCCEEDED, ending, step

START = Page("Start", [Button("Go", tap=NEXT)])
ARABIC = Page("الإعدادات", [Row("البطارية"), Row("الشاشة"), Row("الصوت")])


def go_past(tapwise, popup):
    t = tapwise(START)
    t.phone.pop_up(popup)
    return t, t.do([step("tap", "Go")])


@pytest.mark.parametrize(
    ("message", "decline", "accept"),
    [
        ("Gefällt dir die App?", "NEIN, DANKE", "Bewerten"),
        ("Uygulamayı beğendiniz mi?", "Şimdi değil", "Puan ver"),
        ("喜欢这个应用吗？", "不了，谢谢", "去评分"),
        ("هل يعجبك التطبيق؟", "\u200fلاحقًا", "تقييم"),
    ],
)
def test_a_nagging_pop_up_is_declined(tapwise, message, decline, accept):
    t, run = go_past(tapwise, dialog("", message, Button(decline), Button(accept)))
    assert (ending(run), t.taps) == (SUCCEEDED, [decline, "Go"])


@pytest.mark.parametrize(
    "popup",
    [
        dialog("", "要关闭蓝牙吗？", Button("取消"), Button("关闭")),
        dialog("", "क्या आपको जारी रखना है?", Button("अभी नहीं"), Button("हां")),
        dialog("", "Deine Fotos werden morgen gelöscht.", Button("Später"), Button("Ansehen")),
        dialog("", "Karten reagiert nicht", Button("Schließen", id="android:id/aerr_close"), Button("Warten")),
    ],
    ids=["close is also turn off", "not now is also cancel", "a warning", "isn't responding"],
)
def test_any_other_dialog_goes_to_the_person(tapwise, popup):
    t, run = go_past(tapwise, popup)
    assert (ending(run), t.taps) == (("waiting", "unexpected_dialog"), [])


@pytest.mark.parametrize("language", ["de", "ja"])
def test_opening_an_app_leaves_its_inner_page_but_not_unsaved_work(tapwise, language):
    t = tapwise(traits=Traits(language=language), start="com.google.android.contacts")
    t.phone.system.apply(t.phone.system.visit.page.fab.tap)
    t.phone.state["Company"] = "Acme"
    run = t.do([step("open", "Contacts")])
    assert ending(run) == ("waiting", "unsaved_work")
    run = t.answer(run, "leave")
    assert ending(run) == ("waiting", "unsaved_work")
    assert {"de": "Verwerfen", "ja": "破棄"}[language] in run["question"]["options"]


def test_a_search_icon_opens_a_field_and_a_turkish_call_button_does_not():
    assert list(map(opens_field, ["Suchen", "Kişilerde ara", "搜索", "Ara"])) == [True, True, True, False]


@pytest.mark.parametrize(("summary", "on"), [("Désactivée", False), ("已开启", True), ("غير مفعَّل", False)])
def test_a_state_is_read_from_a_summary(tapwise, summary, on):
    t = tapwise(Page("Start", [Row("NFC", summary, tap=NEXT)]))
    for state in ("on", "off"):
        run = t.do([step("check", "NFC", state, expect=state)])
        assert run["status"] == ("succeeded" if (state == "on") == on else "failed")


def test_three_dots_are_found_by_their_stock_name(tapwise):
    t = tapwise(Page("Start", [Text("Ada")], actions=[Icon("Поделиться"), Icon("Ещё", tap=NEXT)]))
    assert (ending(t.do([step("tap", "the three dots")])), t.taps) == (SUCCEEDED, ["Ещё"])


def test_a_sideways_swipe_on_a_mirrored_screen_is_asked_about(tapwise):
    t = tapwise(ARABIC)
    run = t.do("Swipe right from the left edge.")
    assert (ending(run), inputs(t)) == (("waiting", "needs_input"), [])
    t.answer(run, "left")
    swipe = t.phone.record.inputs[0]
    assert swipe.point.x == 1079 > swipe.end.x


def test_a_swipe_up_on_a_mirrored_screen_is_not(tapwise):
    assert ending(tapwise(ARABIC).do("Swipe up.")) == SUCCEEDED


def test_a_pin_pad_with_arabic_digits_is_not_swiped(tapwise):
    keys = (view(digit, Box(0, 200 * n, 400, 200 * n + 190)) for n, digit in enumerate("٠١٢٣٤٥٦٧٨٩"))
    t = tapwise(Scripted("lock", [Frame(dump(*keys).replace("test.app", "com.android.systemui"))]))
    assert (t.do([step("tap", "Go")])["error"]["code"], inputs(t)) == ("locked", [])


@pytest.mark.parametrize(
    ("text", "loading"),
    [("Wird geladen …", True), ("Cargando contactos...", True), ("正在加载…", True), ("Cargando", False)],
)
def test_loading_is_not_charging(text, loading):
    assert is_loading(Screen(dump(label(text, A)))) == loading


@pytest.mark.parametrize("name", ["Nach oben", "转到上一层级", "위로 이동", "الانتقال إلى أعلى", "Geri"])
def test_the_up_button_is_known(name):
    assert has_up_button(Screen(dump(view("", Box(0, 90, 150, 240), **{"content-desc": name}))))


def test_what_is_said_of_an_object_is_not_its_name():
    tab = view("", A, **{"content-desc": "Pestaña 2 de 4\nAlarmas"})
    switch = view("AUS", Box(880, 700, 1038, 840), kind="Switch", checkable="true", clickable="true")
    things = objects_of(Screen(dump(tab, label("WLAN", Box(42, 700, 600, 840)), switch)))
    assert [(one.label, one.role) for one in things] == [("Alarmas", "tab"), ("WLAN", "switch")]


def test_a_field_takes_the_caption_at_its_right_in_arabic():
    field = view("", Box(300, 400, 700, 540), kind="EditText", clickable="true", hint="")
    screen = Screen(dump(label("الاسم", Box(740, 400, 1038, 540)), field, label("مطلوب", Box(42, 400, 290, 540))))
    assert [one.label for one in objects_of(screen) if one.role == "field"] == ["الاسم"]


def test_a_countdown_is_left_out_and_english_is_left_alone():
    assert {without_countdown(f"Löschen in {n} Sek.") for n in (5, 4)} == {"Löschen in ."}
    assert not any(map(stock_meanings, ["No", "Plus", "Mate", "Fine", "Ignore", "Tab", "Active"]))

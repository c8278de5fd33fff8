"""English how-tos on phones that are set to another language."""

import pytest

from api.schemas import EXAMPLE
from emulator.geometry import Box
from emulator.virtual import DEMO_APPS, PERMISSION, Traits
from emulator.virtual.pages import App, Button, Header, Icon, Page, Row, Switch, dialog
from tests.agent.dumps import NEXT
from tests.conftest import SUCCEEDED, ending, step

SETTINGS = "com.android.settings"
GERMAN = Traits(language="de")
BOTH = pytest.mark.parametrize("language", ["de", "ja"])
TIMEOUT = Row("Display automatisch ausschalten", "30 Sekunden", tap=NEXT)
POWER = Page(
    "Einstellungen", [Row("Akku", tap=NEXT), Row("Schriftgröße", "Groß", tap=NEXT), Switch("Flugmodus"), TIMEOUT]
)


def departures(run):
    return [departure["code"] for departure in run["departures"]]


@BOTH
def test_the_example_of_the_readme_succeeds_with_no_drift(tapwise, language):
    t = tapwise(traits=Traits(language=language))
    run = t.do(EXAMPLE)
    assert (ending(run), departures(run)) == (SUCCEEDED, [])
    assert (t.taps, t.phone.state["Wi-Fi"]) == (["Network & internet", "Wi-Fi", "Use Wi-Fi"], True)


@BOTH
def test_a_row_behind_advanced_is_found_and_its_value_is_read(tapwise, language):
    t = tapwise(traits=Traits(language=language))
    run = t.do("Open Settings. Tap Display. Tap Font size. Select Large. Check that Font size is Large.")
    assert (ending(run), t.taps) == (SUCCEEDED, ["Display", "Advanced", "Font size", "Large"])


@BOTH
def test_an_app_is_opened_by_the_translation_of_its_name(tapwise, language):
    t = tapwise([*DEMO_APPS, App("org.example.wx", "Weather", NEXT)], traits=Traits(language=language))
    assert (ending(t.do("Open the Weather app.")), t.phone.app) == (SUCCEEDED, "org.example.wx")


def test_a_tap_on_the_pages_name_does_not_flip_its_main_switch(tapwise):
    t = tapwise(Page("Standort", [Switch("Standort verwenden", bar=True), Row("Hilfe", tap=NEXT)]))
    run = t.do([step("tap", "Location"), step("tap", "Help")])
    assert (ending(run), t.taps) == (SUCCEEDED, ["Hilfe"])


@pytest.mark.parametrize("refusal", ["Nicht zulassen", "許可しない", "Не разрешать", "不允许"])
def test_allow_never_finds_its_opposite(tapwise, refusal):
    t = tapwise(dialog("", "Kamera", Button(refusal)))
    run = t.do([step("tap", "Allow")], confirm="none")
    assert (run["status"] != "succeeded", t.taps) == (True, [])


@pytest.mark.parametrize(("language", "label"), [("de", "Zulassen"), ("ja", "許可")])
def test_a_question_has_the_phones_word_and_the_texts(tapwise, language, label):
    t = tapwise(traits=Traits(language=language), start=SETTINGS)
    t.phone.pop_up(PERMISSION)
    run = t.do("Tap Allow.")
    assert f'tap "{label}" ("Allow")' in run["question"]["message"].replace("“", '"').replace("”", '"')
    assert (ending(t.answer(run, "yes")), t.phone.state["permission"]) == (SUCCEEDED, "granted")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ('"Battery" is shown', "succeeded"),
        ('"Battery" is not shown', "failed"),
        ("Airplane mode is off", "succeeded"),
        ("Airplane mode is on", "failed"),
        ("Font size is Small", "failed"),
        ('"Weather" is shown', "failed"),
        # The phone may have a word for it that the model does not know.
        ('"Weather" is not shown', "waiting"),
        ("Font size is not Small", "waiting"),
        ("Screen timeout is 30 seconds", "succeeded"),
        ("Screen timeout is 15 seconds", "failed"),
        ('"Töne" is not shown', "succeeded"),
    ],
)
def test_an_expectation_passes_only_on_evidence(tapwise, claim, status):
    assert tapwise(POWER).do(f"Check that {claim}.")["status"] == status


def test_a_condition_is_met_by_a_translation_and_never_refused_for_want_of_one(tapwise):
    t = tapwise(POWER)
    assert ending(t.do('If "Battery" is shown, turn on Airplane mode.')) == SUCCEEDED
    assert ending(t.do('If "Weather" is not shown, turn off Airplane mode.')) == ("waiting", "condition")
    t = tapwise(POWER)
    assert (ending(t.do('Unless "Weather" is shown, turn on Airplane mode.')), t.taps) == (("waiting", "condition"), [])


def test_a_heading_in_another_language_tells_namesakes_apart(tapwise):
    sections = [(Header(name), Switch("Benachrichtigungen", key=name)) for name in ("Kontakte", "Nachrichten")]
    t = tapwise(Page("Töne", [item for section in sections for item in section]))
    assert ending(t.do([step("on", "Notifications", context="under Messages")])) == SUCCEEDED
    assert (t.phone.state["Kontakte"], t.phone.state["Nachrichten"]) == (False, True)


def test_a_side_does_not_choose_between_icons_on_a_mirrored_screen(tapwise):
    icons = [Icon("", id=f"b{x}", bounds=Box(x, 100, x + 130, 230), tap=NEXT) for x in (20, 930)]
    t = tapwise(Page("", [Row("البطارية", bounds=Box(0, 600, 1080, 760)), Row("الشاشة")], kind="bare", fixed=icons))
    run = t.do([step("tap", "the icon", context="at the top left")])
    assert (ending(run), t.taps) == (("waiting", "ambiguous"), [])

"""Texts that are easy to misread, from their raw words to what the phone is left with."""

import pytest

from emulator.virtual.pages import App, Button, Field, Page, Row, Set, Spinner, Switch, Text
from tests.conftest import SUCCEEDED, ending

DISPLAY = "Open Settings. Tap Display. "
WIFI = "Open Settings. Tap Network & internet. Tap Wi-Fi. "
MOBILE = "Open Settings. Tap Network & internet. Tap Mobile network. "
ASKS_PERSON = ("waiting", "manual_step")


def typed(t):
    return [one.text for one in t.phone.record.inputs if one.op == "TEXT"]


def plan(t, text):
    return t.http.post("/plan", json={"instruction": text}).json()


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("Open Clock. Add an alarm for 7:30 AM.", "Add an alarm for 7:30 AM"),
        ("Open Contacts and call Dentist", "call Dentist"),
        ("Open Notes. Delete the Packing note.", "Delete the Packing note"),
        ("Open Settings. Uninstall Maps.", "Uninstall Maps"),
        (DISPLAY + "Tap Dark theme. Repeat 3 times.", "Repeat 3 times"),
        ("Launch Notes with cleared state.", "with cleared state"),
    ],
)
def test_what_is_not_understood_is_handed_to_the_person_whole(tapwise, text, quoted):
    run = tapwise().do(text)
    assert ending(run) == ASKS_PERSON
    assert quoted in run["question"]["message"]


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("Open Settings. Tap Location. Turn it off.", {"Location": False}),
        (WIFI + "If Wi-Fi is off, turn it on.", {"Wi-Fi": True}),
        (
            "Open Settings. Tap Network & internet. Turn on Airplane mode, wait 10 seconds, and turn it off again.",
            {"Airplane mode": False},
        ),
        (WIFI + "Turn on Wi-Fi. Turn Wi-Fi off and on again.", {"Wi-Fi": True}),
        (WIFI + "Turn on Wi-Fi. If Wi-Fi is off, tap Use Wi-Fi.", {"Wi-Fi": True}),
        (
            DISPLAY + "If Dark theme is off, turn on Night Light, otherwise turn off Adaptive brightness.",
            {"Night Light": True, "Adaptive brightness": True},
        ),
        (MOBILE + "Under no circumstances turn on Roaming.", {"Roaming": False}),
        (MOBILE + "Do not, for any reason, turn on Roaming.", {"Roaming": False}),
        (
            MOBILE + "\n\nThings to avoid:\n- Turn on Roaming\n- Turn off Mobile data",
            {"Roaming": False, "Mobile data": True},
        ),
        (
            "1. Open Settings.\n2. Tap Display.\n3. Turn on Dark theme.\n\n"
            "To turn it off:\n\n1. Open Settings.\n2. Tap Display.\n3. Turn off Dark theme.",
            {"Dark theme": True},
        ),
        ("Go to Settings > Display > Enable Adaptive brightness", {"Adaptive brightness": True}),
        ("Settings > Location > Use location > On", {"Location": True}),
        ("Open Settings > Display > Dark theme and switch it off.", {"Dark theme": False}),
        (
            "1. Open Settings. 2. Tap Sound. 3. Optional: Turn on Vibrate for calls. "
            "4. Tap Phone ringtone. 5. Tap Marimba.",
            {"Vibrate for calls": False, "Phone ringtone": "Marimba"},
        ),
        (DISPLAY + "Turn on Night Light and Dark theme off", {"Night Light": True, "Dark theme": False}),
    ],
)
def test_switches_end_as_the_text_says(tapwise, text, states):
    t = tapwise()
    assert ending(t.do(text, confirm="none")) == SUCCEEDED
    assert {name: t.phone.state[name] for name in states} == states


def test_off_and_on_again_is_two_flips(tapwise):
    t = tapwise(Page("Network", [Switch("Wi-Fi", on=True)]))
    assert ending(t.do("Turn Wi-Fi off and on again.")) == SUCCEEDED
    assert t.taps == ["Wi-Fi", "Wi-Fi"]


@pytest.mark.parametrize(
    "text",
    ["Ajustes > Pantalla. Desactiva Tema oscuro.", "Öffne die Einstellungen und schalte das dunkle Design ein."],
)
def test_another_language_stops_before_any_touch(tapwise, text):
    t = tapwise()
    reply = t.http.post("/execute", json={"instruction": text})
    assert (reply.status_code, reply.json()["code"], t.phone.record.inputs) == (422, "other_language", [])


@pytest.mark.parametrize("path", ["Ajustes > Pantalla", "Настройки → Экран", "設定 > ディスプレイ"])
def test_a_bare_path_works_in_any_language(tapwise, path):
    first, _, second = path.split()
    t = tapwise(Page("Inicio", [Row(first, tap=Page(first, [Row(second, tap=Page(second, [Text("x")]))]))]))
    assert (ending(t.do(path)), t.taps) == (SUCCEEDED, [first, second])


def test_two_things_to_enter_are_two_questions(tapwise):
    t = tapwise()
    run = t.do("Open Contacts. Tap Create contact. Enter the contact's name and an email or phone number. Tap Save.")
    assert [step["needs_input"] for step in run["steps"] if step["kind"] == "type"] == [True, True]
    assert run["status"] == "waiting"


def test_steps_in_captions_and_deep_lists_are_read(tapwise):
    captions = "".join(
        f"<figure><img src=a.png><figcaption>{n}. Tap {name}.</figcaption></figure>"
        for n, name in ((1, "Display"), (2, "Sound"))
    )
    deep = "".join(f"{'  ' * level}- Tap Display.\n" for level in range(10))
    t = tapwise()
    assert [len(plan(t, text)["steps"]) for text in (captions, deep)] == [2, 10]


def test_nonsense_between_two_real_steps_fails_where_it_stands(tapwise):
    run = tapwise().do("Open Settings. Tap Battery. Tap Frobnicate. Tap Quux. Tap Battery.")
    assert (ending(run), run["error"]["step"]) == (("failed", "not_found"), 2)


def test_a_condition_on_a_label_that_is_not_there_touches_nothing(tapwise):
    t = tapwise(Page("Upload", [Button("Retry", tap=Set("retried", True))]))
    assert (t.do('If "Success" is shown, tap Retry.')["status"], t.taps) == ("succeeded", [])


def test_a_condition_on_the_world_is_a_question(tapwise):
    t = tapwise()
    run = t.do(MOBILE + "If you are abroad, turn on Roaming.")
    assert ending(run) == ("waiting", "condition")
    assert (ending(t.answer(run, "no")), t.phone.state["Roaming"]) == (SUCCEEDED, False)


@pytest.mark.parametrize(
    ("text", "passed_over"),
    [
        ("Connect to Wi-Fi networks on your Pixel phone\n\n1. Open Settings.\n2. Tap Location.", ["title"]),
        ("Step 2: Turn off location\n\n1. Open Settings.\n2. Tap Location.", ["title"]),
        (
            "1. Open Settings.\n2. Tap Location.\n\n## Related resources\n\n- [Turn on Bluetooth](/bt)",
            ["title", "remark"],
        ),
        ("Open Settings. Never tap Erase. Tap Location. A list appears.", ["prohibition", "remark"]),
    ],
)
def test_titles_links_and_prohibitions_are_listed_as_passed_over(tapwise, text, passed_over):
    read = plan(tapwise(), text)
    assert [step["target"]["text"] for step in read["steps"]] == ["Settings", "Location"]
    assert [one["role"] for one in read["passed_over"]] == passed_over


def test_order_words_put_the_typing_first(tapwise):
    t = tapwise()
    run = t.do('Open Contacts. Tap Create contact. Tap Save after you type "Ada" in First name.')
    assert (ending(run), t.phone.page) == (SUCCEEDED, "Ada")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('1. Type "Buy milk. Note: skimmed" in Title\n', "Buy milk. Note: skimmed"),
        ("Type p@ss>w0rd in Password.", "p@ss>w0rd"),
        ("Enter the password (tulipbulb).", "tulipbulb"),
    ],
)
def test_a_value_is_typed_whole_and_no_more(tapwise, text, value):
    t = tapwise(Page("Form", [Field("Title"), Field("Password", password=True)]))
    assert (ending(t.do(text)), typed(t)) == (SUCCEEDED, [value])


@pytest.mark.parametrize(
    ("text", "taps"),
    [
        ('Tap the area that says "Type, paste, or translate".', ["Type, paste, or translate"]),
        ("Go to Account > My Pets", ["Account", "My Pets"]),
        ("Switch to Video", ["Video"]),
        ("Enable Keep screen on.", ["Keep screen on"]),
        ("Select No, don't make my ads more relevant", ["No, don't make my ads more relevant"]),
        ("Tap the **Start** button", ["Start"]),
        ("Tap the `OK` button", ["OK"]),
        ("Tap Account&#160;> My Pets", ["Account", "My Pets"]),
        ("#. Tap :guilabel:`Account`.\n#. Tap :guilabel:`My Pets`.", ["Account", "My Pets"]),
        ("Tap \x1b[32mVideo\x1b[0m.", ["Video"]),
    ],
)
def test_a_label_is_taken_whole_without_its_markup(tapwise, text, taps):
    after = Page("Next", [Row("My Pets", tap=Page("Pets", [Text("Rex")]))])
    rows = ["Type, paste, or translate", "Account", "Video", "No", "No, don't make my ads more relevant"]
    buttons = [Button(label, tap=after) for label in ("Paste", "Start", "OK")]
    switches = [Switch("Keep screen"), Switch("Keep screen on")]
    t = tapwise(Page("Home", [*(Row(label, tap=after) for label in rows), *buttons, *switches]))
    assert (ending(t.do(text)), t.taps) == (SUCCEEDED, taps)
    assert [one.op for one in t.phone.record.inputs if one.op == "KEY"] == []


def test_a_package_is_launched_and_not_typed(tapwise):
    apps = [
        App("com.example.form", "Form", Page("Form", [Field("Name", focused=True)])),
        App("com.example.shop", "Shop", Page("Shop", [Text("Hi")])),
    ]
    t = tapwise(apps, start="com.example.form")
    assert (ending(t.do("Launch com.example.shop.")), t.phone.page, typed(t)) == (SUCCEEDED, "Shop", [])


def test_a_placeholder_takes_its_input(tapwise):
    t = tapwise()
    run = t.do("Settings > Apps > See all apps > Your app > Notifications", inputs={"your app": "Maps"})
    assert (ending(run), t.taps[-2:]) == (SUCCEEDED, ["Maps", "Notifications"])


def test_a_path_in_a_description_is_read_whole_or_not_at_all(tapwise):
    steps = plan(tapwise(), "You can change this in Settings > Network & internet > SIMs > Roaming.")["steps"]
    assert [step["target"]["text"] for step in steps] in ([], ["Settings", "Network & internet", "SIMs", "Roaming"])


@pytest.mark.parametrize(
    ("false", "true"),
    [
        ("Dark theme should be on.", "Dark theme should be off."),
        ('You should see "Saved".', 'You should see "Packing".'),
        ('Expect "Saved".', 'Expect "Packing".'),
        ("Make sure there is no Error.", "Make sure there is no Warning."),
        ("Make sure Adaptive brightness isn't enabled.", "Make sure Dark theme isn't enabled."),
        ("Make sure Adaptive brightness and Dark theme are on.", "Make sure Adaptive brightness and Sync are on."),
        ("Wait until Dark theme is on.", "Wait until Sync is on."),
        ('Make sure "Packing list" is shown.', 'Make sure "Packing" is shown.'),
        ('Make sure "Holiday" is shown.', 'Make sure "Holiday" is not shown.'),
    ],
)
def test_an_expectation_fails_when_false_and_passes_when_true(tapwise, false, true):
    switches = [Switch("Adaptive brightness", on=True), Switch("Dark theme"), Switch("Sync", on=True)]
    t = tapwise(Page("Display", [*switches, Row("Packing"), Row("New note"), Text("Error")]))
    assert ending(t.do(false)) in (("failed", "check_failed"), ("failed", "wait_expired"))
    assert (ending(t.do(true)), t.taps) == (SUCCEEDED, [])


def test_a_wait_for_an_endless_spinner_fails(tapwise):
    run = tapwise(Page("Update", [Spinner("")])).do("Wait until the spinner disappears.")
    assert ending(run) == ("failed", "wait_expired")

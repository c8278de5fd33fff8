"""Starting a how-to, and seeing and correcting its reading."""

import re

from playwright.sync_api import expect

from emulator.virtual import DEMO_APPS
from emulator.virtual.pages import Page, Row
from tests.api.console.browsing import LOGIN, OPTIONS
from tests.conftest import step


def test_a_tick_and_its_draft_survive_edits_and_a_reload_but_a_secret_does_not(console):
    web = console(OPTIONS)
    web["#instruction"].fill("(Optional) Tap Battery.\nTap Display.")
    expect(web["#plan-steps li"].first).to_have_text(re.compile(r"Tap Battery \(optional\) Include"))
    web.page.get_by_label("Include step 1").check()
    web["#instruction"].fill('Find Display.\n(Optional) Tap Battery.\nTap Display.\nType "hunter2" in Password.')
    expect(web.page.get_by_label("Include step 2")).to_be_checked()
    web["#screenshots"].check()
    assert "hunter2" not in web.page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    web.page.reload()
    expect(web["#instruction"]).to_have_value(re.compile('Tap Display.\nType "•{7}" in Password'))
    expect(web.page.get_by_label("Include step 2")).to_be_checked()
    expect(web["#screenshots"]).to_be_checked()
    web.press("Edit step 4")
    web.press("Remove")
    web.press("Run")
    web.reaches("Succeeded")
    assert web.app.taps == ["Battery", "Display"]
    assert web.page.evaluate("sessionStorage.length") == 0
    web.press("Edit text")
    expect(web.page.get_by_label("Include step 2")).to_be_checked()


def test_a_long_paste_is_marked_to_its_end_and_a_far_screen_is_scrolled_to(console):
    web = console(OPTIONS)
    text = " ".join(["Tap Battery."] * 130)
    steps = web.app.http.post("/plan", json={"instruction": text}).json()["steps"]
    web["#instruction"].fill(text)
    web["#instruction"].evaluate(
        "field => field.dispatchEvent(new InputEvent('input', {inputType: 'insertFromPaste', bubbles: true}))"
    )
    expect(web["#plan-count"]).to_have_text(f"{len(steps)} steps")
    expect(web["#plan-text mark.target"]).to_have_text([one["target"]["text"] for one in steps])

    run = web.app.do([step("tap", "Battery")] * 39 + [step("tap", "Display")])
    web.page.goto(f"{web.url}#/runs/{run['id']}/35")
    expect(web["#timeline :checked"]).to_be_in_viewport()
    web["#timeline :checked"].press("ArrowDown")
    expect(web["#viewer-title"]).to_have_text("Screen 36 of 41")
    for ending in ("99", "latest"):
        web.page.goto(f"{web.url}#/runs/{run['id']}/{ending}")
        expect(web["#refusal"]).to_contain_text("names no screen of this run")
        expect(web["#viewer-title"]).to_have_text("Screen 41 of 41")
    web.page.goto(f"{web.url}#/run/{run['id']}")
    expect(web["#missing-title"]).to_have_text("There is nothing at this address.")

    web.open(web.app.do([step("find", "Dark theme")] * 60 + [step("tap", "Quantum teleporter"), step("tap", "Next")]))
    expect(web["#mend-step"]).to_contain_text("Quantum teleporter")
    expect(web["#mend-step"]).to_be_in_viewport()
    web["#afterwards"].scroll_into_view_if_needed()
    expect(web["#run-steps [data-status=failed] .step"]).to_be_in_viewport()


def test_no_device_and_refusals_are_explained(console):
    web = console(names=())
    expect(web["#no-device"]).to_be_visible()
    web.run("Tap Display.")
    expect(web["#refusal"]).to_contain_text("No device is connected")
    expect(web["#instruction"]).to_have_value("Tap Display.")
    web.audit()
    web["#instruction"].fill("a " * 25_001)
    expect(web["#plan-count"]).to_have_text("That is too long. A text may have 50,000 characters.")


def test_conditions_expectations_and_what_is_passed_over_are_shown(console):
    web = console(OPTIONS)
    text = "Never turn on Roaming. If you are abroad, tap Battery. Tap **Display**. Make sure Dark theme is off."
    web["#instruction"].fill("Abre la pantalla de ajustes y desactiva el tema oscuro.")
    expect(web["#plan-count"]).to_contain_text("Only English is read")
    web["#instruction"].fill(text)
    expect(web["#plan-passed li"]).to_have_text(["Never turn on Roaming. (something not to do) Edit"])
    expect(web["#plan-steps li"]).to_contain_text(["Condition: If you are abroad", "Tap Display", "must be off"])
    web.audit()
    web.press("Run")
    web.reaches("Waiting")
    expect(web["#run-passed li"]).to_have_count(1)
    web.press("No, go on without")
    web.reaches("Succeeded")
    assert web.app.taps == ["Display"]


def test_a_first_visit_has_examples_and_the_phone_with_its_apps_and_keys(console):
    web = console(visit=False)
    web.app.service.queues()["virtual"].phone.device.reset = web.app.phone.reset
    web.page.goto(web.url)
    web.press("Run")
    expect(web["#refusal"]).to_contain_text("choose an example")
    expect(web["#live-phone"]).to_contain_text("Contacts")
    web["#apps summary"].click()
    expect(web["#apps button"]).to_have_text([f"Open {name}" for name in sorted(app.label for app in DEMO_APPS)])
    web.audit("first")
    web.press("Make the text bigger")
    expect(web["#plan-count"]).to_contain_text("If it is a goal")
    web.press("Run")
    expect(web["#question-message"]).to_contain_text('I would follow the how-to "Make the text bigger"')
    web.page.go_back()
    expect(web["#live-busy"]).to_be_visible()
    web.press("Home")
    expect(web["#refusal"]).to_contain_text("Another run has this phone")
    web["#live-busy a"].click()
    web.press("Yes, follow it")
    web.reaches("Succeeded")
    changed = dict(web.app.phone.state)
    web.page.get_by_role("link", name="New how-to").click()
    expect(web["#live-phone"]).to_contain_text("Font size")
    web.press("Home")
    expect(web["#spoken"]).to_contain_text("The home screen")
    web.press("Reset the demo phone")
    expect(web["#spoken"]).to_contain_text("as new")
    assert web.app.phone.state != changed


def test_a_misread_step_is_edited_removed_added_and_left_out_in_place(console):
    web = console(OPTIONS)
    text = web["#instruction"]
    text.fill("Plug in the blue cable. Tap Sound > Display > **Colours**. Tap Battery.")
    expect(web["#plan-steps li"].first).to_contain_text("For you: Plug in the blue cable")
    web["#plan-text mark.target"].first.click()
    web.audit("editor")
    expect(web[".editor button"]).to_have_text(["Save", "Leave out", "Close"])
    sentence = web.page.get_by_label("Step 2 shares its sentence")
    expect(sentence).to_have_value("Tap Sound > Display > **Colours**")
    sentence.fill("Tap Display.")
    web.press("Save")
    expect(text).to_have_value("Plug in the blue cable. Tap Display. Tap Battery.")
    expect(web["#plan-effects"]).to_contain_text("“Tap Colours” no longer means what it did.")
    expect(web.page.get_by_label("Edit step 2")).to_be_focused()
    for button in ("Leave out", "Remove"):
        web.press("Edit step 3")
        web.press(button)
    expect(web["#plan-count"]).to_have_text("2 steps")
    expect(web["#plan-effects"]).to_be_hidden()
    text.press("Control+z")
    expect(web[".left-out"]).to_contain_text("Tap Battery")
    text.fill("Plug in the blue cable. Tap Display. Tap Sound.")
    expect(web["#plan-unmarked"]).to_be_visible()
    web.press("Edit step 1")
    web.press("Leave out")
    web.press("Edit step 3")
    web.page.get_by_label("Words of step 3").fill("Find Dark theme")
    web.press("Save")
    expect(web["#plan-steps li"].last).to_contain_text("Find Dark theme")
    web.press("Edit step 3")
    web.press("Add a step after")
    web.page.keyboard.type("Turn on Dark theme\n")
    expect(text).to_have_value("Plug in the blue cable. Tap Display. Find Dark theme. Turn on Dark theme.")
    web.press("Run")
    web.reaches("Succeeded")
    expect(web["#run-steps li"].first).to_contain_text("You left it out.")
    assert web.app.taps == ["Display", "Dark theme"]


def test_changes_to_the_text_fit_its_markup(console):
    cases = {
        "removal": [
            ('1. Tap "Sound".\n2. Tap Display.\n3. Tap Save.', 1, '1. Tap "Sound".\n3. Tap Save.'),
            ('😀 Hello. Tap "Sound" and then tap Save.', 0, None),
            ("😀 Hello. Then tap the Sound button. Tap Save.", 0, "😀 Hello. Tap Save."),
            ("Open Settings and tap System > About.", 1, None),
            ("Open Settings. Tap Wi-Fi and turn it off.", 1, None),
            ("Tap Display, but never tap Reset.", 0, None),
            ("<ol><li>Tap <b>Sound</b>.</li><li>Tap Save.</li></ol>", 0, "<ol><li></li><li>Tap Save.</li></ol>"),
            ("If you are abroad, tap Roaming, otherwise tap Save.", 0, None),
        ],
        "addition": [
            ("- Tap Sound\n- Tap Save", 0, "- Tap Sound\n- Tap More.\n- Tap Save"),
            ("Tap Sound", 0, "Tap Sound. Tap More."),
        ],
    }
    web = console(names=())
    script = """async ([text, steps, kind, index]) => {
      const change = new (await import("./console/places.js")).Places(text, steps)[kind](index, "Tap More");
      return change && Array.from(text).toSpliced(change.start, change.end - change.start, change.text).join("");
    }"""
    for kind, changes in cases.items():
        for text, index, changed in changes:
            steps = web.app.http.post("/plan", json={"instruction": text}).json()["steps"]
            assert web.page.evaluate(script, [text, steps, kind, index]) == changed

    script = """async ([kind, written, newText, range]) => {
      const [start, end, text] = [written.indexOf("["), written.indexOf("]") - 1, written.replace(/[[\\]]/g, "")];
      const { moved } = await import("./console/moving.js");
      const { marks, unmarked } = moved({ text, marks: [{ kind, start, end }] }, newText, { range });
      const shown = (all, { start, end }) => `${all.slice(0, start)}[${all.slice(start, end)}]${all.slice(end)}`;
      return marks.reduceRight(shown, newText) + (unmarked ? "!" : "");
    }"""
    for kind, before, known, after in [
        ("include", "Tap [Delete]. Tap Delete all.", {"start": 0, "end": 12}, "Tap Delete all."),
        ("include", "Tap [Delete]. Tap Delete all.", None, "Tap Delete all."),
        ("include", "Tap [Delete].", None, "Tap Delete all."),
        ("include", "Tap Delete all. Tap [Delete].", None, "Tap [Delete]."),
        ("include", "Tap [Add]", None, "Tap [Add]."),
        ("leave_out", "Go. Tap [Add].", {"start": 3, "end": 3}, "Go. Tap Add. Tap [Add]."),
        ("leave_out", "Go. Tap [Add].", None, "Go. Tap [Add]. Tap [Add]."),
        ("leave_out", "Go. Tap [Reset].", None, "Go. Tap Reset options. Tap [Reset]."),
        ("leave_out", "Tap [Reset].", {"start": 0, "end": 9}, "Tap [Display]."),
        ("leave_out", "Tap [Reset].", None, "Tap Display.!"),
    ]:
        assert web.page.evaluate(script, [kind, before, re.sub(r"[][!]", "", after), known]) == after

    script = """async (plans) => (await import("./console/effects.js")).sideEffects(...plans, { start: 0, text: "" })"""
    texts = [f"Tap Archive.{added} If you don't see it, tap More." for added in ("", " Tap Notes.")]
    plans = [{"text": text} | web.app.http.post("/plan", json={"instruction": text}).json() for text in texts]
    assert "“Tap More (only if" in web.page.evaluate(script, plans)


def test_edit_text_and_run_again_keep_the_device_the_options_and_the_unsent_draft(console):
    web = console(OPTIONS, names=("one", "two"))
    run = web.app.do("Find Battery.", device="two", confirm="all", screenshots=True)
    web["#instruction"].fill("Tap Sound.")
    expect(web["#plan-count"]).to_have_text("1 step")
    web.open(run)
    web.press("Run again")
    expect(web["#runs a"]).to_have_count(2)
    again = web.app.service.run(web.app.service.journal.runs(1)[0].id)
    assert (again.device, again.confirm, again.screenshots) == ("two", "all", True)
    web.press("Edit text")
    expect(web["#plan-steps"]).to_contain_text("Find Battery")
    web.page.reload()
    expect(web["#instruction"]).to_have_value("Find Battery.")
    expect(web["#device"]).to_have_value("two")
    expect(web["#confirm"]).to_have_value("all")
    expect(web["#screenshots"]).to_be_checked()
    web.press("Bring it back")
    expect(web["#instruction"]).to_have_value("Tap Sound.")
    expect(web["#device"]).to_have_value("one")


def test_a_flow_is_shown_and_the_values_for_its_names_are_sent_and_not_kept(console):
    web = console(Page("Account", [Row("Order", "A-1042"), *LOGIN.items]))
    flow = 'Save the value of Order as ORDER. Take a screenshot named "start". Type ${PASSWORD} in Password. '
    web["#instruction"].fill(flow + 'Repeat 2 times: tap ${BUTTON}. Make sure Order equals "${ORDER}".')
    expect(web["#values .name"]).to_have_text(["PASSWORD", "BUTTON"])
    rows = ["Save the value of Order as ORDER", "Take a screenshot start", "Repeated: 2 times", "Order equals ${ORDER}"]
    expect(web["#plan-steps li"]).to_contain_text(rows)
    expect(web.page.get_by_label("PASSWORD", exact=True)).to_have_attribute("type", "password")
    web.page.get_by_label("PASSWORD", exact=True).fill("hunter2")
    web.press("Run")
    expect(web["#refusal"]).to_have_text("There is no value for ${BUTTON}. Fill in the box for each name.")
    web.page.get_by_label("BUTTON", exact=True).fill("Next")
    web.audit("values")
    assert "hunter2" not in web.page.evaluate("JSON.stringify(sessionStorage)")
    web.press("Run")
    web.reaches("Succeeded")
    expect(web["#outputs dl"]).to_have_text("ORDERA-1042")
    expect(web["#timeline .frame"].first).to_have_text("Took the screenshot “start”")
    web.picture("flow-light-1280")
    assert (web.app.phone.state["Password"], web.app.taps.count("Next")) == ("hunter2", 2)
    assert web["#values input"].count() == 0


def test_words_that_were_passed_over_are_made_a_step_and_an_app_is_added_by_its_name(console):
    web = console()
    web["#instruction"].fill("Open Settings. Never turn on Roaming.")
    web.press("Edit “Never turn on Roaming.”")
    web[".editor input"].fill("Tap Battery.")
    web.press("Save")
    web["#apps summary"].click()
    web.press("Open Clock")
    expect(web["#instruction"]).to_have_value("Open Settings. Tap Battery.\nOpen Clock.")
    web.page.keyboard.press("Control+z")
    expect(web["#instruction"]).not_to_have_value(re.compile("Clock"))

"""The console in Chromium, on the real service and the virtual phone."""

import io
import os
import re
import shutil
from contextlib import ExitStack
from datetime import timedelta

import pytest
from PIL import Image
from playwright.sync_api import expect

from agent.runs.record import Run, RunStep, now
from benchmarks.console import chromium
from emulator.virtual import DEMO_APPS
from emulator.virtual.pages import App, Button, Field, Page, Row, Switch
from tests.api.browsing import Console, nginx
from tests.conftest import step

expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=alert(1)><b>Hi</b>"
OPTIONS = Page("Options", [Row("Battery"), Row("Display", tap=Page("Screen", [Switch("Dark theme")]))])
HOW_TO = "Tap Display. Turn on Dark theme."
# A time limit of seconds, and the pause before a retry, pass at once while the page thinks that it is cut off.
HASTE = """{
  const wait = setTimeout;
  setTimeout = (work, time) => wait(work, time === 1000 ? 50 : time > 1000 && window.suspended ? 200 : time);
}"""
LOGIN = Page("Account", [Field("Password", password=True), Button("Next")])


@pytest.fixture(scope="module")
def browser():
    """One context is quicker than many. The page stores nothing beyond its own tab."""
    require("chromium")
    with chromium() as browser:
        yield browser.new_context()


def require(program):
    if not (found := shutil.which(program) or shutil.which(program, path="/usr/sbin")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"The console's tests need {program} on PATH.")
    return found


@pytest.fixture
def console(browser, tapwise):
    faults = []
    with ExitStack() as stack:

        def start(*apps, visit=True, **options):
            page = browser.new_page()
            one = Console(tapwise(*apps, **options), page)
            stack.callback(one.disconnect)
            stack.callback(page.close)
            page.on("pageerror", faults.append)
            page.on("console", lambda said: re.search("Security Policy|Trusted", said.text) and faults.append(said))
            page.on("request", lambda sent: one.url not in sent.url and faults.append(sent.url))
            if visit:
                page.goto(one.url)
            return one

        yield start
    assert not faults


def test_only_the_page_and_its_files_are_open_without_the_token(tapwise):
    http = tapwise(token="s3cret").http
    page = http.get("/")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert {http.get(path).status_code for path in re.findall(r'"(console/[^"]+)"', page.text)} == {200}
    assert {http.get(path).status_code for path in ("/runs", "/devices", "/consoles", "/screens/1")} == {401}


def test_the_virtual_phone_takes_screenshots_of_its_present_screen(tapwise):
    app = tapwise(Page("Options", [Switch("Sync")]))
    run = app.do([step("on", "Sync"), step("off", "Sync")], screenshots=True)
    off, on = (
        Image.open(io.BytesIO(app.http.get(f"/screenshots/{one['screenshot']}").content)) for one in run["actions"]
    )
    _, top, _, bottom = run["actions"][0]["bounds"]
    assert (off.format, off.size) == ("JPEG", (1080, 2400))
    assert on.getpixel((985 - 20, (top + bottom) // 2))[0] < 80 < off.getpixel((985 + 20, (top + bottom) // 2))[0]


def test_a_run_by_keyboard_alone_is_accessible_in_every_state(console):
    web = console(OPTIONS)
    keyboard = web.page.keyboard
    expect(web["#instruction"]).to_be_focused()
    keyboard.insert_text(HOW_TO)
    expect(web["#plan-text mark.target"]).to_have_text(["Display", "Dark theme"])
    web.tab_to("#confirm")
    keyboard.press("ArrowDown")
    web.tab_to("#start")
    keyboard.press("Enter")

    for label in ("Display", "Dark theme"):
        expect(web["#question-message"]).to_contain_text(label)
        expect(web["#question"]).to_be_focused()
        expect(web["#phone"]).to_contain_text(label)
        if label == "Display":
            web.audit()
            keyboard.press("Enter")
            assert web.app.taps == []
        web.tab_to("button:text-is('Yes')")
        keyboard.press("Enter")

    expect(web["#spoken"]).to_contain_text("Run succeeded. 2 steps done.")
    expect(web["#spoken"]).to_contain_text('Tapped "Display".')
    assert (web.app.taps, web.app.phone.state["Dark theme"]) == (["Display", "Dark theme"], True)
    expect(web["#run-title"]).to_be_focused()
    web.tab_to("#timeline input")
    keyboard.press("ArrowUp")
    expect(web["#caption"]).to_have_text("Tapped “Dark theme”")


def test_a_past_run_is_stepped_through_and_each_screen_has_an_address(console):
    web = console(OPTIONS, visit=False)
    run = web.app.do(HOW_TO)
    web.page.goto(web.url)
    web.page.get_by_role("link", name=HOW_TO).click()
    first = run["actions"][0]
    expect(web["#phone"]).to_contain_text("Battery")
    assert web.outline() == pytest.approx(first["bounds"], abs=5)
    expect(web["#candidates td"]).to_have_text([f"{one['score']:.2f}" for one in first["candidates"]])
    expect(web["#candidates tbody th"].first).to_have_text("Display (chosen)")
    expect(web["#caption-facts"]).to_contain_text(re.compile(r"\d m?s\.\sThe screen changed"))
    web["#reading summary"].click()
    web.audit()

    web.press("Next screen")
    expect(web["#spoken"]).to_have_text("Screen 2 of 3. Step 2. Tapped “Dark theme”.")
    assert web.page.url == f"{web.url}#/runs/{run['id']}/2"
    web.page.reload()
    expect(web["#words"]).to_contain_text("Dark themeoff")
    web.press("Next screen")
    expect(web["#phone .switch.checked"]).to_be_visible()

    web.page.once("dialog", lambda dialog: dialog.accept())
    web.press("Delete")
    expect(web["#found"]).to_have_text("None yet.")
    web.open(run)
    expect(web["#missing-title"]).to_have_text("That run is not here. It may have been deleted.")
    web.audit("missing")
    web.page.get_by_role("link", name="Write a new how-to").click()
    expect(web["#instruction"]).to_be_focused()


def test_markup_stays_text_and_spans_count_code_points(console):
    web = console(Page("Options", [Row(MARKUP), Row("Display")]))
    text = f"Tips 😀😀 {MARKUP}\n\nTap Display."
    web["#instruction"].fill(text)
    expect(web["#plan-text mark.target"].last).to_have_text("Display")
    assert web["#plan-text"].text_content() == text

    web.open(web.app.do([step("tap", MARKUP)], confirm="all"))
    expect(web["#question-message"]).to_contain_text(MARKUP)
    web.press("Yes")
    web.reaches("Succeeded")
    web["#timeline input"].first.check()
    for place in ("#phone", "#candidates", "#caption", "#run-steps", "#words", "#spoken", "#runs"):
        expect(web[place]).to_contain_text(MARKUP)
    assert web["main img"].count() == web["b:text-is('Hi')"].count() == 0


def test_a_secret_answer_is_neither_shown_nor_kept(console):
    web = console(LOGIN, visit=False)
    web.open(web.app.do([step("type", "Password", "your password", needs_input=True)]))
    expect(web["#answer"]).to_be_focused()
    expect(web["#answer"]).to_have_attribute("type", "password")
    web.audit()
    web.page.keyboard.type("hunter2!\n")
    web.reaches("Succeeded")
    assert web.app.phone.state["Password"] == "hunter2!"
    assert "hunter2" not in web.page.content() + web["#answer"].input_value() + web.page.url
    assert web.page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_a_secret_in_the_text_leaves_the_page_and_its_dots_are_never_typed(console):
    web = console(LOGIN)
    web.run('Type "hunter2" in the Password field.')
    web.reaches("Succeeded")
    assert "hunter2" not in web.page.content() + web["#instruction"].input_value()
    web.press("Run again")
    expect(web["#refusal"]).to_contain_text("secrets and values were not kept")
    web.press("Run")
    expect(web["#refusal"]).to_contain_text("The dots stand for a secret")
    assert web.app.phone.state["Password"] == "hunter2"


def test_undo_and_redo_bring_back_neither_a_how_to_nor_an_answer(console):
    web = console(Page("Account", [Field("Password", password=True), Field("PIN", password=True), Field("Name")]))

    def comes_back(selector, secret):
        web[selector].focus()
        for keys in ["Control+z"] * 3 + ["Control+Shift+z"] * 3:
            web.page.keyboard.press(keys)
            if secret in web[selector].input_value():
                return True
        return False

    web["#instruction"].focus()
    web.page.keyboard.insert_text("Tap Next. Enter your PIN. Enter your name.")
    web.press("Edit step 1")
    web.page.keyboard.press("Control+a")
    web.page.keyboard.insert_text('Type "hunter2" in the Password field')
    web.press("Save")
    web.press("Run")
    expect(web["#answer"]).to_be_focused()
    web.page.keyboard.type("4711\n")
    expect(web["#question-message"]).to_contain_text("your name")
    assert not comes_back("#answer", "4711")
    web["#answer"].fill("done")
    web["#answer"].press("Enter")
    web.reaches("Succeeded")
    assert web.app.phone.state["Name"] == "done"
    web.page.get_by_role("link", name="New how-to").click()
    expect(web["#instruction"]).to_be_focused()
    assert not comes_back("#instruction", "hunter2")


def test_leave_to_erase_unasked_is_for_one_run_and_shows_on_its_page(console):
    web = console(Page("Account", [Button("Delete account")]))
    web.run('Tap "Delete account".', confirm="none")
    web.reaches("Succeeded")
    web.page.reload()
    expect(web["#run-unasked"]).to_be_visible()
    web.page.get_by_role("link", name="New how-to").click()
    web.run('Tap "Delete account".', confirm="none")
    web.reaches("Succeeded")
    web.press("Run again")
    web.reaches("Waiting")
    expect(web["#run-unasked"]).to_be_hidden()
    web.page.get_by_role("link", name="New how-to").click()
    expect(web["#confirm"]).to_have_value("risky")
    assert web.app.taps == ["Delete account"] * 2


def test_a_value_that_proves_secret_as_it_is_typed_leaves_the_page_at_once(console):
    web = console(Page("Account", [Field("Answer", password=True), Button("Next")]))
    web.run('Type "marzipan" in the Answer field. Tap Next.', confirm="all")
    web.press("Yes")
    expect(web["#question-message"]).to_contain_text("Next")
    expect(web["#run-steps .status"]).to_have_text(["Done", "Running"])
    assert web.app.phone.state["Answer"] == "marzipan"
    assert "marzipan" not in web.page.content()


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


def test_the_token_is_asked_for_and_reaches_events_and_screenshots(console):
    web = console(OPTIONS, token="s3crét")
    expect(web["#token"]).to_be_focused()
    web.page.keyboard.type("wrong\n")
    expect(web["#refusal"]).to_have_text("That is not this service's token.")
    web.audit()
    web.page.keyboard.type("s3crét\n")
    web["#screenshots"].check()
    web.run(HOW_TO)
    web.reaches("Succeeded")
    web.page.reload()
    web["#timeline input"].first.check()
    expect(web["#phone img"]).to_have_js_property("naturalHeight", 2400)
    left, _, right, _ = web.outline()
    assert (left, right) == pytest.approx((0, 1080), abs=5)
    assert web.page.evaluate("localStorage.length") == 0


def test_run_pressed_again_after_a_lost_reply_runs_once(console):
    web = console(OPTIONS)
    web.page.route("**/execute", lambda route: (route.fetch(), route.abort()), times=1)
    web.run("Tap Battery.")
    expect(web["#refusal"]).to_contain_text("No reply came")
    web.press("Run")
    web.reaches("Succeeded")
    assert web.app.taps == ["Battery"]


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


CONTACT = "Open Contacts. Tap Create contact. Type Ada in First name. Type Countess in Birthday. Tap Save."


def test_a_failed_step_is_tried_again_and_then_aimed_at_an_object_on_the_screen(console):
    web = console(visit=False)
    first = web.app.do(CONTACT, screenshots=True)
    web.open(first)
    expect(web["#run-message"]).to_have_text(f"Step 4: {first['error']['message']}")
    expect(web["#run-steps .status"]).to_have_text(["Done"] * 3 + ["Failed", "Not reached"])
    expect(web["#caption"]).to_have_text("Stopped on this screen")
    expect(web["#phone img"]).to_have_js_property("naturalHeight", 2400)
    expect(web["#mend-nearest button"]).to_have_text([f"Use “{one}”" for one in first["error"]["nearest"]])
    web.audit("mend")
    web.press("Try again")
    expect(web["#run-steps .status"]).to_have_text(["Done earlier"] * 3 + ["Failed", "Not reached"])
    web.press("Pick on the screen")
    expect(web["#live-phone button"].first).to_be_visible()
    web.audit("pick")
    web.page.set_viewport_size({"width": 320, "height": 700})
    web.press("Pick on the screen")
    expect(web["#live-phone"]).to_be_in_viewport(ratio=0.95)
    web["#live-phone"].get_by_role("button", name="Company").press("Enter")
    # The text was held back until its field was known, so the journal does not have it.
    expect(web["#question-message"]).to_contain_text('What shall I type in "Company"?')
    web.page.keyboard.type("Countess\n")
    web.reaches("Succeeded")
    expect(web["#run-message"]).to_have_text("2 steps done, 3 done earlier.")
    assert ("Ada", "", "Countess", "", "") in web.app.phone.state["contacts"]
    assert web.app.taps.count("Create contact") == web.app.taps.count("Save") == 1
    web.page.get_by_role("link", name="an earlier run").click()
    web.reaches("Failed")
    expect(web["#run-later"]).to_have_text("A later run went on from here.")
    expect(web["#mend"]).to_be_hidden()


def test_after_a_failure_the_form_can_be_left_and_a_phone_that_has_moved_is_noticed(console):
    web = console(visit=False)
    failed = web.app.do(CONTACT)
    web.open(web.app.do("Open Contacts. Tap the contact you want."))
    web.press("Leave, and discard the text")
    web.press("Discard")
    expect(web["#question-message"]).to_contain_text("Which one?")
    web["#answer"].fill("Quantum teleporter")
    web.press("Send")
    expect(web["#question-message"]).to_contain_text('I can\'t find "Quantum teleporter"')
    web.press("Taxi")
    web.reaches("Succeeded")

    web.page.set_viewport_size({"width": 1300, "height": 600})
    web.open(failed)
    web.press("Skip this step")
    expect(web["#mend-moved"]).to_be_focused()
    expect(web["#mend-moved"]).to_contain_text('It shows "Taxi".')
    expect(web["#live-phone"]).to_contain_text("Call")
    expect(web["#live-title"]).to_be_in_viewport()
    web.audit("moved")
    web.press("Back")
    expect(web["#live-phone"]).to_contain_text("Plumber")
    assert "Save" not in web.app.taps
    web.app.http.post(f"/runs/{failed['id']}/mend", json={"way": "retry", "anywhere": True})
    web.press("I did it, go on")
    expect(web["#run-later a"]).to_be_visible()
    expect(web["#refusal"]).to_contain_text("Another run has gone on")
    expect(web["#mend"]).to_be_hidden()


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


def test_a_run_is_found_among_a_thousand_by_keyboard_and_the_list_keeps_its_place(console):
    web = console(OPTIONS, visit=False)
    journal = web.app.service.journal
    for number in range(1100):
        text = f"Tap Row {number}." if number != 7 else "Tap 100%_sure."
        run = Run(id=f"{number:016x}", device=f"phone{number % 2}", instruction=text, steps=[RunStep(kind="tap")])
        run.name_itself()
        run.end("failed" if number % 100 == 7 else "succeeded", None)
        journal.add(run, None)
    web.page.goto(f"{web.url}#/?status=failed&device=phone1")
    keyboard = web.page.keyboard
    expect(web["#found"]).to_have_text("11 runs found.")
    web.page.get_by_role("link", name="Find a run").press("Enter")
    keyboard.type("%_S\n")
    expect(web["#runs a"]).to_have_text([re.compile("100%_sure")])
    expect(web["#runs a"]).to_be_focused()
    web.audit("search")
    keyboard.press("Enter")
    web.reaches("Failed")
    assert web.page.url.endswith(f"#/runs/{7:016x}?q=%25_S&status=failed&device=phone1")

    web.page.goto(f"{web.url}#/")
    expect(web["#runs a"]).to_have_count(30)
    web["#older"].focus()
    keyboard.press("Enter")
    expect(web["#runs a"].nth(30)).to_be_focused()
    keyboard.press("End")
    keyboard.press("ArrowDown")
    expect(web["#runs a"].nth(60)).to_be_focused()
    keyboard.press("Enter")
    expect(web["#run-title"]).to_be_focused()
    expect(web["#runs [aria-current]"]).to_be_in_viewport()
    web.page.get_by_role("link", name="Find a run").press("Enter")
    expect(web["#runs a"].nth(60)).to_be_focused()
    web["#older"].evaluate(
        """async (older) => {
          while (!older.hidden) (older.click(), await new Promise((resume) => setTimeout(resume, 15)));
        }"""
    )
    expect(web["#runs a"]).to_have_count(1100)

    web["#runs a"].first.focus()
    journal.delete(f"{1099:016x}")
    web.app.do([step("find", "Battery")])
    web.page.evaluate("import('./console/history.js').then(({ listRuns }) => listRuns())")
    expect(web["#runs a"].first).to_contain_text("Battery")
    expect(web["#runs a"].nth(1)).to_be_focused()
    expect(web["#runs a"]).to_have_count(1100)


def test_a_reload_shows_the_last_screen_and_a_run_that_touched_nothing_has_one(console):
    web = console(OPTIONS, visit=False)
    web.open(web.app.do("Tap Display. Swipe up.", confirm="all"))
    for proposal in ("tap", "swipe"):
        expect(web["#question-message"]).to_contain_text(proposal)
        web.press("Yes")
    web.reaches("Succeeded")
    web.page.reload()
    expect(web["#viewer-title"]).to_have_text("Screen 3 of 3")
    expect(web["#timeline .frame"].nth(1)).to_contain_text("Swiped up on")
    web.open(web.app.do([step("off", "Dark theme")]))
    expect(web["#run-message"]).to_have_text("0 steps done, 1 skipped.")
    expect(web["#phone"]).to_contain_text("Dark theme")
    web.open(web.app.do("(Optional) Tap Battery."))
    expect(web["#run-message"]).to_contain_text("tick Include")


def test_a_narrow_window_keeps_the_outlined_object_in_view(console):
    rows = [Row(f"Row {name}") for name in "ABCDEFGH"]
    web = console(Page("Note", [Row("Battery"), *rows, Field("Title")]), visit=False)
    web.page.set_viewport_size({"width": 320, "height": 568})
    web.open(web.app.do("Tap Battery. Type Shopping in Title.", confirm="all", inputs={"0": "yes"}))
    expect(web["#question"]).to_be_focused()
    expect(web["#question-text"]).to_have_text("The text: “Shopping”")
    for part in ("#phone .chosen", "#question-message"):
        expect(web[part]).to_be_in_viewport(ratio=0.9)
    web.picture("approval")
    web.press("Yes")
    web.reaches("Succeeded")
    web["#timeline :checked"].focus()
    for caption, presses in (("Typed", 1), ("Tapped “Battery”", web["#timeline input"].count() - 2)):
        for _ in range(presses):
            web.page.keyboard.press("ArrowUp")
        expect(web["#caption"]).to_contain_text(caption)
        expect(web["#phone"]).to_have_attribute("aria-busy", "false")
        expect(web["#phone .chosen"]).to_be_in_viewport(ratio=0.9)
    expect(web["#timeline :checked"]).to_be_in_viewport()


def test_cancel_arrives_past_seven_tabs_once_and_a_queued_run_says_what_it_waits_for(console, browser):
    web = console(OPTIONS, visit=False)
    holder = web.app.do("Tap Battery.", confirm="all")
    queued = web.app.do("Tap Display.", wait=False)
    web.open(queued)
    expect(web["#run-message"]).to_have_text("Waiting for virtual to finish “Tap Battery.”, which needs an answer.")
    web.picture("queued")
    # Tabs share the browser's connections, and so do the followers in one tab.
    web.page.evaluate(
        """async (id) => {
          const { follow } = await import("./console/service.js");
          const tab = async () => { for await (const _ of follow(id)); };
          for (let count = 0; count < 6; count++) tab();
        }""",
        holder["id"],
    )
    sent = []
    web.page.on("request", lambda request: request.method != "GET" and sent.append(request.url))
    web.page.on("dialog", sent.append)
    box = web["#cancel"].bounding_box()
    web["#cancel"].dblclick()
    web.reaches("Cancelled")
    web.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(web["#afterwards"]).to_be_visible()
    assert sent == [f"{web.url}runs/{queued['id']}/cancel?wait=false"]


def test_a_suspended_service_is_told_of_and_its_notices_clear(console):
    web = console(OPTIONS, visit=False)
    web.page.add_init_script(HASTE)
    web.open(web.app.do(HOW_TO, confirm="all", inputs={"0": "yes"}))
    expect(web["#phone"]).to_contain_text("Dark theme")
    with web.suspended():
        web.press("Cancel")
        expect(web["#refusal"]).to_contain_text("Cancel has not reached tapwise")
        web.press("Previous screen")
        expect(web["#caption"]).to_have_text("Tapped “Display”")
        expect(web["#phone"]).to_have_text("This screen will load when the connection is back.")
        expect(web["#offline"]).to_be_visible()
        web.audit("offline")
    web.reaches("Cancelled")
    expect(web["#phone"]).to_contain_text("Battery")
    expect(web[".notices .notice:visible"]).to_have_count(0)
    assert web.app.taps == ["Display"]


def test_behind_nginx_a_run_is_taken_up_again_after_a_restart(console, tapwise, tmp_path):
    web = console([App("test.app", "Test", OPTIONS)], start="test.app", visit=False)
    with nginx(require("nginx"), web.port, tmp_path) as web.url:
        web.page.add_init_script(HASTE)
        run = web.app.do(HOW_TO, confirm="all")
        web.open(run)
        web.reaches("Waiting")
        web.disconnect()
        expect(web["#offline"]).to_be_visible()
        assert web.page.request.get(f"{web.url}health").status == 503
        web.connect()
        expect(web["#offline"]).to_be_hidden()
        web.press("Yes")
        expect(web["#question-message"]).to_contain_text("Dark theme")

        web.stop_cleanly()
        web.reaches("Interrupted")
        expect(web["#run-steps .status"]).to_have_text(["Done", "Failed"])
        first, web.app = web.app, tapwise(OPTIONS.items[1].tap)
        web.connect()
        web.press("Try again")
        web.press("Yes")
        web.reaches("Succeeded")
        expect(web["#offline"]).to_be_hidden()
        assert (first.taps, web.app.taps) == (["Display"], ["Dark theme"])


def test_a_run_whose_service_was_killed_lasted_until_its_last_sign_of_life(console):
    web = console(OPTIONS, visit=False)
    run = web.app.service.run(web.app.do([step("tap", "Battery")])["id"])
    began = now() - timedelta(seconds=38)
    run.id, run.status, run.created_at, run.ended_at = "killed", "running", began, None
    run.actions[0].at = began + timedelta(seconds=3)
    web.app.service.journal.add(run, None, owner="dead")
    web.open({"id": run.id})
    web.reaches("Interrupted")
    expect(web["#run-facts"]).to_contain_text("· 3.0 s")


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

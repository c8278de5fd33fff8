"""Watching, finding and stepping through runs."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from agent.runs.record import Run, RunStep
from emulator.virtual.pages import Field, Page, Row, Switch
from tests.api.console.browsing import HOW_TO, OPTIONS
from tests.conftest import step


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

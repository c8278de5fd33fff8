"""What must stay text, stay secret, or hold for one run only."""

import re

import pytest
from playwright.sync_api import expect

from emulator.virtual.pages import Button, Field, Page, Row
from tests.api.console.browsing import HOW_TO, LOGIN, MARKUP, OPTIONS
from tests.conftest import step


def test_only_the_page_and_its_files_are_open_without_the_token(tapwise):
    http = tapwise(token="s3cret").http
    page = http.get("/")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert {http.get(path).status_code for path in re.findall(r'"(console/[^"]+)"', page.text)} == {200}
    assert {http.get(path).status_code for path in ("/runs", "/devices", "/consoles", "/screens/1")} == {401}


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

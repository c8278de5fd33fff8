"""The console in Chromium, on the real service and the virtual phone."""

import io
import os
import re
import shutil
import socket
import threading
from contextlib import ExitStack

import pytest
import uvicorn
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from benchmarks.console import chromium
from emulator.virtual.pages import Button, Field, Page, Row, Switch
from tests.conftest import step

expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=alert(1)><b>Hi</b>"
OPTIONS = Page("Options", [Row("Battery"), Row("Display", tap=Page("Screen", [Switch("Dark theme")]))])
HOW_TO = "Tap Display. Turn on Dark theme."
LOGIN = Page("Account", [Field("Password", password=True), Button("Next")])


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("The console's tests need chromium on PATH.")
    with chromium() as browser:
        yield browser


class Console:
    """A page, and a server for it that can go away and come back."""

    def __init__(self, app, page):
        self.app, self.page, self.port = app, page, 0
        self.connect()
        self.url = f"http://127.0.0.1:{self.port}/"

    def connect(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        config = uvicorn.Config(self.app.http.app, log_config=None, lifespan="off", timeout_graceful_shutdown=0.01)
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self.server.run, args=([listener],))
        self.thread.start()

    def disconnect(self):
        self.server.should_exit = True
        self.thread.join()

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def run(self, text, confirm="risky"):
        self["#instruction"].fill(text)
        self["#confirm"].select_option(confirm)
        self.press("Run")

    def open(self, run):
        self.page.goto(f"{self.url}#/runs/{run['id']}")

    def reaches(self, status):
        expect(self["#run-status:visible"]).to_have_text(status)

    def tab_to(self, selector):
        for _ in range(30):
            self.page.keyboard.press("Tab")
            if self[selector].and_(self[":focus"]).count():
                return
        pytest.fail(f"Tab never reaches {selector}.")

    def audit(self):
        for scheme, width in (("dark", 1280), ("light", 320), ("light", 1280)):
            self.page.emulate_media(color_scheme=scheme)
            self.page.set_viewport_size({"width": width, "height": 800})
            found = Axe().run(self.page)
            assert not found.violations_count, f"{scheme}, {width}: {found.generate_report()}"
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width

    def outline(self):
        """In the phone's pixels."""
        phone, box = self["#phone"].bounding_box(), self["#phone .chosen"].bounding_box()
        left, top = box["x"] - phone["x"], box["y"] - phone["y"]
        return [side * 1080 / phone["width"] for side in (left, top, left + box["width"], top + box["height"])]


@pytest.fixture
def console(browser, tapwise):
    faults = []
    with ExitStack() as stack:

        def start(*apps, **options):
            page = browser.new_page()
            one = Console(tapwise(*apps, **options), page)
            stack.callback(one.disconnect)
            stack.callback(page.close)
            page.on("pageerror", faults.append)
            page.on("console", lambda said: re.search("Security Policy|Trusted", said.text) and faults.append(said))
            page.on("request", lambda sent: one.url not in sent.url and faults.append(sent.url))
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
    web.audit()
    keyboard.type(HOW_TO)
    expect(web["#plan-text mark.target"]).to_have_text(["Display", "Dark theme"])
    web.audit()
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
    web.audit()
    web.tab_to("#timeline input")
    keyboard.press("ArrowUp")
    expect(web["#caption"]).to_have_text("Tapped “Dark theme”")


def test_a_past_run_is_stepped_through_and_each_screen_has_an_address(console):
    web = console(OPTIONS)
    run = web.app.do(HOW_TO)
    web.page.reload()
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
    expect(web["#no-runs"]).to_be_visible()
    web.open(run)
    expect(web["#refusal"]).to_have_text(web.app.http.get(f"/runs/{run['id']}").json()["detail"])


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
    web = console(LOGIN)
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
    web.press("Edit text")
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
    web.page.keyboard.insert_text('Type "hunter2" in the Password field. Enter your PIN. Enter your name.')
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
    web.press("Edit text")
    web["#instruction"].press("Control+Enter")
    web.reaches("Waiting")
    expect(web["#run-unasked"]).to_be_hidden()
    assert web.app.taps == ["Delete account"] * 2


def test_a_value_that_proves_secret_as_it_is_typed_leaves_the_page_at_once(console):
    web = console(Page("Account", [Field("Answer", password=True), Button("Next")]))
    web.run('Type "marzipan" in the Answer field. Tap Next.', confirm="all")
    web.press("Yes")
    expect(web["#question-message"]).to_contain_text("Next")
    expect(web["#run-steps .status"]).to_have_text(["Done", "Running"])
    assert web.app.phone.state["Answer"] == "marzipan"
    assert "marzipan" not in web.page.content()


def test_an_optional_step_is_done_once_it_is_ticked(console):
    web = console(OPTIONS)
    web["#instruction"].fill("(Optional) Tap Battery.\nTap Display.")
    web.page.get_by_label("Include step 1").check()
    web.press("Run")
    web.reaches("Succeeded")
    assert web.app.taps == ["Battery", "Display"]


def test_a_long_paste_is_marked_to_its_end_and_a_far_screen_is_scrolled_to(console):
    web = console(OPTIONS)
    text = " ".join(["Tap Battery."] * 130)
    steps = web.app.http.post("/plan", json={"instruction": text}).json()["steps"]
    web["#instruction"].fill(text)
    web["#instruction"].evaluate(
        "field => field.dispatchEvent(new InputEvent('input', {inputType: 'insertFromPaste'}))"
    )
    expect(web["#plan-count"]).to_have_text(f"{len(steps)} steps")
    expect(web["#plan-text mark.target"]).to_have_text([one["target"]["text"] for one in steps])

    run = web.app.do([step("tap", "Battery")] * 40)
    web.page.goto(f"{web.url}#/runs/{run['id']}/35")
    expect(web["#timeline :checked"]).to_be_in_viewport()
    web["#timeline :checked"].press("ArrowDown")
    expect(web["#viewer-title"]).to_have_text("Screen 36 of 41")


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
    expect(web["#phone img"]).to_have_js_property("naturalHeight", 2400)
    left, _, right, _ = web.outline()
    assert (left, right) == pytest.approx((0, 1080), abs=5)
    assert web.page.evaluate("localStorage.length") == 0


def test_a_run_goes_on_after_a_lost_connection_and_can_be_cancelled(console):
    web = console(OPTIONS)
    web.run(HOW_TO, confirm="all")
    web.press("Yes")
    expect(web["#question-message"]).to_contain_text("Dark theme")
    web.disconnect()
    expect(web["#offline"]).to_be_visible()
    web.connect()
    expect(web["#offline"]).to_be_hidden()
    expect(web["#timeline .frame"]).to_have_text([re.compile("Tapped “Display”"), "Waiting on this screen"])
    web.press("Cancel")
    web.reaches("Cancelled")
    expect(web["#question"]).to_be_hidden()
    assert web.app.taps == ["Display"]


def test_run_pressed_again_after_a_lost_reply_runs_once(console):
    web = console(OPTIONS)
    web.page.route("**/execute", lambda route: (route.fetch(), route.abort()), times=1)
    web.run("Tap Battery.")
    expect(web["#refusal"]).to_contain_text("No reply came")
    web.press("Run")
    web.reaches("Succeeded")
    assert web.app.taps == ["Battery"]


def test_a_failure_names_its_step_and_older_runs_are_paged_in(console):
    web = console(OPTIONS)
    for _ in range(10):
        web.app.do([step("find", "Battery")])
    run = web.app.do([step("tap", "Quantum teleporter"), step("tap", "Display")])
    web.open(run)
    expect(web["#run-message"]).to_have_text(f"Step 1: {run['error']['message']}")
    expect(web["#run-steps .status"]).to_have_text(["Failed", "Not reached"])
    expect(web["#caption"]).to_have_text("Stopped on this screen")
    expect(web["#runs a"]).to_have_count(10)
    web.audit()
    web.press("Older runs")
    expect(web["#runs a"].nth(10)).to_be_focused()


def test_no_device_and_refusals_are_explained(console):
    web = console(names=())
    expect(web["#no-device"]).to_be_visible()
    web.run("Tap Display.")
    expect(web["#refusal"]).to_contain_text("No device is connected")
    expect(web["#instruction"]).to_have_value("Tap Display.")
    web.audit()
    web["#instruction"].fill("a " * 25_001)
    expect(web["#plan-count"]).to_contain_text("50000")


def test_conditions_expectations_and_what_is_passed_over_are_shown(console):
    web = console(OPTIONS)
    text = "Never turn on Roaming. If you are abroad, tap Battery. Tap **Display**. Make sure Dark theme is off."
    web["#instruction"].fill("Abre la pantalla de ajustes y desactiva el tema oscuro.")
    expect(web["#plan-count"]).to_contain_text("Only English is read")
    web["#instruction"].fill(text)
    expect(web["#plan-passed li"]).to_have_text(["Never turn on Roaming. (something not to do)"])
    expect(web["#plan-steps li"]).to_contain_text(["Condition: If you are abroad", "Tap Display", "must be off"])
    web.audit()
    web.press("Run")
    web.reaches("Waiting")
    expect(web["#run-passed li"]).to_have_count(1)
    web.audit()
    web.press("No, go on without")
    web.reaches("Succeeded")
    assert web.app.taps == ["Display"]

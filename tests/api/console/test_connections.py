"""The console when its service is slow, suspended, restarted or killed."""

from datetime import timedelta

from playwright.sync_api import expect

from agent.runs.record import now
from emulator.virtual.pages import App
from tests.api.console.browsing import HASTE, HOW_TO, OPTIONS, nginx, require
from tests.conftest import step


def test_run_pressed_again_after_a_lost_reply_runs_once(console):
    web = console(OPTIONS)
    web.page.route("**/execute", lambda route: (route.fetch(), route.abort()), times=1)
    web.run("Tap Battery.")
    expect(web["#refusal"]).to_contain_text("No reply came")
    web.press("Run")
    web.reaches("Succeeded")
    assert web.app.taps == ["Battery"]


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

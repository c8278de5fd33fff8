"""Going on from a run that stopped."""

from playwright.sync_api import expect

from tests.api.console.browsing import CONTACT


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

"""`tapwise check` as a test runner: tags, retries and several phones."""

import json
import os
import signal
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from lxml import etree, html

from agent.runs.phone import Phone
from emulator.clock import SimulatedClock
from emulator.virtual import AdbServer, VirtualPhone

BATTERY = "Open Settings. Tap Battery.\n"
FALSE = 'Check that "Unicorn" is shown.\n'
EVERY_OTHER_TIME = BATTERY + "Tap Battery percentage. Check that Battery percentage is off.\n"
RESET = "Open Settings. Tap System > Reset options > Reset app preferences. Tap Reset.\n"
REPORTS = ("--junit", "junit.xml", "--html", "report.html")


@pytest.fixture
def phones(monkeypatch):
    """The phones "a" and "b", whose time is simulated, and on which a lost link is given up at once."""
    phones = {name: VirtualPhone(clock=SimulatedClock()) for name in "ab"}
    monkeypatch.setattr("api.startup.Phone", lambda device: Phone(device, phones[device.name].clock))
    monkeypatch.setattr("emulator.android.PATIENCE", -1)
    with ExitStack() as stack:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(stack.enter_context(AdbServer(phones)).address[1]))
        yield phones


@pytest.fixture
def check(cli, phones, shipped_models, monkeypatch):
    """Writes the files and checks their folder, with models that are loaded already."""
    monkeypatch.setattr("models.extractor.Extractor", lambda *_: shipped_models[0])
    monkeypatch.setattr("models.grounder.grounder.Grounder", lambda *_: shipped_models[1])

    def call(files, *arguments, on="a"):
        for name, text in files.items():
            Path("suite", name).parent.mkdir(exist_ok=True, parents=True)
            Path("suite", name).write_text(text, encoding="utf-8")
        status, output, said = cli("check", "suite", "--json", *(f"--device={name}" for name in on), *arguments)
        return status, json.loads(output)["procedures"] if output else [], said

    return call


def column(procedures, key="result"):
    return [one[key] for one in procedures]


def sections(*texts):
    return {"flows.md": "".join(f"# Flow {number}\n{text}\n" for number, text in enumerate(texts))}


TAGGED = {
    "a.feature": """\
@shop
Feature: Shop
  @smoke @fast # a comment
  Scenario: One
    When I press Home
  @slow
  Rule: Later
    Scenario: Two
      When I press Home
  Rule: Last
    # <!-- tapwise tags: smoke -->
    Scenario: Three
      When I press Home
""",
    "b.md": "<!-- tapwise tags: help, @slow -->\n# Help\n## Four\n<!-- tapwise tags: smoke -->\nPress Home.\n"
    "## Five\nPress Home.\n# Six\nPress Home.\n",
}


def test_tags_are_inherited_and_select(check):
    status, procedures, said = check(TAGGED, "--tag", "smoke,@slow", "--tag", "fast", "--exclude-tag", "fast")
    assert (status, column(procedures, "title")) == (0, ["Scenario: Two", "Scenario: Three", "Four", "Five"])
    assert column(procedures, "tags") == [
        ["shop", "slow"],
        ["shop", "smoke"],
        ["help", "slow", "smoke"],
        ["help", "slow"],
    ]
    assert "2 procedures left out by tags." in said


@pytest.mark.parametrize("arguments", [["--tag=smoke", "--tag=smok"], ["--tag=fast", "--exclude-tag=shop"]])
def test_a_selection_that_is_mistyped_or_empty_is_refused(check, phones, arguments):
    status, _, said = check(TAGGED, *arguments)
    assert (status, phones["a"].record.inputs) == (2, []) and "fast, help, shop, slow, smoke." in said


def test_a_flow_that_passes_when_run_again_is_flaky_in_every_report(check):
    retrying = ("--retries", "2", "--before-each", "echo >> resets")
    status, (flow,), said = check(sections(EVERY_OTHER_TIME), *retrying, *REPORTS)
    assert (status, flow["result"], flow["attempt"], column(flow["other_attempts"])) == (0, "flaky", 2, ["broken"])
    assert Path("resets").read_text() == "\n\n" and "1 flaky" in said and "attempt 1 on a: broken" in said
    case = etree.parse("junit.xml").find(".//testcase")
    assert case.find("failure") is None and '"Battery percentage"' in case.findtext("flakyFailure/stackTrace")
    assert html.parse("report.html").xpath("//section//b/text()") == ["flaky", "broken"]
    assert check({}, "--retries=1", "--fail-on=flaky", *REPORTS)[0] == 1
    assert etree.parse("junit.xml").find(".//failure").get("type") == "flaky"


def test_a_flow_that_never_passes_stays_broken_whatever_stops_a_later_attempt(check, phones):
    status, flows, _ = check(sections(FALSE, EVERY_OTHER_TIME + "Tap the app that you want."), "--retries=1", *REPORTS)
    assert (status, column(flows), column(flows, "attempt")) == (1, ["broken", "broken"], [1, 1])
    assert [column(flow["other_attempts"]) for flow in flows] == [["broken"], ["needs a person"]]
    assert [one.tag for one in etree.parse("junit.xml").find(".//testcase")][:2] == ["failure", "rerunFailure"]


@pytest.mark.parametrize(("more", "resets"), [([], 1), (["--retry-risky"], 2)])
def test_a_risky_action_is_taken_again_only_if_that_is_allowed(check, phones, more, resets):
    status, (flow,), said = check(sections(RESET + FALSE), "--allow-risky", "--retries=1", *more)
    assert (status, phones["a"].record.taps.count("Reset"), flow["attempt"]) == (1, resets, 1)
    assert ("--retry-risky" in said) == (not more)


def test_phones_share_the_flows_and_each_is_set_up_once(check, phones):
    Path("setup.txt").write_text("Open Settings. Tap Storage.")
    # Neither phone goes on until both have a flow.
    meet = "touch $ANDROID_SERIAL; until [ -e a -a -e b ]; do sleep 0.01; done"
    suite = sections(EVERY_OTHER_TIME, *["Press Home."] * 3)
    _, flows, said = check(suite, "--setup=setup.txt", "--before-each", meet, *REPORTS, on="ab")
    assert column(flows, "title") == [f"Flow {number}" for number in range(4)]
    assert column(flows) == ["broken", "passed", "passed", "passed"] and set(column(flows, "device")) == {"a", "b"}
    assert [phone.record.taps.count("Storage") for phone in phones.values()] == [1, 1]
    assert etree.parse("junit.xml").xpath("//property[@name='device']/@value") == column(flows, "device")
    assert ", on a)" in said and ", on b)" in said


def test_a_phone_that_drops_out_costs_no_flow(check, phones):
    phones["a"].turn_off_screen(lock="pin")
    waits = "[ $ANDROID_SERIAL = a ] && touch a || until [ -e a ]; do sleep 0.01; done"
    status, flows, said = check(sections(BATTERY, BATTERY, BATTERY), "--before-each", waits, on="ab")
    assert (status, column(flows), set(column(flows, "device"))) == (0, ["passed"] * 3, {"b"})
    assert "The phone a takes no more procedures." in said and "1 phone dropped out." in said
    phones["b"].turn_off_screen(lock="pin")
    assert column(check({}, "--retries=1", on="ab")[1]) == ["not checked"] * 3


def test_a_flow_whose_phone_is_lost_halfway_is_run_again_on_another(check, phones, monkeypatch):
    touch = phones["a"].touch
    monkeypatch.setattr(phones["a"], "touch", lambda *a, **k: (touch(*a, **k), phones["a"].disconnect(1e9)))
    waits = "[ $ANDROID_SERIAL = a ] && touch a || until [ -e a ]; do sleep 0.01; done"
    status, flows, _ = check(sections(BATTERY, BATTERY), "--retries=1", "--before-each", waits, *REPORTS, on="ab")
    assert (status, sorted(column(flows)), column(flows, "device")) == (0, ["flaky", "passed"], ["b", "b"])
    assert etree.parse("junit.xml").find(".//flakyError") is not None


def test_a_flow_waits_for_the_phone_with_its_android_version(check, monkeypatch):
    monkeypatch.setattr("api.commands.check_phones.android_version", lambda phone: {"a": 9, "b": 14}[phone.device.name])
    _, flows, _ = check(sections(*(f"<!-- tapwise android: {one} -->\nPress Home." for one in (14, 9, 5))), on="ab")
    assert (column(flows), column(flows, "device")[:2]) == (["passed", "passed", "skipped"], ["b", "a"])


def test_two_names_for_one_phone_are_refused(check, phones):
    phones["b"].android_id = phones["a"].android_id
    for names, said in (("ab", "are the same phone"), ("aa", "is named twice")):
        status, _, errors = check(sections(BATTERY), on=names)
        assert (status, phones["a"].record.inputs) == (2, []) and said in errors


def test_an_interrupt_stops_every_phone_and_every_reset(check, phones):
    def interrupt():
        while not (phones["a"].record.taps and Path("b").exists()):
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=interrupt, daemon=True).start()
    endless = "Open Settings. " + "Tap Display. Go back. " * 60
    hangs = "[ $ANDROID_SERIAL = a ] || { touch b; exec sleep 600; }"
    status, flows, _ = check(sections(endless, endless, endless), "--retries=3", "--before-each", hangs, on="ab")
    assert (status, flows, phones["b"].record.inputs) == (130, [], []) and len(phones["a"].record.taps) < 60

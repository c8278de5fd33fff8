"""`tapwise check` as a test runner: tags, retries, several phones, Examples, values and pictures."""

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


SIGN_IN = "Open Basket. Type ${EMAIL} in Email. Type ${PASSWORD} in Password. Tap Sign in.\n"
OUTLINE = r"""Feature: Signing in
  Background:
    Given I open Basket
  Scenario Outline: As <e-mail>
    When I type "<e-mail>" in Email
    And I type <password> in Password

    Examples: odd ones
      | e-mail                          | password   |
      | a \| b". Tap Sign in. ${EMAIL}  | Tr0ub4dor  |
      # A comment between rows
      |                                 | Open Sesame |
    @late
    Examples:
      | password  | e-mail     |
      | Xyl0phone | <password> |

  Scenario: Without its column
    When I type "<nmae>" in Email
    Examples:
      | name |
      | Ada  |
"""


def typed(phone):
    return [one.text for one in phone.record.inputs if one.op == "TEXT" and one.text]


def test_each_row_of_examples_is_a_flow_whose_cells_stay_text(check, phones):
    Path("values.env").write_text("EMAIL=never\npassword=never\n")
    _, flows, said = check({"a.feature": OUTLINE}, "--env-file=values.env", *REPORTS)
    assert (column(flows), column(flows, "line")) == (["passed"] * 3 + ["needs a person"], [10, 12, 16, 22])
    odd = 'a | b". Tap Sign in. ${EMAIL}'
    assert typed(phones["a"]) == [odd, "Tr0ub4dor", "Open Sesame", "<password>", "Xyl0phone"]
    assert "Sign in" not in phones["a"].record.taps and column(flows, "tags") == [[], [], ["late"], []]
    assert flows[0]["title"] == f"Scenario Outline: As {odd} (row 1: e-mail={odd}, password=•••••••••)"
    files = [*Path("data").glob("journal*"), Path("junit.xml"), Path("report.html")]
    written = (json.dumps(flows) + said).encode() + b"".join(map(Path.read_bytes, files))
    assert not any(secret in written for secret in (b"Tr0ub4dor", b"Sesame", b"Xyl0phone"))


def test_a_ragged_row_is_refused(check):
    status, _, said = check({"a.feature": OUTLINE.replace("| Ada  |", "| Ada | Lovelace |")})
    assert status == 2 and "a.feature, line 22: This row's cells number 2," in said


ROWS = 'Scenario Outline: o\nWhen I tap "<x>"\nExamples:\n'


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("| x |\n| a |\nb |", 6),
        ("x |\n| a |\n| b |", 4),
        ("| x |\n| a | b", 5),
        ("| x |\n| a |\n@slow\n| b |", 6),
        ('| x |\n| a |\n"""\n| b |', 7),
        ("| x |\n| a |\n\nScenario without a colon", 7),
        ("| x |\n| a |\nExample:\n| x |\n| b |", 6),
        ("| x |", 3),
        ("| x |\n| a |\nExamples:", 6),
        ("| x |\n| a |\nScenario: p\nWhen I press Home\n@smoke login\nScenario: q\nWhen I press Home", 8),
    ],
)
def test_a_line_of_gherkin_that_would_be_lost_is_refused(check, text, line):
    status, _, said = check({"a.feature": ROWS + text})
    assert status == 2 and f"a.feature, line {line}: " in said


def test_tags_need_no_space_and_examples_may_have_a_description(check):
    tagged = [f"{tags}\nScenario: s\nWhen I press Home\n" for tags in ("@a,@b", "@b@a", "@a, @b")]
    status, flows, _ = check({"a.feature": "".join(tagged) + "Examples:\nSome words\n| x |\n| 1 | # one\n"}, "--tag=b")
    assert (status, column(flows, "tags"), column(flows, "passed_over")) == (0, [["a", "b"]] * 3, [[]] * 3)


@pytest.mark.parametrize("shared", [".p/two.md", "two.md"])
def test_a_skipped_section_of_shared_steps_counts_once(check, shared):
    files = {shared: "# A\n1. Press Home.\n\n# B\n> Tap Zebra.\n", "a.txt": f"Run {shared}.", "b.txt": f"Run {shared}."}
    status, flows, said = check(files, "--fail-on=skipped")
    assert (status, set(column(flows))) == (1, {"passed"}) and "1 section skipped" in said


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("x.txt", "", ": The instruction is empty."),
        ("x.txt", "<!-- tapwise android: 5 -->\nTap Battery.", " has an android or start comment."),
        ("x.md", "<!-- tapwise start: Settings -->\nTap Battery.", " has an android or start comment."),
    ],
)
def test_shared_steps_that_cant_be_run_are_named_at_the_line_that_runs_them(check, name, text, cause):
    status, _, said = check({f".p/{name}": text, "a.txt": f"Open Settings.\nRun .p/{name}.\n"})
    assert status == 1 and f"suite/a.txt:2: suite/.p/{name}{cause}" in said


def test_a_retry_that_no_phone_is_left_for_is_pointed_out(check):
    status, _, said = check(sections(FALSE), "--retries=1", "--before-each", "[ ! -e once ] && touch once")
    assert status == 1 and "It was not run again, as no phone was left for it. The --before-each" in said


@pytest.mark.parametrize("option", ["--junit", "--html"])
def test_a_report_replaces_only_a_report_of_its_format(check, option):
    check({"a.txt": "Run .p/shared.txt.", ".p/shared.txt": "Press Home."}, *REPORTS)
    Path("other.txt").write_text(BATTERY)
    for name in ("suite/.p/shared.txt", "other.txt", "report.html" if option == "--junit" else "junit.xml"):
        before = Path(name).read_bytes()
        status, _, said = check({}, option, name)
        assert (status, Path(name).read_bytes()) == (2, before) and "Write to another file" in said
    assert [check({}, option, name)[0] for name in ("suite/report.txt", "suite/report.txt", os.devnull)] == [0] * 3


def test_a_report_on_standard_output_keeps_what_is_there(check, cli):
    check(sections("Press Home."))
    os.write(1, b"earlier\n")
    status, output, _ = cli("check", "suite", "--device=a", "--junit=/dev/stdout")
    assert status == 0 and output.startswith("earlier\n") and output.endswith("</testsuites>\n")


@pytest.mark.parametrize("wrong", ["--tag=nope", "absent.txt", "--fail-on=nope", "--junit=suite/flows.md"])
def test_a_refused_call_leaves_no_earlier_report(check, wrong):
    assert check(sections("Press Home."), *REPORTS)[0] == 0
    assert (check({}, *REPORTS, wrong)[0], Path("report.html").read_text()) == (2, "")
    assert not Path("junit.xml").read_text() or wrong.startswith("--junit")


@pytest.mark.parametrize("between", [" ", "\n"])
def test_a_flow_that_restarts_its_app_is_one_procedure(check, between):
    status, (flow,), _ = check(
        {"a.txt": between.join(["Open Basket.", "Stop Basket.", "Open Basket."])}, "--allow-risky"
    )
    assert (status, flow["result"], len(flow["steps"])) == (0, "passed", 3)


def test_an_unknown_value_or_a_bad_run_breaks_only_its_own_flow(check, phones):
    Path("values.env").write_text("EMAIL=ada@example.com\nPASSWORD=Tr0ub4dor\n")
    Path("outside.txt").write_text(BATTERY)
    files = {
        ".shared/in.txt": SIGN_IN,
        "a.txt": "Open Basket. Type ${NOBODY} in Email.",
        "b.txt": "Run ../outside.txt",
        "more/c.txt": "Run ../.shared/in.txt\n\nStop Basket.\n\nOpen Basket.\n\n"
        'Save the value of Order number as ORDER. Tap Add 2 times. Take a screenshot named "Two".',
    }
    options = ("--env-file=values.env", "--retries=1", "--allow-risky", "--screenshots=shots")
    status, flows, _ = check(files, *options, *REPORTS)
    assert (status, column(flows), column(flows, "other_attempts")) == (1, ["broken", "broken", "passed"], [[]] * 3)
    assert [flow["findings"][0]["code"] for flow in flows[:2]] == ["unknown_value", "bad_file"]
    assert flows[2]["outputs"] == {"ORDER": "A-1042"} and all(column(flows[2]["steps"], "checked"))
    assert typed(phones["a"]) == ["ada@example.com", "Tr0ub4dor"] and phones["a"].state["basket count"] == 2
    assert Path(file := flows[2]["screenshots"][0]["file"]) == Path("shots/c-1-Two.jpg") and Path(file).stat().st_size
    assert f"[[ATTACHMENT|{file}]]" in Path("junit.xml").read_text()
    page = html.parse("report.html")
    assert page.xpath("//figure[img]/figcaption/text()") == ["Two"] and "A-1042" in page.xpath("//td/text()")


def test_a_failures_screen_is_photographed_unless_it_may_show_a_secret(check):
    secret = 'Open Basket. Type "[[ATTACHMENT|x]]" in Email. Type "Tr0ub4dor" in Password.\n'
    check(sections(BATTERY + FALSE, secret + FALSE), *REPORTS)
    page, cases = html.parse("report.html"), etree.parse("junit.xml").findall(".//failure")
    assert page.xpath("//*[@id='p1']//img/@src")[0].startswith("data:image/jpeg;base64,")
    assert not page.xpath("//*[@id='p2']//img") and "•" * 9 in page.xpath("//*[@class='drawing']//span/text()")
    assert 'switch "Battery percentage"' in cases[0].text and 'field "Email" holds "[ [ATTACHMENT|x]]"' in cases[1].text


def test_a_repeated_tap_is_dead_only_if_no_round_shows(check):
    dead = SIGN_IN + "Repeat 2 times: Tap Order number."
    never_needed = 'Open Basket. Tap Add until "Count 0" is shown.'
    _, flows, _ = check(sections(dead, never_needed), "--input=EMAIL=ada", "--input=PASSWORD=Tr0ub4dor")
    assert (column(flows), flows[0]["findings"][0]["code"]) == (["broken", "passed"], "no_effect")
    assert flows[0]["stop_screen"]["page"] == "Basket" and column(flows[1]["steps"], "checked") == [True, False]

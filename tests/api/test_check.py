"""`tapwise check`, and articles in `plan` and `run`, on virtual phones behind an adb server."""

import json

import pytest
from lxml import etree, html

from emulator.virtual import NEWER_APPS
from emulator.virtual.pages import App, Page, Row

ARTICLE = """\
# Dark theme
1. Open Settings.
2. Tap Battery.
3. Turn on Battery percentage.

# Ringtone
1. Open Settings.
2. Tap Sound.

# Teleport
1. Open Settings.
2. Tap Quantum teleporter.
3. Tap Go.

# Erase
Open Settings. Tap System > Reset options > Erase all data (factory reset).

# Old
<!-- tapwise android: 9-11 -->
Open Settings. Tap Battery.
"""


@pytest.fixture
def check(cli, tmp_path):
    def call(article, *arguments):
        (tmp_path / "help.md").write_text(article, encoding="utf-8")
        status, output, _ = cli("check", "help.md", "--json", *arguments)
        return status, json.loads(output)["procedures"]

    return call


def results(procedures):
    return [one["result"] for one in procedures]


def test_each_result_is_reported_with_its_file_line_and_step(cli, plug_in, tmp_path):
    phone = plug_in(NEWER_APPS)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/help.md").write_text(ARTICLE)
    status, output, _ = cli("check", "docs", "--device", "one", "--junit", "out/junit.xml", "--html", "report.html")
    assert status == 1
    assert 'help.md:8: step 2, "Tap Sound.": The article says "Sound", the screen says "Sound & vibration".' in output
    assert output.endswith("1 passed, 1 drifted, 1 needs a person, 1 broken, 1 skipped. 10 of 14 steps checked.\n")
    assert "Erase all data (factory reset)" not in phone.record.taps
    suite = etree.parse("out/junit.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["5", "1", "0", "2"]
    assert [(case.get("name"), case[0].tag) for case in suite] == [
        ("Dark theme", "system-out"),
        ("Ringtone", "system-out"),
        ("Teleport", "failure"),
        ("Erase", "skipped"),
        ("Old", "skipped"),
    ]
    assert 'help.md:12: step 2, "Tap Quantum teleporter."' in suite[2][0].get("message")
    page = html.parse("report.html")
    assert page.xpath("//h2/b/text()") == ["passed", "drifted", "broken", "needs a person", "skipped"]
    assert not page.xpath("//script | //link | //*[@src and not(starts-with(@src, 'data:'))]")


def test_drift_and_questions_fail_only_when_asked_to(check, plug_in):
    plug_in(NEWER_APPS)
    article = "Open Settings. Tap Sound. Tap the ringtone that you want."
    assert results(check(article)[1]) == ["needs a person"]
    assert check(article)[0] == 0
    assert check(article, "--fail-on", "drifted")[0] == 1
    assert check(article, "--fail-on", "skipped,needs a person")[0] == 1


def test_a_row_that_is_gone_or_folded_away_is_drift(check, plug_in):
    plug_in(NEWER_APPS)
    (gone,) = check("Open Settings. Tap Network & internet > Advanced > VPN.")[1]
    plug_in()
    (folded,) = check("Open Settings. Tap Network & internet > VPN.")[1]
    assert [(one["result"], one["findings"][0]["code"]) for one in (gone, folded)] == [
        ("drifted", "missing_row"),
        ("drifted", "expanded"),
    ]


def test_what_an_earlier_procedure_left_behind_is_no_alarm(check, plug_in):
    phone = plug_in()
    phone.fail_next("popup")
    procedure = "# Battery\n1. Tap Settings.\n2. Tap Battery.\n3. Turn on Battery percentage.\n"
    status, procedures = check(procedure * 2, "--fail-on", "drifted")
    assert (status, results(procedures)) == (0, ["passed", "passed"])
    assert all(step["checked"] for one in procedures for step in one["steps"])
    assert phone.record.taps.count("Battery percentage") == 1


def test_a_risky_step_is_taken_when_allowed(check, plug_in):
    phone = plug_in()
    article = "Open Settings. Tap System > Reset options > Reset app preferences. Tap Reset."
    assert results(check(article, "--allow-risky")[1]) == ["passed"]
    assert phone.state["app preferences reset"]


def test_reaching_the_starting_page_alone_is_no_pass(check, plug_in):
    plug_in()
    (procedure,) = check("<!-- tapwise start: Settings > Battery -->\n1. Optional: Tap Battery Saver.")[1]
    assert (procedure["result"], procedure["findings"][-1]["code"]) == ("needs a person", "nothing_checked")


def test_trouble_with_the_phone_is_not_the_articles_fault(check, plug_in):
    plug_in().turn_off_screen(lock="pin")
    status, procedures = check(ARTICLE, "--junit", "junit.xml")
    assert (status, set(results(procedures))) == (2, {"not checked"})
    assert len(etree.parse("junit.xml").findall(".//error")) == 5


def test_a_night_with_setup_reset_and_secrets(check, plug_in, monkeypatch, tmp_path):
    phone = plug_in()
    monkeypatch.setenv("HOTSPOT", "Tr0ub4dor")
    (tmp_path / "setup.md").write_text("# First\nOpen Settings. Tap Battery. Turn on Battery percentage.")
    article = """\
<!-- tapwise start: Settings > Network & internet > Hotspot & tethering > Wi-Fi hotspot -->
# Given
Tap Hotspot password. Enter your password. Tap OK.
# Written
Tap Hotspot password. Type "s3cr3t-99" in the password field. Tap OK.
"""
    article = "# Hotspot\n" + article.replace("# ", "## ")
    reports = ("--junit", "junit.xml", "--html", "report.html")
    nightly = ("--setup", "setup.md", "--before-each", "echo >> resets", "--secret", "password=HOTSPOT")
    status, procedures = check(article, *nightly, *reports)
    assert (status, results(procedures)) == (0, ["passed", "passed"])
    assert [one.text for one in phone.record.inputs if one.op == "TEXT"] == ["Tr0ub4dor", "s3cr3t-99"]
    assert phone.state["Battery percentage"]
    assert (tmp_path / "resets").read_text() == "\n\n"
    written = json.dumps(procedures) + "".join((tmp_path / name).read_text() for name in reports[1::2])
    assert "Tr0ub4dor" not in written and "s3cr3t" not in written


def test_article_and_screen_text_stay_text(cli, plug_in, tmp_path):
    label = "<img src=x onerror=alert(1)>]]>"
    plug_in([App("com.example.shop", "Shop", Page("Shop", [Row(label)]))])
    (tmp_path / "a.txt").write_text("# <script>\x1b[31m\uffff\x08 & co\nOpen Shop. Tap Quantum\x1b teleporter.")
    status, output, _ = cli("check", "a.txt", "--junit", "junit.xml", "--html", "report.html")
    assert status == 1 and "\x1b" not in output
    assert etree.parse("junit.xml").find(".//testcase").get("name").startswith("<script>")
    page = html.parse("report.html")
    assert label in page.xpath("//li/text()") and not page.xpath("//*[@onerror] | //script")


@pytest.mark.parametrize(
    ("content", "arguments", "said"),
    [
        ("# About\n\n```\nOpen Settings.\n```\n", [], "No procedure was found"),
        ("Open Settings.", ["absent.md"], "absent.md can't be read"),
        ("Open Settings.", ["--fail-on", "passed"], "Choose from"),
        ("Open Settings.", ["--junit", "help.md/junit.xml"], "can't be written"),
        ("Open Settings.", ["--before-each", "exit 3"], "status 3"),
    ],
)
def test_a_wrong_call_exits_2_with_the_phone_untouched(cli, plug_in, tmp_path, content, arguments, said):
    phone = plug_in()
    (tmp_path / "help.md").write_text(content)
    status, output, errors = cli("check", "help.md", *arguments)
    assert (status, phone.record.inputs) == (2, []) and said in output + errors


def test_plan_lists_the_procedures_and_run_takes_only_one(cli, plug_in, tmp_path):
    phone = plug_in()
    (tmp_path / "many.md").write_text(ARTICLE)
    (tmp_path / "one.html").write_text("<h1>Tap Sound</h1><ol><li>Open Settings<li>Tap Battery</ol>")
    planned = json.loads(cli("plan", "--file", "many.md", "--json")[1])
    assert planned["steps"] == [step for one in planned["procedures"] for step in one["steps"]]
    assert [(one["title"], one["lines"]) for one in planned["procedures"][:2]] == [
        ("Dark theme", [2, 3, 4]),
        ("Ringtone", [7, 8]),
    ]
    status, _, errors = cli("run", "--file", "many.md")
    assert status == 2 and '"Teleport" (line 11)' in errors
    assert (cli("run", "--file", "one.html")[0], phone.record.taps) == (0, ["Battery"])


def test_a_setting_that_only_the_search_finds_has_drifted_and_an_unsure_one_is_broken(check, plug_in):
    plug_in(NEWER_APPS)
    article = "".join(
        f"# {name}\n1. Open Settings.\n2. Tap Battery.\n3. Turn on {name}.\n\n"
        for name in ("Bluetooth scanning", "Contrast text")
    )
    status, (moved, gone) = check(article, "--device", "one")
    assert (status, moved["result"], gone["result"]) == (1, "drifted", "broken")
    assert '"Settings > Location > Location services > Bluetooth scanning"' in moved["findings"][0]["message"]

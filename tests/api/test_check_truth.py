"""`tapwise check` passes nothing that it did not see work, and reports all that it did not read."""

import json

import pytest
from lxml import etree, html

from emulator.virtual.pages import App, Button, Page

BATTERY = "1. Open Settings.\n2. Tap Battery.\n"
SPANISH = "1. Abre la aplicación Ajustes del teléfono.\n2. Toca Pantalla y desactiva el tema oscuro.\n"


@pytest.fixture
def check(cli, tmp_path):
    def call(article, *arguments, name="help.md"):
        (tmp_path / name).write_text(article, encoding="utf-8")
        status, output, _ = cli("check", name, "--json", *arguments)
        return status, json.loads(output)

    return call


def results(report):
    return [one["result"] for one in report["procedures"]]


def nested(depth):
    return "".join(f"{'  ' * level}- Tap Row{level}.\n" for level in range(depth))


@pytest.mark.parametrize(
    "ending",
    [
        "3. Important: Tap Nonexistent thing.",
        "3. > Tap Nonexistent thing.",
        "3. Tap Frobnicate.\n4. Tap Quux.\n5. Tap Battery.",
        '3. Make sure "Holiday" is shown.',
        '3. You should see "Saved".',
    ],
)
def test_a_step_that_does_not_hold_is_broken_on_its_line(cli, plug_in, tmp_path, ending):
    plug_in()
    (tmp_path / "help.md").write_text(BATTERY + ending)
    status, output, _ = cli("check", "help.md")
    assert (status, output.split()[0]) == (1, "broken")
    assert "    help.md:3: " in output and "Take this step out" not in output


def test_an_expectation_that_holds_passes(check, plug_in):
    plug_in()
    assert results(check(BATTERY + '3. Make sure "Holiday" is not shown.')[1]) == ["passed"]


def test_a_dead_button_is_broken(check, plug_in):
    plug_in([App("com.example.shop", "Shop", Page("Shop", [Button("Refresh")]))])
    status, report = check("1. Open Shop.\n2. Tap Refresh.")
    assert (status, results(report), report["procedures"][0]["findings"][0]["code"]) == (1, ["broken"], "no_effect")


def test_a_tap_on_the_field_that_has_the_focus_is_no_dead_button(check, plug_in):
    plug_in()
    assert results(check("1. Open Notes.\n2. Tap New note.\n3. Tap Title.\n4. Tap Title.")[1]) == ["passed"]


@pytest.mark.parametrize(
    "ending",
    [
        "3. Uninstall Maps.",
        "3. If you are abroad, turn on Battery percentage.",
        "3. Make sure that the animation looks smooth.",
    ],
)
def test_what_only_a_person_can_do_or_judge_never_passes(check, plug_in, ending):
    phone = plug_in()
    assert results(check(BATTERY + ending)[1]) == ["needs a person"]
    assert not phone.state["Battery percentage"]


@pytest.mark.parametrize(
    ("beside", "why"),
    [
        ("> Turn on Battery percentage.", "a command in a note or quotation"),
        ("Tip: Turn on Battery percentage.", "a command in a note or quotation"),
        ("```\nTurn on Battery percentage.\n```", "a command in a code block"),
        ("<figure><figcaption>Turn on Battery percentage.</figcaption></figure>", "a command in a caption"),
    ],
)
def test_a_command_beside_a_procedure_is_pointed_out_and_not_run(cli, plug_in, tmp_path, beside, why):
    phone = plug_in()
    (tmp_path / "help.md").write_text(f"{BATTERY}\n{beside}\n")
    status, output, _ = cli("check", "help.md", "--junit", "junit.xml", "--html", "report.html")
    assert (status, phone.record.taps) == (0, ["Battery"])
    assert f'Turn on Battery percentage." ({why})' in output
    assert why in (tmp_path / "junit.xml").read_text() and why in (tmp_path / "report.html").read_text()
    assert "Turn on Battery percentage" in cli("run", "--file", "help.md")[2]


def test_each_skipped_section_is_in_every_report_and_hides_no_other(cli, check, plug_in):
    plug_in()
    caption = "<figure><figcaption>1. Open Settings <br> 2. Tap Display</figcaption></figure>\n"
    sections = {"About": "It is a fine phone.\n", "Tema": SPANISH, "Deep": nested(60), "Pictures": caption}
    article = "".join(f"# {title}\n{body}\n" for title, body in (sections | {"Battery": BATTERY}).items())
    status, report = check(article, "--junit", "junit.xml", "--html", "report.html")
    assert (status, results(report)) == (0, ["passed"])
    assert [(one["title"], one["line"], one["code"]) for one in report["skipped_sections"]] == [
        ("About", 1, "no_steps"),
        ("Tema", 4, "other_language"),
        ("Deep", 8, "too_deep"),
        ("Pictures", 70, "commands_passed_over"),
    ]
    assert etree.parse("junit.xml").xpath("//testcase[skipped]/@name") == ["Tema", "Deep", "Pictures"]
    assert html.parse("report.html").xpath("//*[@id='skipped']//td[1]/text()") == list(sections)
    status, output, _ = cli("check", "help.md", "--fail-on", "skipped")
    assert status == 1 and output.count("section skipped") == 4 and "Abre la aplicación" in output
    status, _, errors = cli("run", "--file", "help.md")
    assert status == 2 and "only English is read" in errors


def test_a_list_ten_deep_is_read_and_so_is_the_next(cli, tmp_path):
    (tmp_path / "help.md").write_text(f"# Deep\n{nested(10)}\n# Battery\n{BATTERY}")
    planned = json.loads(cli("plan", "--file", "help.md", "--json")[1])
    assert [one["lines"] for one in planned["procedures"]] == [list(range(2, 12)), [14, 15]]


FORMATS = {
    "a.rst": "Battery\n=======\n\n#. Open **Settings**.\n#. Tap :guilabel:`Battery`.\n\n.. tip:: Tap Display.\n",
    "a.adoc": "= Battery\n\n// A comment\n. Open btn:[Settings].\n. Tap *Battery*.\n\nTIP: Tap Display.\n",
    "a.html": "<h1>Battery</h1>\n\n<ol>\n<li>Open Settings\n<li>Tap <b>Battery</b></ol>\n\n<aside>Tap Display.",
    "a.txt": "Battery\n\n\n1) Open Settings\n2) Tap Battery\n\nTip: Tap Display.\n",
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_checked_with_its_lines(check, plug_in, name):
    phone = plug_in()
    (procedure,) = check(FORMATS[name], name=name)[1]["procedures"]
    assert (procedure["title"], procedure["result"], phone.record.taps) == ("Battery", "passed", ["Battery"])
    assert [(one["line"], one["quote"]) for one in procedure["steps"]] == [(4, "Open Settings."), (5, "Tap Battery.")]
    assert [(one["line"], one["role"]) for one in procedure["passed_over"]] == [(7, "step")]


FEATURE = """\
Feature: Settings
  As an owner I want to turn on things.

  Background:
    When I open Settings

  Scenario: Battery
    When I tap "Battery"
    Then I should see "Battery percentage"

  Rule: Screen
    Background:
      When I tap "Display"

    Scenario: Wrong
      Then I should see "Holiday"

  Rule: Noise
    Scenario: Sound
      When I tap "Sound"
"""


def test_each_scenario_is_a_procedure_after_its_backgrounds(check, plug_in):
    plug_in()
    status, report = check(FEATURE, name="settings.feature")
    assert [(one["line"], one["result"], [step["line"] for step in one["steps"]]) for one in report["procedures"]] == [
        (7, "passed", [5, 8, 9]),
        (15, "broken", [5, 13, 16]),
        (19, "passed", [5, 20]),
    ]
    assert (status, report["skipped_sections"]) == (1, [])


def test_an_outlines_placeholder_is_an_input(check, plug_in):
    phone = plug_in()
    outline = 'Scenario Outline: Note\n  When I open Notes\n  And I tap "New note"\n  And I type "<name>" in Title\n'
    assert results(check(outline, name="a.feature")[1]) == ["needs a person"]
    assert results(check(outline, "--input", "name=Milk", name="a.feature")[1]) == ["passed"]
    assert [one.text for one in phone.record.inputs if one.op == "TEXT"] == ["Milk"]


def test_a_section_gives_the_same_steps_pasted_or_in_a_file(cli, tmp_path):
    section = '# Note\n\n1. Open **Notes**.\n2. If you see a hint, tap `Got it`.\n3. Type "a*b*  #1" in _Title_.\n'
    (tmp_path / "help.md").write_text(section)
    pasted, filed = (json.loads(cli("plan", *how, "--json")[1]) for how in ([section], ["--file", "help.md"]))

    def without_places(steps):
        return json.loads(json.dumps(steps), object_hook=lambda one: one.get("text", one))

    assert without_places(pasted["steps"]) == without_places(filed["steps"])
    value = filed["steps"][-1]["argument"]
    assert filed["procedures"][0]["text"][value["start"] : value["end"]] == "a*b*  #1"


def test_a_step_with_a_data_table_needs_a_person(check, plug_in):
    plug_in()
    feature = 'Scenario: a\n Given I open Settings\n When I tap "Display"\n Then I see "Dark theme"\n  | Frobnicate |'
    assert results(check(feature, name="a.feature")[1]) == ["needs a person"]


@pytest.mark.parametrize("part", ["{% include rest.md %}", f"{{% if ios %}}\n# C\n{BATTERY}# D\n{{% endif %}}"])
def test_a_section_that_needs_the_sites_build_is_skipped_with_the_cause(check, plug_in, part):
    plug_in()
    _, report = check(f"# A\n{BATTERY}\n# B\n{BATTERY}\n{part}\n")
    (skipped,) = report["skipped_sections"]
    assert (results(report), skipped["title"], skipped["code"]) == (["passed"], "B", "unreadable")
    assert "built page" in skipped["message"]


def test_a_tables_passwords_are_in_no_report(check, plug_in):
    plug_in()
    _, report = check(BATTERY + "\n| User | Password |\n|--|--|\n| bob | zqx77vv |\n")
    assert results(report) and "zqx" not in json.dumps(report)

"""What a flow reads and writes beside its own file: values, other flows and screenshots."""

import io

import pytest

from api.commands.options import env_values
from emulator.virtual.pages import App, Button, Field, Page


def test_an_env_file_is_read_as_windows_saves_it_and_its_values_stay_text(tmp_path):
    lines = ["\ufeffA=${HOME} $(id);", "# A remark", "", 'export B="two', 'lines"', "C=", "D='${A}' # A remark"]
    (file := tmp_path / ".env").write_bytes("\r\n".join(lines).encode())
    assert env_values(file) == {"A": "${HOME} $(id);", "B": "two\nlines", "C": "", "D": "${A}"}


@pytest.mark.parametrize("line", ["Tr0ub4dor", 'KEY="Tr0ub4dor', "my key=Tr0ub4dor"])
def test_a_bad_line_of_an_env_file_is_named_and_not_quoted(cli, tmp_path, line):
    (tmp_path / ".env").write_text(f"A=1\n\n\n{line}\n")
    status, _, errors = cli("run", "Open Settings.", "--env-file", ".env")
    assert (status, ".env, line 4: Write NAME=VALUE" in errors, "Tr0ub4dor" in errors) == (2, True, False)


def test_a_flow_runs_other_files_and_gives_its_outputs_and_screenshots(cli, plug_in, tmp_path):
    phone = plug_in()
    (tmp_path / ".env").write_text("PAGE=Display\n")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/start.md").write_text(
        "1. Open **Settings**.\n2. Tap ${PAGE}.\n3. Tap Dark theme. If you don't see Dark theme, tap Advanced.\n"
    )
    (tmp_path / "lib/flip.txt").write_text("Repeat 2 times: tap Adaptive brightness.")
    (tmp_path / "flow.txt").write_text(
        "Run lib/start.md. Run lib/flip.txt. Run lib/flip.txt.\n"
        "If Dark theme is off, run lib/flip.txt.\n"
        'Save the value of Screen timeout as TIMEOUT. Take a screenshot named "the page".'
    )
    status, output, errors = cli("run", "--file", "flow.txt", "--env-file", ".env", "--screenshots", "out")
    assert (status, output.splitlines()[-1]) == (0, "TIMEOUT = 30 seconds"), errors
    assert phone.record.taps == ["Display", "Dark theme", *["Adaptive brightness"] * 4]
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["the-page.jpg"]
    assert [" ".join(line.split()[1:]) for line in cli("plan", "--file", "flow.txt")[1].splitlines()[5:]] == [
        'tap "Adaptive brightness" repeats: "2 times"',
        'tap "Adaptive brightness" condition: "If Dark theme is off" repeats: "2 times" (if_true)',
        'save "Screen timeout" as "TIMEOUT"',
        'screenshot "the page"',
    ]


def test_a_secret_in_a_file_that_is_run_is_masked(cli, plug_in, tmp_path):
    phone = plug_in(apps=[App("test.app", "Test", Page("Sign in", [Field("Password"), Button("Next")]))])
    (tmp_path / "login.html").write_text("<ol><li>Open Test.</li><li>Type <b>Tr0ub4dor</b> in Password.</li></ol>")
    (tmp_path / "flow.md").write_text("# Sign in\n\n1. Run login.html.\n2. Tap Next.\n")
    status, output, errors = cli("run", "--file", "flow.md", "--json")
    assert (status, phone.state["Password"], "Tr0ub4dor" in output + errors) == (0, "Tr0ub4dor", False)


@pytest.mark.parametrize("source", [["Open Clock.\nRun open.txt."], ["--file", "-"]])
def test_only_a_file_may_run_another(cli, plug_in, tmp_path, monkeypatch, source):
    phone = plug_in()
    (tmp_path / "open.txt").write_text("Open Settings.")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Run open.txt.")))
    status, _, errors = cli("run", *source)
    assert (status, "runs another file" in errors, phone.record.inputs) == (2, True, [])

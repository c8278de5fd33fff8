"""The `tapwise` command, as a process of its own where that matters."""

import json
import os
import pty
import signal
import subprocess
import sys

import httpx
import pytest

from api.schemas import EXAMPLE

ERASE = "Open Settings. Tap System > Reset options > Erase all data (factory reset)."
COMMAND = [sys.executable, "-m", "api"]


def tapwise(*arguments, stdin=subprocess.DEVNULL):
    done = subprocess.run([*COMMAND, *map(str, arguments)], stdin=stdin, capture_output=True, text=True, timeout=60)
    assert "Traceback" not in done.stderr
    return done


def test_the_demo_prints_each_screen_action_pair():
    done = subprocess.run([sys.executable, "-m", "api.demo"], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0
    assert [line.split()[3] for line in done.stdout.splitlines() if " -> " in line] == ["LAUNCH", *["CLICK"] * 3]


def test_serving_imports_neither_torch_nor_the_virtual_phone():
    heavy = {"torch", "transformers", "emulator.virtual", "temporalio"}
    code = f"import sys, api.cli, api.fleet, api.server, api.startup; print({heavy} & {{*sys.modules}})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_plan_reads_a_file_as_windows_saves_it(cli, tmp_path):
    path = tmp_path / "how-to.txt"
    path.write_bytes("\ufeff1. Open Settings\r\n2. Tap “Display”\r\n".encode())
    steps = json.loads(cli("plan", "--file", path, "--json")[1])["steps"]
    assert [(one["kind"], one["target"]["text"]) for one in steps] == [("open", "Settings"), ("tap", "Display")]
    path.write_text("Open Settings", encoding="utf-16")
    assert "Save it as UTF-8" in cli("plan", "--file", path)[2]


def test_run_takes_a_secret_from_the_environment(cli, plug_in, monkeypatch):
    plug_in()
    monkeypatch.setenv("HOTSPOT", "Tr0ub4dor")
    text = "Open Settings. Tap Network & internet > Hotspot & tethering > Wi-Fi hotspot > Hotspot password."
    text += " Enter your password."
    status, output, errors = cli("run", text, "--secret", "password=HOTSPOT", "--json")
    assert (status, json.loads(output)["actions"][-1]["text"]) == (0, "•" * 9)
    assert "Tr0ub4dor" not in output + errors


def test_without_a_terminal_run_exits_1_with_the_question():
    done = tapwise("run", ERASE, "--device", "demo", "--json")
    assert (done.returncode, json.loads(done.stdout)["question"]["code"]) == (1, "risky")
    assert "Erase all data" in done.stderr


def test_at_a_terminal_run_asks():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"perhaps\nyes\n")
    done = tapwise("run", ERASE, "--device", "demo", stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0
    assert "Answer with yes, no or skip." in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "", "--device", "demo"], "is empty"),
        (["run", "The weather is lovely today.", "--device", "demo"], "no steps"),
        (["run", EXAMPLE], "No device"),
        (["run", EXAMPLE, "--device", "nokia"], "--device demo"),
        (["plan", "--file", "missing.txt"], "can't be read"),
        (["serve", "--host", "0.0.0.0"], "TAPWISE_TOKEN"),
    ],
)
def test_a_wrong_call_exits_2_and_names_the_cause(cli, arguments, cause):
    status, _, errors = cli(*arguments)
    assert status == 2
    assert cause in errors


def test_doctor_names_the_fix(cli):
    status, output, _ = cli("doctor")
    assert (status, "adb start-server" in output) == (2, True)
    status, output, _ = cli("doctor", "--device", "demo")
    assert (status, "ExecutionProvider" in output) == (0, True)
    assert "the automation server starts on Android 14" in output


def test_serve_stops_cleanly_and_its_runs_outlive_it():
    def serve():
        process = subprocess.Popen(
            [*COMMAND, "serve", "--device", "demo", "--port", "0"], stdout=subprocess.PIPE, text=True
        )
        return process, process.stdout.readline().split()[-1].removesuffix("/docs")

    runs = []
    for _ in range(2):
        process, address = serve()
        with process, httpx.Client(base_url=address, trust_env=False) as http:
            try:
                runs.append([run["status"] for run in http.get("/runs").json()["runs"]])
                assert http.post("/execute", json={"instruction": ERASE}).json()["status"] == "waiting"
            finally:
                process.send_signal(signal.SIGTERM)
        assert process.returncode == 0
    assert runs == [[], ["interrupted"]]


def test_run_takes_a_policy_and_names_it(cli, plug_in):
    phone = plug_in()
    status, output, _ = cli("run", EXAMPLE, "--policy", "modular", "--json")
    assert (status, json.loads(output)["policy"], phone.state["Wi-Fi"]) == (0, "modular", True)


def test_run_follows_a_goal_once_it_is_agreed_to(cli, plug_in):
    phone = plug_in()
    status, _, errors = cli("run", "set an alarm for 7:30")
    assert (status, phone.record.taps) == (1, [])
    assert "--input goal=" in errors
    assert cli("run", "set an alarm for 7:30 pm", "--input", "goal=yes")[0] == 0
    assert phone.state["7:30 PM"]


def test_declaring_the_commands_imports_no_model_and_no_server():
    heavy = "{'numpy', 'onnxruntime', 'fastapi', 'mcp', 'uiautomator2'}"
    subprocess.run([sys.executable, "-c", f"import sys, api.cli; assert not {heavy} & sys.modules.keys()"], check=True)


def test_a_folder_of_weights_without_a_manifest_is_refused(cli, tmp_path):
    status, _, errors = cli("plan", "Tap OK.", "--models", tmp_path)
    assert status == 2
    assert "has no manifest.json" in errors

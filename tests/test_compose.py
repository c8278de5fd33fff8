import os
import subprocess
from pathlib import Path

import pytest
import yaml

SERVICES = yaml.safe_load((Path(__file__).parents[1] / "docker-compose.yml").read_text())["services"]


def test_ports_are_published_on_loopback_only():
    assert {port.partition(":")[0] for service in SERVICES.values() for port in service.get("ports", ())} == {
        "127.0.0.1"
    }


@pytest.mark.skipif(os.name != "posix", reason="It runs the container's shell script.")
@pytest.mark.parametrize(
    ("token", "device", "emulator_is_up", "advice"),
    [
        ("", "demo", False, "Set TAPWISE_TOKEN"),
        ("secret", "emulator:5555", False, "--profile emulator"),
        ("secret", "emulator:5555", True, None),
        ("secret", "demo", False, None),
    ],
)
def test_the_service_starts_or_says_what_to_set(tmp_path, token, device, emulator_is_up, advice):
    for name, script in {"getent": f"exit {int(not emulator_is_up)}", "tapwise": "echo $1"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    command = [part.replace("$$", "$") for part in SERVICES["tapwise"]["command"]]
    variables = {"PATH": f"{tmp_path}:{os.defpath}", "TAPWISE_TOKEN": token, "TAPWISE_DEVICE": device}
    ended = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == ((2, "") if advice else (0, "serve\n"))
    assert (advice or "") in ended.stderr

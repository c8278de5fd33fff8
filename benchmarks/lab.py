"""A fleet on loopback: Temporal, workers and a front service as real processes, and virtual phones in this one."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import httpx

from emulator.virtual import AdbServer, VirtualPhone

T = TypeVar("T")
Json = dict[str, Any]

NO_TEMPORAL = "Put Temporal's `temporal` command on the PATH. conda-forge has it as temporalio-cli."


def until(reached: Callable[[], T | None], seconds: float = 90, pause: float = 0.05) -> T:
    """A server that is not up yet counts as not reached."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError, ConnectionError):
            if result := reached():
                return result
        time.sleep(pause)
    raise TimeoutError(f"Not reached in {seconds:g} seconds.")


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Lab:
    """Each process has a name, under which it has its data folder and its log, and can be killed and started again."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        if not shutil.which("temporal"):
            raise FileNotFoundError(NO_TEMPORAL)
        self.folder, self._stack = folder, stack
        self.phones: dict[str, VirtualPhone] = {}
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._commands: dict[str, tuple[list[str], Mapping[str, str]]] = {}
        self.temporal_port, web, metrics, self._front_port = free_ports(4)
        self.temporal, self.key = f"127.0.0.1:{self.temporal_port}", secrets.token_hex(32)
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("TEMPORAL_", "TAPWISE_"))
        }
        own = {"TAPWISE_FLEET_KEY": self.key, "TEMPORAL_CONFIG_FILE": str(folder / "none.toml"), "no_proxy": "*"}
        self.environment = inherited | own
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{self._front_port}", timeout=90, trust_env=False)
        ports = ["--port", str(self.temporal_port), "--http-port", str(web), "--metrics-port", str(metrics)]
        options = ["--headless", "--ip", "127.0.0.1", *ports, "--db-filename", str(folder / "temporal.db")]
        self._commands["temporal"] = ["temporal", "server", "start-dev", *options], {}

    def add_front(self) -> None:
        self._add("front", ["serve", "--temporal", self.temporal, "--port", str(self._front_port)], {})

    def add_worker(
        self, name: str, phones: Mapping[str, VirtualPhone], *options: str, temporal: str = "", **variables: str
    ) -> None:
        self.phones |= phones
        host, port = self._stack.enter_context(AdbServer(phones)).address
        variables |= {"ANDROID_ADB_SERVER_HOST": host, "ANDROID_ADB_SERVER_PORT": str(port)}
        devices = [f"--device={serial}" for serial in phones]
        self._add(name, ["worker", "--temporal", temporal or self.temporal, *devices, *options], variables)

    def start(self, name: str) -> None:
        command, variables = self._commands[name]
        with (self.folder / f"{name}.log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                command, env={**self.environment, **variables}, stdout=log, stderr=log
            )
        if name == "temporal":
            health = ["temporal", "operator", "namespace", "describe", "-n", "default", "--address", self.temporal]
            until(lambda: not subprocess.run(health, env=self.environment, capture_output=True).returncode, pause=0.3)

    def kill(self, name: str) -> None:
        self.processes[name].kill()
        self.processes[name].wait()

    def await_phones(self) -> None:
        until(lambda: len(self.http.get("/devices").json()["devices"]) == len(self.phones))

    def runs(self, ids: Sequence[str]) -> list[Json]:
        return [self.http.get(f"/runs/{run_id}").raise_for_status().json() for run_id in ids]

    def _add(self, name: str, arguments: list[str], variables: Mapping[str, str]) -> None:
        self._commands[name] = [sys.executable, "-m", "api", *arguments, "--data", str(self.folder / name)], variables
        self.start(name)


@contextmanager
def open_lab(folder: Path) -> Iterator[Lab]:
    with ExitStack() as stack:
        lab = Lab(folder, stack)
        try:
            lab.start("temporal")
            yield lab
        finally:
            lab.http.close()
            for name in lab.processes:
                lab.kill(name)


def faults(runs: Sequence[Json], phones: Mapping[str, VirtualPhone]) -> Iterator[str]:
    """Holds the log to the phones' own records.

    Each phone must have got exactly the actions of its runs, one run after another, and no run's touch twice.
    Only the last action of an interrupted run may be missing, as it is written down before it is sent.
    """
    for name, phone in phones.items():
        received = list(phone.record.inputs)
        acted = sorted((run for run in runs if run["device"] == name and run["actions"]), key=_first_action)
        for run, following in zip(acted, [*acted[1:], None], strict=False):
            written = [(one["op"], tuple(one["point"]) if one["op"] == "CLICK" else None) for one in run["actions"]]
            own = received[: len(written)]
            got = [(one.op, one.point if one.op == "CLICK" else None) for one in own]
            if got != written and run["status"] == "interrupted" and run["actions"][-1]["outcome"] == "unknown":
                written, own = written[:-1], own[: len(written) - 1]
            touches = [(one.page, one.label) for one in own if one.op == "CLICK"]
            if got[: len(written)] != written:
                yield "log_differs"
            if len(set(touches)) < len(touches):
                yield "action_twice"
            if following and run["actions"][-1]["at"] > _first_action(following):
                yield "two_runs_on_a_phone"
            del received[: len(own)]
        yield from ["action_twice"] * len(received)


def _first_action(run: Json) -> str:
    return str(run["actions"][0]["at"])

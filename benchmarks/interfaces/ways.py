"""The four ways into tapwise, as their users call them. A way lacks the methods of the features that it lacks."""

import json
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from websockets.sync.client import connect

from benchmarks.interfaces.material import write_articles
from benchmarks.serving import environment_for, serving
from emulator.android import AndroidDevice
from emulator.virtual import AdbServer, VirtualPhone
from examples.front_end import be_device

SERIAL, FRONT_END = "virtual", "front-end"
_COMMAND = [sys.executable, "-m", "api"]
_SECRET = {"PASSWORD": "Tr0wel-and-tw1ne"}
_SECRET_OPTION = ("--secret", "PASSWORD=GARDEN_PASSWORD")

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Site:
    """A phone behind adb, with a library and a folder for the journal and the files."""

    phone: VirtualPhone
    adb: AdbServer
    folder: Path
    library: Path

    @property
    def environment(self) -> dict[str, str]:
        own = {"TAPWISE_DEVICE": SERIAL, "TAPWISE_DATA": str(self.folder / "data")}
        return environment_for(self.adb) | own | {"GARDEN_PASSWORD": _SECRET["PASSWORD"]}


def ended(run: Json, status: str = "succeeded") -> Json:
    if run["status"] != status:
        sys.exit(f"A run is {run['status']}, and not {status}: {run['error'] or run['question']}")
    return run


class Way:
    def __init__(self, site: Site) -> None:
        self.site = site

    def run(self, text: str, inputs: Mapping[str, str] | None = None, *, secret: bool = False) -> Json:
        raise NotImplementedError

    def check(self, procedures: Sequence[Sequence[str]], shared: Sequence[str] = (), *, broken: bool = False) -> None:
        """Without the command, a caller goes home and runs each."""
        for steps in procedures:
            ended(self.run(" ".join(["Press Home.", *shared, *steps])), "failed" if broken else "succeeded")


class _OverHttp(Way):
    """What needs a phone. The device may be behind adb or a front end."""

    def __init__(self, site: Site, http: httpx.Client, device: str) -> None:
        super().__init__(site)
        self._http, self._device = http, device

    def run(self, text: str, inputs: Mapping[str, str] | None = None, *, secret: bool = False) -> Json:
        given = {"inputs": inputs or {}, "secrets": _SECRET if secret else {}}
        return self._post("/execute", instruction=text, device=self._device, **given)

    def undo(self, run: Json) -> Json:
        return self._post(f"/runs/{run['id']}/undo")

    def mend(self, run: Json) -> Json:
        return self._post(f"/runs/{run['id']}/mend", way="skip")

    def read_screen(self) -> None:
        self._http.get(f"/devices/{self._device}/screen").raise_for_status()

    def _post(self, path: str, **body: object) -> Json:
        return self._http.post(path, json=body).raise_for_status().json()


class Http(_OverHttp):
    def plan(self, text: str, suffix: str) -> int:
        return len(self._post("/plan", instruction=text)["steps"])

    def ground(self, label: str, screen: str) -> None:
        self._post("/ground", step={"kind": "tap", "target": {"text": label}}, screen=screen)

    def find(self, goal: str) -> None:
        self._post("/goals", goal=goal)

    def export(self, runs: Sequence[Json]) -> None:
        """Without the command, a caller fetches each run and its screens."""
        for run in runs:
            for action in self._http.get(f"/runs/{run['id']}").json()["actions"]:
                self._http.get(f"/screens/{action['screen']}").raise_for_status()


class CommandLine(Way):
    def plan(self, text: str, suffix: str) -> int:
        (file := self.site.folder / f"how-to{suffix}").write_text(text)
        return len(json.loads(self._call("plan", "--json", "--file", file))["steps"])

    def run(self, text: str, inputs: Mapping[str, str] | None = None, *, secret: bool = False) -> Json:
        options = [f"--input={name}={value}" for name, value in (inputs or {}).items()]
        options += ["--library", str(self.site.library)] * ("goal" in (inputs or {})) + [*_SECRET_OPTION] * secret
        return json.loads(self._call("run", text, "--json", *options))

    def check(self, procedures: Sequence[Sequence[str]], shared: Sequence[str] = (), *, broken: bool = False) -> None:
        folder, first = self.site.folder, ["Run .shared.txt."] * bool(shared)
        suite = write_articles(folder / "suite", {f"Case {n}": [*first, *steps] for n, steps in enumerate(procedures)})
        (suite / ".shared.txt").write_text("\n".join(shared))
        files = sorted(suite.glob("*.md"))[: len(procedures)]
        reports = ("--junit", folder / "junit.xml", "--html", folder / "report.html")
        results = json.loads(self._call("check", *files, "--json", *reports, status=int(broken)))["procedures"]
        assert [one["result"] for one in results] == ["broken" if broken else "passed"] * len(procedures), results

    def export(self, runs: Sequence[Json]) -> None:
        self._call("export", *(run["id"] for run in runs))

    def _call(self, *arguments: object, status: int = 0) -> str:
        command = [*_COMMAND, *map(str, arguments)]
        done = subprocess.run(command, env=self.site.environment, capture_output=True, text=True, input="")
        if done.returncode != status:
            sys.exit(done.stdout + done.stderr)
        return done.stdout


class Mcp(Way):
    def __init__(self, site: Site, call_tool: Any) -> None:
        super().__init__(site)
        self._call_tool = call_tool

    def plan(self, text: str, suffix: str) -> int:
        return len(self._call("preview_plan", instruction=text)["steps"])

    def run(self, text: str, inputs: Mapping[str, str] | None = None, *, secret: bool = False) -> Json:
        """The server has had the secret from its start."""
        return self._call("run_how_to", instruction=text, inputs=inputs)

    def find(self, goal: str) -> None:
        self._call("find_how_tos", goal=goal)

    def undo(self, run: Json) -> Json:
        return self._call("undo_run", run=run["id"])

    def read_screen(self) -> None:
        self._call("read_screen")

    def _call(self, tool: str, **arguments: object) -> Json:
        if (result := self._call_tool(tool, arguments)).is_error:
            sys.exit(str(result.content))
        return result.structured_content


def _serving(site: Site) -> AbstractContextManager[tuple[object, httpx.Client]]:
    return serving(site.adb, site.folder / "data", "--library", str(site.library))


@contextmanager
def over_http(site: Site) -> Iterator[Way]:
    with _serving(site) as (_, http):
        yield Http(site, http, SERIAL)


@contextmanager
def over_websocket(site: Site) -> Iterator[Way]:
    """The example front end, which reads and touches the same phone over adb."""
    with (
        _serving(site) as (_, http),
        connect(str(http.base_url.copy_with(scheme="ws", path=f"/devices/{FRONT_END}")), proxy=None) as socket,
    ):
        socket.recv()
        device = AndroidDevice(SERIAL, adb=site.adb.address)
        threading.Thread(target=be_device, args=(socket, device), daemon=True).start()
        yield _OverHttp(site, http, FRONT_END)


@contextmanager
def over_command_line(site: Site) -> Iterator[Way]:
    yield CommandLine(site)


@contextmanager
def over_mcp(site: Site) -> Iterator[Way]:
    options = ["mcp", "--allow-unconfirmed", "--library", str(site.library), *_SECRET_OPTION]
    server = StdioServerParameters(command=_COMMAND[0], args=[*_COMMAND[1:], *options], env=site.environment)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Mcp(site, partial(portal.call, client.call_tool))


WAYS = {"HTTP": over_http, "command line": over_command_line, "MCP": over_mcp, "WebSocket": over_websocket}

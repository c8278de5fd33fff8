"""Sends 8 MiB of junk in many shapes to a real service, and measures each refusal: `python -m benchmarks.junk`.

Needs Linux, where a process's peak memory can be read and reset.
"""

import json
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from api.access.bodies import MAX_BODY, MAX_VALUES
from benchmarks.serving import serving
from emulator.virtual import AdbServer

MOST_SECONDS, MOST_MEGABYTES = 0.2, 100
_ROOM = MAX_BODY - 200
_JUST_UNDER = MAX_VALUES - 20
_STEP = '{"kind":"tap","target":{"text":"OK"}}'


def _keys(count: int, width: int = 6) -> str:
    return "{" + ",".join(f'"{number:0{width}}":0' for number in range(count)) + "}"


def _repeated(item: str, count: int | None = None) -> str:
    return "[" + ",".join([item] * (count or _ROOM // (len(item) + 1))) + "]"


def _screen(xml: str) -> str:
    return json.dumps({"instruction": "OK", "screen": f"<hierarchy>{xml}</hierarchy>"})


SHAPES: dict[str, tuple[str, Callable[[], str]]] = {
    "unknown keys": ("/execute", lambda: _keys(_ROOM // 11)),
    "fewer, longer unknown keys": ("/execute", lambda: _keys(_JUST_UNDER, _ROOM // _JUST_UNDER - 5)),
    "unknown keys in a step": ("/execute", lambda: f'{{"steps":[{_keys(_JUST_UNDER)}]}}'),
    "unknown keys in a span": ("/ground", lambda: f'{{"step":{{"kind":"tap","target":{_keys(_JUST_UNDER)}}}}}'),
    "too many inputs": ("/execute", lambda: f'{{"inputs":{_keys(_JUST_UNDER)}}}'),
    "too many steps": ("/execute", lambda: f'{{"steps":{_repeated(_STEP, _JUST_UNDER // 4)}}}'),
    "bad steps": ("/execute", lambda: f'{{"steps":{_repeated(_keys(19), 5000)}}}'),
    "too many readings": ("/ground", lambda: f'{{"step":{{"readings":{_repeated("0", _JUST_UNDER)}}}}}'),
    "nested lists": ("/plan", lambda: "[" * (_ROOM // 2) + "]" * (_ROOM // 2)),
    "nested objects": ("/plan", lambda: '{"a":' * (_ROOM // 6) + "0" + "}" * (_ROOM // 6)),
    "less deeply nested lists": ("/plan", lambda: _repeated("[" * 500 + "]" * 500, _JUST_UNDER // 502)),
    "a list of objects": ("/plan", lambda: _repeated("{}")),
    "a shorter list of objects": ("/plan", lambda: _repeated('{"a":{}}', _JUST_UNDER // 3)),
    "a list of strings": ("/plan", lambda: _repeated('""')),
    "long numbers": ("/plan", lambda: _repeated("9" * 4000)),
    "one string": ("/plan", lambda: f'{{"instruction":"😀{"x" * _ROOM}"}}'),
    "one key": ("/plan", lambda: f'{{"😀{"x" * _ROOM}":0}}'),
    "escapes": ("/plan", lambda: json.dumps({"instruction": '"\\' * (_ROOM // 4)})),
    "spaces": ("/plan", lambda: " " * _ROOM + "0"),
    "no JSON": ("/plan", lambda: "x" * _ROOM),
    "a screen of elements": ("/ground", lambda: _screen("<node/>" * (_ROOM // 7))),
    "a screen of attributes": ("/ground", lambda: _screen("<a " + " ".join(f"a{n}=''" for n in range(700_000)) + "/>")),
    "a screen with an emoji": ("/ground", lambda: f'{{"instruction":"OK","screen":" <a>😀{"x" * _ROOM}<"}}'),
    "a screen of text": ("/ground", lambda: _screen("x" * _ROOM + "<")),
}


@dataclass(frozen=True, slots=True)
class Cost:
    status: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    slowest_health: float


def _in_chunks(body: bytes) -> Iterator[bytes]:
    yield from (body[start : start + 2**14] for start in range(0, len(body), 2**14))


def _megabytes(pid: int, field: str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def measure(http: httpx.Client, pid: int, path: str, body: bytes | Iterator[bytes], idle: float) -> Cost:
    """Memory counts from the `idle` service's, as what an earlier body left in the heap would hide some."""
    waits, ended = list[float](), threading.Event()

    def ask_health() -> None:
        while not waits or not ended.wait(0.02):
            waits.append(http.get("/health").raise_for_status().elapsed.total_seconds())

    Path(f"/proc/{pid}/clear_refs").write_text("5")
    process, asking = psutil.Process(pid), threading.Thread(target=ask_health)
    cpu, started = sum(process.cpu_times()[:2]), time.perf_counter()
    asking.start()
    status = http.post(path, content=body, headers={"Content-Type": "application/json"}).status_code
    seconds = time.perf_counter() - started
    ended.set()
    asking.join()
    return Cost(status, seconds, sum(process.cpu_times()[:2]) - cpu, _megabytes(pid, "VmHWM") - idle, max(waits))


def main() -> None:
    costs = []
    print(f"{'shape':<40}status  seconds  CPU s  more MB  slowest /health")
    with tempfile.TemporaryDirectory() as data, AdbServer({}) as phones, serving(phones, Path(data)) as (process, http):
        for path in {path for path, _ in SHAPES.values()}:
            http.post(path, json={})
        idle = _megabytes(process.pid, "VmRSS")
        for name, (path, make) in SHAPES.items():
            body = make().encode().ljust(MAX_BODY)
            for title, content in ((name, body), (f"{name}, chunked", _in_chunks(body))):
                costs.append(cost := measure(http, process.pid, path, content, idle))
                print(
                    f"{title:<40}{cost.status:>6}{cost.seconds:>9.3f}{cost.cpu_seconds:>7.2f}"
                    f"{cost.megabytes:>9.0f}{cost.slowest_health:>17.3f}"
                )
    met = all(
        400 <= one.status < 500 and one.seconds <= MOST_SECONDS and one.megabytes <= MOST_MEGABYTES for one in costs
    )
    sys.exit(0 if met else f"Not all were refused within {MOST_SECONDS} s and {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()

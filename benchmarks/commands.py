"""Times `check`, `export` and `mcp` as their users call them, on one input and on many, on a virtual phone.

The phone answers at once, so the figures are tapwise's own time. Each includes the start of the process.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

from emulator.virtual import AdbServer, VirtualPhone

COMMAND = [sys.executable, "-m", "api"]
PAGES = [
    ("Battery", "Battery Saver"),
    ("Display", "Night Light"),
    ("Sound", "Do Not Disturb"),
    ("Network & internet", "Data Saver"),
    ("Connected devices", "Connection preferences"),
]


def steps(number: int) -> list[str]:
    return ["Open Settings.", *(f"Tap {row}." for row in PAGES[number % len(PAGES)])]


def write_articles(folder: Path, count: int) -> None:
    folder.mkdir()
    for number in range(count):
        listed = "".join(f"{place}. {step}\n" for place, step in enumerate(steps(number), 1))
        (folder / f"{number:03}.md").write_text(f"# Article {number}\n\nThis is for model {number}.\n\n{listed}")


def timed(*arguments: object) -> tuple[float, str]:
    """The seconds, and the last line of the output."""
    started = time.perf_counter()
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - started, (done.stdout or done.stderr).splitlines()[-1]


async def over_mcp(tool: str, count: int) -> tuple[float, str]:
    started = time.perf_counter()
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=dict(os.environ))
    async with Client(server) as client:
        ready = time.perf_counter()
        for number in range(count):
            running = tool == "run_how_to"
            result = await client.call_tool(tool, {"instruction": " ".join(steps(number))} if running else {})
            if result.is_error or (running and (result.structured_content or {})["status"] != "succeeded"):
                sys.exit(str(result.content))
        ended = time.perf_counter()
    return ended - started, f"{(ended - ready) / count * 1000:.0f} ms a call, after {ready - started:.2f} s to start."


def measure(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, AdbServer({"virtual": VirtualPhone()}) as phones:
        folder, (host, port) = Path(scratch), phones.address
        os.environ.update(ANDROID_ADB_SERVER_HOST=host, ANDROID_ADB_SERVER_PORT=str(port), TAPWISE_DEVICE="virtual")
        os.environ["TAPWISE_DATA"] = str(folder / "journal")
        write_articles(folder / "help", count)
        reports = ("--junit", folder / "junit.xml", "--html", folder / "report.html")
        figures = {
            "check": timed("check", folder / "help", "--fail-on", "drifted,needs-a-person", *reports),
            "export": timed("export", "--output", folder / "tasks.jsonl"),
            "mcp run_how_to": asyncio.run(over_mcp("run_how_to", count)),
            "mcp read_screen": asyncio.run(over_mcp("read_screen", count)),
        }
    for name, (seconds, said) in figures.items():
        print(f"{name:<16}{count:>5}{seconds:>9.2f} s  {said}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1, 200], help="numbers of inputs, of 3 steps each")
    for count in parser.parse_args().counts:
        measure(count)

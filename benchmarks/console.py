"""Times the console in Chromium, or its search over many runs, or takes its picture for the README."""

import argparse
import io
import random
import shutil
import sqlite3
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import perf_counter

import httpx
from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

from agent.library.library import BUILT_IN
from agent.runs.journal import Journal
from agent.runs.record import Problem, Run, RunStep
from api.schemas import EXAMPLE
from benchmarks.serving import serving
from emulator.virtual import AdbServer, VirtualPhone

_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_ROUND = ["Tap Battery.", "Press Back.", "Tap Display.", "Press Back."]
# From the action until the frame after the one in which the page shows its result.
_TIMER = """async ([action, value, selector, count]) => {
  const start = performance.now();
  if (action === "paste") {
    const field = Object.assign(document.querySelector("textarea"), { value });
    field.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }));
  } else if (action === "open") location.hash = value;
  else document.querySelector(value).click();
  const frame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  do await frame(); while (document.querySelectorAll(selector).length < count && performance.now() - start < 60000);
  await frame();
  return performance.now() - start;
}"""
_SEARCHES: dict[str, dict[str, str]] = {
    "no filter": {},
    "failed, on one device": {"status": "failed", "device": "phone3"},
    "common words": {"q": "settings tap"},
    "the oldest run's own word": {"q": "ticket-0."},
    "a word that no run has": {"q": "zanzibar"},
    "common words, and one that none has": {"q": "open settings tap zanzibar", "status": "succeeded"},
    "a device that no run had": {"device": "gone"},
}
_DRAWN = "#run:not([hidden]) #phone[aria-busy=false]:not(:empty)"


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)


def measure(page: Page, http: httpx.Client, steps: int, repeats: int) -> dict[str, float]:
    """Medians in milliseconds, each on a freshly loaded page."""
    text = " ".join(["Open Settings.", *_ROUND * steps][:steps])
    run = http.post("/execute", json={"instruction": text}).json()
    if (run["status"], len(run["steps"])) != ("succeeded", steps):
        raise SystemExit(f"The run of {steps} steps had {len(run['steps'])}, and ended {run['status']}: {run['error']}")
    times: dict[str, list[float]] = defaultdict(list)
    page.add_init_script("sessionStorage.clear()")
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(float(one["value"]) for one in metrics if one["name"] == "TaskDuration") * 1000

    def load() -> None:
        page.goto(str(http.base_url))
        expect(page.locator("#runs .title").last).not_to_be_empty()
        expect(page.locator("#live-phone")).not_to_be_empty()

    def time(name: str, *action: object) -> None:
        before = busy()
        times[name].append(page.evaluate(_TIMER, list(action)))
        times[f"{name}: page's CPU"].append(busy() - before)

    for _ in range(repeats):
        times["POST /plan alone"].append(http.post("/plan", json={"instruction": text}).elapsed.total_seconds() * 1000)
        load()
        time("paste to first marks", "paste", text, "#plan-text [data-step]", 1)
        expect(page.locator("#plan-text [data-step]")).to_have_count(steps)
        load()
        time("paste to all marks", "paste", text, "#plan-text [data-step]", steps)
        time("open a run", "open", f"/runs/{run['id']}", _DRAWN, 1)
        time("next screen", "click", "#next", _DRAWN, 1)
    return {name: statistics.median(values) for name, values in times.items()}


def fill(data: Path, count: int) -> float:
    """With runs of one to three built-in how-tos each. Returns the seconds that it takes to upgrade from version 2."""
    how_tos, luck = [part.partition("-->")[2] for part in BUILT_IN.read_text().split("\n## ")[1:]], random.Random(0)
    with closing(Journal(data)) as journal:
        for number in range(count):
            text = f"Ticket-{number}. " + "".join(luck.sample(how_tos, luck.randint(1, 3)))
            run = Run(id=f"{number:016x}", device=f"phone{number % 8}", instruction=text, steps=[RunStep(kind="tap")])
            problem = Problem(code="not_found", message="I can't find it.") if luck.random() < 0.1 else None
            run.name_itself()
            run.end("failed" if problem else "succeeded", problem)
            journal.add(run, None)
    with closing(sqlite3.connect(data / "journal.sqlite")) as db:
        db.executescript("DROP TABLE search; PRAGMA user_version = 2")
    start = perf_counter()
    Journal(data).close()
    return perf_counter() - start


def time_search(count: int, repeats: int) -> None:
    with tempfile.TemporaryDirectory() as data, AdbServer({}) as phones:
        print(f"upgrading a journal of {count:,} runs: {fill(Path(data), count):.1f} s")
        with serving(phones, Path(data)) as (_, http):
            print(f"{'GET /runs, 31 at most':<38}{'median ms':>10}{'found':>7}")
            for name, asked in _SEARCHES.items():
                replies = [http.get("/runs", params={"limit": "31", **asked}) for _ in range(repeats)]
                median = statistics.median(reply.elapsed.total_seconds() * 1000 for reply in replies)
                print(f"{name:<38}{median:>10.0f}{len(replies[0].json()['runs']):>7}")


def photograph(page: Page, http: httpx.Client, file: Path) -> None:
    run = http.post("/execute", json={"instruction": EXAMPLE}).json()
    for text in (
        "Open Clock. Tap Timer.",
        "Open Settings. Tap Quantum teleporter.",
        "Open Settings. Tap System > Reset options > Erase all data (factory reset).",
    ):
        http.post("/execute", json={"instruction": text})
    shown = next(place for place, action in enumerate(run["actions"], 1) if action["step"] == 2)
    page.set_viewport_size({"width": 1280, "height": 660})
    page.goto(f"{http.base_url}#/runs/{run['id']}/{shown}")
    expect(page.locator(_DRAWN)).to_be_visible()
    expect(page.locator("#runs .title").last).not_to_be_empty()
    picture = Image.open(io.BytesIO(page.screenshot(full_page=True)))
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(file, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--picture", type=Path, help="Write the picture here, and time nothing.")
    parser.add_argument("--search", type=int, metavar="RUNS", help="Time the search over that many runs instead.")
    asked = parser.parse_args()
    if asked.search:
        return time_search(asked.search, asked.repeats)
    with (
        tempfile.TemporaryDirectory() as data,
        AdbServer({"demo": VirtualPhone()}) as phones,
        serving(phones, Path(data)) as (_, http),
        chromium() as browser,
    ):
        if asked.picture:
            return photograph(browser.new_page(device_scale_factor=1.5), http, asked.picture)
        page = browser.new_page()
        one, many = (measure(page, http, steps, asked.repeats) for steps in (1, 200))
    print(f"{'median ms, virtual phone':<34}{'1 step':>8}{'200 steps':>11}")
    for name in one:
        print(f"{name:<34}{one[name]:>8.0f}{many[name]:>11.0f}")
    return None


if __name__ == "__main__":
    main()

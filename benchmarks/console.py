"""Times the console in Chromium on a how-to of one step and of 200, or takes its picture for the README."""

import argparse
import io
import shutil
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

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
    field.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste" }));
  } else if (action === "open") location.hash = value;
  else document.querySelector(value).click();
  const frame = () => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  do await frame(); while (document.querySelectorAll(selector).length < count && performance.now() - start < 60000);
  await frame();
  return performance.now() - start;
}"""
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
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(float(one["value"]) for one in metrics if one["name"] == "TaskDuration") * 1000

    def load() -> None:
        page.goto(str(http.base_url))
        expect(page.locator("#runs .title").last).not_to_be_empty()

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
    asked = parser.parse_args()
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

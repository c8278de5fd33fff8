"""Runs tasks on one phone, prints what happened, and writes the bundle."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console

from agent.runs.journal import Journal
from agent.runs.phone import Phone
from agent.runs.service import Service
from api.commands.display import say
from benchmarks.live import bundle, calls
from benchmarks.live.inspector import Inspector
from benchmarks.live.meter import Meter
from benchmarks.live.tasks import Task
from benchmarks.live.trial import Result, Trial, Verdict
from emulator.action import Action
from emulator.errors import DeviceUnavailableError, TapwiseError
from models.extractor import Extractor
from models.grounder.grounder import Grounder

_PROPERTIES = {
    "android": "ro.build.version.release",
    "api": "ro.build.version.sdk",
    "brand": "ro.product.brand",
    "model": "ro.product.model",
}


def run_suite(phone: Inspector, tasks: Sequence[Task], extractor: Extractor, grounder: Grounder, path: Path) -> int:
    """The exit status."""
    about = {name: phone.shell("getprop", key) for name, key in _PROPERTIES.items()}
    say("Android {android} (API {api}) on {brand} {model}. Leave the phone alone; Ctrl-C stops.".format(**about))
    meter, results, stopped = Meter(phone.device, phone.clock), list[Result](), ""
    try:
        _take_hold(phone, meter)
        driven = [Phone(meter, phone.clock)]
        # The journal holds whole screens, so it is not kept.
        with TemporaryDirectory() as data, closing(Service(grounder, Journal(Path(data)), driven.copy)) as service:
            for task in tasks:
                results.append(Trial(phone, meter, service, extractor).attempt(task))
                _show(results[-1])
            phone.go_home()
    except KeyboardInterrupt:
        stopped = "interrupted"
        say("Interrupted. What the task had changed is put back.")
    except TapwiseError as error:
        stopped = error.code
        say(f"Stopped: {error}", to_stderr=True)
    finally:
        phone.device.release()
    figures = calls.figures(meter, results)
    Console().print("", calls.table(figures), "")
    bundle.write(path, about, results, figures, stopped)
    status = _conclude(results, len(tasks), stopped)
    say(f"For a bug report, attach {path}. It holds no typed text, and no serial number.")
    return status


def _take_hold(phone: Inspector, meter: Meter) -> None:
    meter.timed("first dump", phone.device.observe)
    if not phone.device.is_awake():
        phone.device.perform(Action("KEY", text="wakeup"))
        phone.look()
    if phone.device.is_locked():
        raise DeviceUnavailableError("The phone is locked. Unlock it, and start again.")


def _show(result: Result) -> None:
    say(f"{result.task.name:<20}{result.verdict}{': ' * bool(result.why)}{result.why}")
    if result.run and (stop := result.run.question or result.run.error):
        say(f"{'':<20}{stop.message}")


def _conclude(results: Sequence[Result], wanted: int, stopped: str) -> int:
    counts = Counter(result.verdict for result in results)
    say(f"Of {wanted} tasks: {', '.join(f'{counts[verdict]} {verdict}' for verdict in Verdict)}.")
    if stopped:
        return 130 if stopped == "interrupted" else 2
    say("Every value that they changed was put back, and read again.")
    if too_few := 2 * counts[Verdict.ABSENT] > wanted:
        say("Most tasks could not be tried, which counts as a failure. They need stock Android, set to English.")
    return int(too_few or bool(counts[Verdict.FAIL] or counts[Verdict.FALSE_SUCCESS]))

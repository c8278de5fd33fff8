"""The command line of the live test."""

import argparse
import re
import signal
import sys
from pathlib import Path

from benchmarks.live.inspector import Inspector
from benchmarks.live.keeping import STOP_SIGNALS
from benchmarks.live.suite import run_suite
from benchmarks.live.tasks import TASKS
from emulator.android import attach
from emulator.clock import REAL_TIME
from emulator.errors import TapwiseError, UnknownDeviceError
from models.extractor import Extractor
from models.grounder.grounder import Grounder


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("make test-live", description="Try tapwise on a phone's Settings and Clock.")
    parser.add_argument("--device", default="", help="a serial from `adb devices`, or HOST:PORT")
    names = [task.name for task in TASKS]
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="TASK", help=", ".join(names))
    parser.add_argument("--bundle", type=Path, default=Path("build/live-test.json"), help="default: %(default)s")
    options = parser.parse_args(arguments)
    try:
        if not options.device:
            raise UnknownDeviceError("Name the phone: make test-live DEVICE=serial. `adb devices` lists the serials.")
        phone = Inspector(attach(options.device), None, REAL_TIME)
        options.bundle.parent.mkdir(parents=True, exist_ok=True)
        options.bundle.write_text("")
        tasks = [task for task in TASKS if task.name in options.only]
        return run_suite(phone, tasks, Extractor(), Grounder(), options.bundle)
    except (TapwiseError, OSError) as error:
        # The demo phones live inside a service, where adb can't reach them.
        print(
            re.sub(r"(use|try the virtual phone with) --device demo", "start `tapwise phone`", str(error)),
            file=sys.stderr,
        )
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    sys.exit(main())

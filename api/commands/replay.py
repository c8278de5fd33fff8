"""`tapwise replay`."""

import json
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Protocol, TypeVar

from typer import Argument, BadParameter, Exit, Option

from api.commands import options
from api.commands.display import printable, say

if TYPE_CHECKING:
    from pydantic import BaseModel

Result = TypeVar("Result", bound="BaseModel", contravariant=True)


class Report(Protocol[Result]):
    @property
    def complete(self) -> float: ...

    def add(self, task: Result) -> list[str]: ...

    def totals(self) -> dict[str, object]: ...

    def summary(self) -> list[str]: ...


def replay(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="PixelHelp TFRecords, or task files of JSON lines.")],
    # Not read from TAPWISE_DEVICE: a variable must not turn scoring into touching.
    device: Annotated[str | None, Option(help="Run each task live, on demo, an adb serial or HOST:PORT.")] = None,
    vocab: Annotated[Path | None, Option(help="The subtoken vocabulary, to score typed text in TFRecords.")] = None,
    screens: Annotated[Path | None, Option(help="The task files' screens. By default, screens.jsonl[.gz].")] = None,
    split: Annotated[str | None, Option(help="Leave out the tasks of other splits.")] = None,
    min_complete: Annotated[float, Option(min=0, max=100, help="Exit 1 below this percentage of complete tasks.")] = 0,
    setup: Annotated[Path | None, Option(help="A how-to that is carried out once, first.")] = None,
    before_each: Annotated[str | None, Option(metavar="COMMAND", help="A reset, run before each live task.")] = None,
    inputs: options.Inputs = None,
    secrets: options.Secrets = None,
    as_json: options.Json = False,
    data: options.Data = None,
    models: options.Models = None,
    provider: options.Provider = "auto",
) -> None:
    """Score recorded tasks on their own screens, or compare them with a phone."""
    from agent.replay import offline, online
    from agent.replay.report import LiveReport, RecordedReport
    from agent.replay.sources import Sources
    from agent.runs.request import Request
    from agent.runs.unattended import Unattended
    from models.extractor import Extractor
    from models.grounder.grounder import Grounder
    from models.records.files import read_vocabulary
    from models.runtime.sessions import SHIPPED_WEIGHTS

    if device is None and (setup or before_each or inputs or secrets):
        raise BadParameter("--setup, --before-each, --input and --secret are for live runs. Give --device too.")
    given, weights = (options.input_values(inputs), options.secret_values(secrets)), models or SHIPPED_WEIGHTS
    with closing(Sources(files, screens, read_vocabulary(vocab) if vocab else None, split)) as tasks:
        if (count := tasks.verify()) > 1 or setup:
            options.refuse_indexes("--input or --secret", [*given[0], *given[1]])
        settings = Request((), None, *given, inputs_approve=count == 1 and not setup)
        extractor, grounder = Extractor(weights, provider), Grounder(weights, provider)
        if device is None:
            scored = (offline.score(task, extractor, grounder) for task in tasks)
            complete = _tell(scored, count, RecordedReport(), as_json=as_json)
        else:
            from api.startup import DEMOS, open_service

            first = options.request(None, setup, extractor, settings) if setup else None
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with open_service([device], data, grounder) as service:
                phone = Unattended(service, device, first, before_each)
                compared = (online.replay(task, extractor, phone, settings) for task in tasks)
                report = LiveReport(device, "virtual" if device in DEMOS else "live")
                complete = _tell(compared, count, report, as_json=as_json)
    if not complete >= min_complete:
        say(f"{complete}% of the tasks are complete, which is below --min-complete {min_complete:g}.", to_stderr=True)
        raise Exit(1)


def _tell(results: Iterable[Result], count: int, report: Report[Result], *, as_json: bool) -> float:
    """Returns the percentage of complete tasks. JSON waits on the disk, so that it is printed whole or not at all."""
    with tempfile.TemporaryFile("w+") as spool:
        with _progress(count) as advance:
            for index, result in enumerate(results):
                lines = report.add(result)
                advance([] if as_json else lines)
                spool.write(", " * bool(index) + json.dumps(result.model_dump()))
        if as_json:
            spool.seek(0)
            print(json.dumps(report.totals()).removesuffix("}"), end=', "tasks": [')
            shutil.copyfileobj(spool, sys.stdout)
            print("]}")
        else:
            for line in report.summary():
                say(line)
    return report.complete


@contextmanager
def _progress(count: int) -> Iterator[Callable[[list[str]], None]]:
    """Gives a function that counts one task and prints its lines above the bar."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    # Rich would send standard output to the bar's stream, even where it is piped elsewhere.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, redirect_stdout=False, redirect_stderr=False) as progress:
        bar = progress.add_task("Replaying", total=count)

        def advance(lines: list[str]) -> None:
            for line in lines:
                if console.is_terminal and sys.stdout.isatty():
                    console.out(printable(line), highlight=False)
                else:
                    say(line)
            progress.advance(bar)

        yield advance

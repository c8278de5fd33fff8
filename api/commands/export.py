"""`tapwise export`."""

import gzip
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from agent.errors import BadFileError, RunActiveError
from api.commands import options
from api.commands.display import say
from api.commands.outputs import check_outputs
from emulator.errors import TapwiseError

if TYPE_CHECKING:
    from agent.runs.journal import Journal
    from models.records.tasks import Task


def export(
    runs: Annotated[
        list[str] | None, Argument(metavar="[RUN]...", help="Run ids. By default, every run that succeeded.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", dir_okay=False, help="A .jsonl or .jsonl.gz file, in place of stdout.")
    ] = None,
    screens: Annotated[
        Path | None, Option(dir_okay=False, help="Write each screen once to this file, in place of into its tasks.")
    ] = None,
    split: Annotated[str, Option(help="The split that the tasks are marked with.")] = "train",
    data: options.Data = None,
) -> None:
    """Write runs as JSON lines of screen-action pairs, for replay and training."""
    from agent.export import succeeded_runs
    from agent.runs.journal import Journal
    from models.records.tasks import ScreenRow

    check_outputs([output, screens])
    with ExitStack() as stack:
        journal = stack.enter_context(closing(Journal(data)))
        # Before a file is opened, so that a mistyped id does not empty an earlier export.
        for run_id in runs or ():
            if not journal.run(run_id).ended_at:
                raise RunActiveError(f"The run {run_id} has not ended. Export it when it has.")
        damaged: list[str] = []
        tasks = _tasks(journal, runs or succeeded_runs(journal), split, damaged)
        if not (task := next(tasks, None)):
            say("There is nothing to export: no such run touched a phone. Is --data the right folder?", to_stderr=True)
            raise Exit(2)
        write = stack.enter_context(_lines(output))
        write_screen = stack.enter_context(_lines(screens)) if screens else None
        count, written = 0, set[str]()
        while task:
            if write_screen:
                for screen_id in [screen_id for screen_id in task.screens if screen_id not in written]:
                    write_screen(ScreenRow(id=screen_id, xml=task.screens[screen_id]).model_dump_json())
                    written.add(screen_id)
                task.screens = {}
            write(task.model_dump_json())
            count, task = count + 1, next(tasks, None)
    say(f"Exported {count} run{'s' * (count != 1)}.", to_stderr=True)
    if damaged:
        raise Exit(2)


def _tasks(journal: "Journal", runs: list[str], split: str, damaged: list[str]) -> Iterator["Task"]:
    """A run that can't be read is reported and added to `damaged`, so that it keeps no other back."""
    from agent.export import task_of

    for run_id in runs:
        try:
            if task := task_of(journal, run_id, split):
                yield task
        except TapwiseError as error:
            say(f"The run {run_id} is left out. {error}", to_stderr=True)
            damaged.append(run_id)


@contextmanager
def _lines(path: Path | None) -> Iterator[Callable[[str], None]]:
    """Screens hold what the journal holds, so a new file is its owner's alone too."""
    with ExitStack() as stack:
        try:
            stream = sys.stdout.buffer
            if path:
                stream = stack.enter_context(open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)))
            packed = path is not None and path.suffix == ".gz"
            sink = stack.enter_context(gzip.GzipFile("", "wb", 3, stream, mtime=0)) if packed else stream

            def write(line: str) -> None:
                sink.write(f"{line}\n".encode())

            yield write
            stack.close()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise BadFileError(f"{path or 'The output'} can't be written: {error.strerror}.") from error

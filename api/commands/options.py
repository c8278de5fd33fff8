"""The arguments and options that several commands share."""

import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from agent.articles.files import MOST_PLAIN_BYTES, read_text
from agent.errors import BadFileError
from agent.runs.request import Request
from api.commands.display import say
from emulator.errors import WeightsError
from models.step import Plan, PolicyName

if TYPE_CHECKING:
    from agent.articles.procedures import Article
    from models.extractor import Extractor


def _with_manifest(folder: Path | None) -> Path | None:
    """Without one, nothing tells whether the weights fit this version."""
    if folder:
        from models.runtime.manifest import MANIFEST_FILE

        if not (folder / MANIFEST_FILE).exists():
            raise WeightsError(
                f"{folder} has no {MANIFEST_FILE}. Give --models a whole folder of weights. One of tapwise 0.1.0 "
                "must be made again, with `python -m models.training fine-tune` or `make train`."
            )
    return folder


Text = Annotated[str | None, Argument(help="The how-to, or for `run` a goal.", show_default=False)]
File = Annotated[
    Path | None,
    Option(
        "--file", "-f", help="Read the how-to from a file in any format that `check` reads, or - for standard input."
    ),
]
Device = Annotated[
    str | None,
    Option(envvar="TAPWISE_DEVICE", help="demo, an adb serial or HOST:PORT. By default, the one that adb lists."),
]
Data = Annotated[Path | None, Option(envvar="TAPWISE_DATA", help="The journal's folder. By default, your data folder.")]
Library = Annotated[
    Path | None,
    Option(envvar="TAPWISE_LIBRARY", exists=True, file_okay=False, help="A folder of your own how-tos, for goals."),
]
Models = Annotated[
    Path | None,
    Option(
        envvar="TAPWISE_MODELS",
        exists=True,
        file_okay=False,
        callback=_with_manifest,
        help="A folder of your own weights.",
    ),
]
Provider = Annotated[Literal["auto", "cuda", "cpu"], Option(envvar="TAPWISE_PROVIDER", help="Where the models run.")]
Temporal = Annotated[
    str | None, Option(envvar="TAPWISE_TEMPORAL", metavar="HOST:PORT", help="Use the fleet on this Temporal server.")
]
Labels = Annotated[list[str] | None, Option("--label", metavar="KEY=VALUE", help="A label of a fleet's phones.")]
Devices = Annotated[
    list[str] | None,
    Option(
        "--device", envvar="TAPWISE_DEVICE", help="demo, an adb serial or HOST:PORT. By default, all that adb lists."
    ),
]
QuestionTimeout = Annotated[
    float, Option(envvar="TAPWISE_QUESTION_TIMEOUT", min=0.001, max=86_400, help="Seconds to wait for an answer.")
]
Policy = Annotated[PolicyName, Option(envvar="TAPWISE_POLICY", help="The coded skills, or a learned network.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Inputs = Annotated[
    list[str] | None,
    Option("--input", metavar="NAME=VALUE", help="An answer in advance, by a step's index or the value's name."),
]
Secrets = Annotated[
    list[str] | None,
    Option("--secret", metavar="NAME=ENV_VAR", help="The same, taken from the environment and never stored."),
]
EnvFile = Annotated[
    Path | None,
    Option(metavar="FILE", dir_okay=False, help="Lines of NAME=VALUE, for each ${NAME} in the text."),
]


def request(text: str | None, file: Path | None, extractor: "Extractor", settings: Request) -> Request:
    """A marked-up file must hold exactly one procedure. A file may run the others in its folder."""
    from agent.articles.including import with_included
    from agent.articles.single import is_marked_up, read_single
    from agent.runs.planning import request_for
    from api.reports.text import skipped_line

    if text is not None or file is None or not is_marked_up(file):
        return request_for(*plain_plan(text, file, extractor), settings)
    procedure = read_single(file, extractor, settings, lambda section: say(skipped_line(section), to_stderr=True))
    procedure = with_included(procedure, file.parent, extractor)
    return request_for(procedure.text, procedure.plan, settings)


def plain_plan(text: str | None, file: Path | None, extractor: "Extractor") -> tuple[str, Plan]:
    """The text and plan of TEXT, standard input or a plain file. Only the file may run others."""
    from agent.articles.including import plain_with_included
    from agent.runs.planning import plan

    planned = plan(extractor, whole := _instruction(text, file))
    return plain_with_included(whole, planned, file, extractor) if file and str(file) != "-" else (whole, planned)


def article(file: Path, extractor: "Extractor") -> "Article":
    from agent.articles.reading import read_article

    return read_article(read_text(file), file, extractor)


def _instruction(text: str | None, file: Path | None) -> str:
    if (text is None) == (file is None):
        raise BadParameter("Give the how-to either as TEXT or with --file.")
    try:
        return read_text(file, MOST_PLAIN_BYTES) if file else os.fsencode(text or "").decode()
    except UnicodeError as error:
        raise BadFileError("The text is not UTF-8 text. Save it as UTF-8.") from error


def input_values(pairs: Sequence[str] | None, option: str = "--input") -> dict[str, str]:
    if not all(pair.partition("=")[0] and "=" in pair for pair in pairs or ()):
        raise BadParameter("Write a name, an equals sign and its value.", param_hint=option)
    return dict(pair.split("=", 1) for pair in pairs or ())


def secret_values(pairs: Sequence[str] | None) -> dict[str, str]:
    variables = input_values(pairs, "--secret")
    for name, variable in variables.items():
        if variable not in os.environ:
            # The variable is not named, as it may be the secret itself, given by mistake.
            raise BadParameter(f"The environment variable for {name} is not set.", param_hint="--secret")
    return {name: os.environ[variable] for name, variable in variables.items()}


def env_values(path: Path | None) -> dict[str, str]:
    """Each value is as it is written: a `$` in it stands for nothing."""
    from dotenv.parser import parse_stream

    from agent.articles.procedures import Lines

    values = {}
    for binding in parse_stream(io.StringIO(read_text(path, MOST_PLAIN_BYTES) if path else "", newline=None)):
        if binding.key and binding.value is not None:
            values[binding.key] = binding.value
        elif binding.key or binding.error:
            # The parser counts from the blank lines before it. The line is not quoted, as it may hold a secret.
            written, first = binding.original
            line = first - 1 + Lines(written).at(len(written) - len(written.lstrip()))
            raise BadFileError(f"{path}, line {line}: Write NAME=VALUE, and close any quotation mark.")
    return values


def refuse_indexes(option: str, keys: Iterable[str]) -> None:
    """For a command that gives the same values to many how-tos."""
    from agent.runs.inputs import is_index

    if any(map(is_index, keys)):
        advice = "An index would reach that step of every how-to. Use the words that name the value."
        raise BadParameter(advice, param_hint=option)

"""The arguments and options that several commands share."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from agent.articles.files import read_text
from agent.errors import BadFileError
from agent.runs.request import Request
from api.commands.display import printable, say
from models.step import PolicyName

if TYPE_CHECKING:
    from agent.articles.procedures import Article
    from models.extractor import Extractor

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
    Path | None, Option(envvar="TAPWISE_MODELS", exists=True, file_okay=False, help="A folder of your own weights.")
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

_MOST_BYTES = 1_000_000


def is_marked_up(file: Path) -> bool:
    from models.extractor.markup import SUFFIXES

    return SUFFIXES.get(file.suffix.lower()) is not None


def request(text: str | None, file: Path | None, extractor: "Extractor", settings: Request) -> Request:
    """A marked-up file must hold exactly one procedure, and no section that could not be read."""
    from agent.articles.skipping import explained
    from agent.runs.planning import OtherLanguageError, plan, request_for
    from api.reports.text import skipped_line

    if text is not None or file is None or not is_marked_up(file):
        return request_for(whole := instruction(text, file), plan(extractor, whole), settings)
    read = article(file, extractor)
    found, skipped = read.procedures, [explained(one, settings) for one in read.skipped]
    for section in skipped:
        if section.code in ("other_language", "too_deep", "too_long", "unreadable"):
            refusal = OtherLanguageError if section.code == "other_language" else BadFileError
            raise refusal(printable(f'{file}, line {section.line}, "{section.title}": {section.message}'))
        say(skipped_line(section), to_stderr=True)
    if not found:
        raise BadFileError(f"{file} has no procedure. Write its steps as a list, outside code blocks and notes.")
    if len(found) > 1:
        listed = ", ".join(f'"{printable(one.title)}" (line {one.line})' for one in found)
        raise BadFileError(f"{file} has {len(found)} procedures: {listed}. Give one, or run all with `tapwise check`.")
    return request_for(found[0].text, found[0].plan, settings)


def article(file: Path, extractor: "Extractor") -> "Article":
    from agent.articles.reading import read_article

    return read_article(read_text(file), file, extractor)


def instruction(text: str | None, file: Path | None) -> str:
    if (text is None) == (file is None):
        raise BadParameter("Give the how-to either as TEXT or with --file.")
    try:
        return read_text(file, _MOST_BYTES) if file else os.fsencode(text or "").decode()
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


def refuse_indexes(option: str, keys: Iterable[str]) -> None:
    """For a command that gives the same values to many how-tos."""
    from agent.runs.inputs import is_index

    if any(map(is_index, keys)):
        advice = "An index would reach that step of every how-to. Use the words that name the value."
        raise BadParameter(advice, param_hint=option)

"""The arguments and options that several commands share."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from agent.errors import BadFileError

Text = Annotated[str | None, Argument(help="The how-to.", show_default=False)]
File = Annotated[
    Path | None, Option("--file", "-f", help="Read the how-to from a UTF-8 file, or - for standard input.")
]
Device = Annotated[
    str | None,
    Option(envvar="TAPWISE_DEVICE", help="demo, an adb serial or HOST:PORT. By default, the one that adb lists."),
]
Data = Annotated[Path | None, Option(envvar="TAPWISE_DATA", help="The journal's folder. By default, your data folder.")]
Models = Annotated[
    Path | None, Option(envvar="TAPWISE_MODELS", exists=True, file_okay=False, help="A folder of your own weights.")
]
Provider = Annotated[Literal["auto", "cuda", "cpu"], Option(envvar="TAPWISE_PROVIDER", help="Where the models run.")]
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


def instruction(text: str | None, file: Path | None) -> str:
    if (text is None) == (file is None):
        raise BadParameter("Give the how-to either as TEXT or with --file.")
    try:
        if file is None:
            return os.fsencode(text or "").decode()
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as source:
            content = source.read(_MOST_BYTES)
            if source.read(1):
                raise BadFileError(f"{file} is far longer than an instruction may be. Split it.")
        # UTF-16 of plain letters is valid UTF-8, with a zero after each.
        if b"\0" in content:
            raise UnicodeError
        return content.decode("utf-8-sig")
    except OSError as error:
        raise BadFileError(f"{file} can't be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise BadFileError(f"{file or 'The text'} is not UTF-8 text. Save it as UTF-8.") from error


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

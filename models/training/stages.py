"""The stages of `make train`. Each shipped file is the output of one."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from models.extractor import EXTRACTOR_FILE, EXTRACTOR_TABLE
from models.extractor.fit import extractor_fit
from models.grounder.fit import grounder_fit
from models.grounder.grounder import GROUNDER_FILE
from models.grounder.names import NAMES_FILE, names_fit
from models.grounder.second_look import SECOND_LOOK_FILE
from models.icons.recognition import ICONS_FILE, icons_fit
from models.languages import encoder as languages
from models.languages.judge import JUDGE_FILE
from models.policy.observation import SCREEN_FILE
from models.policy.policy import CONTROLLER_FILE, policies_fit
from models.risk.judge import RISK_FILE, risk_fit
from models.risk.language import LANGUAGE_FILE
from models.runtime.manifest import Fit
from models.runtime.tokens import TABLE_FILE, TOKENIZER_FILE
from models.training import extraction, grounding, risk, scoring
from models.training.config import Config
from models.training.grounding.corpus import SETS, Corpus
from models.training.grounding.naming import train_names
from models.training.icons import recipe as icons
from models.training.keeping import PACKAGE
from models.training.modular import recipe as policies
from models.training.multilingual import recipe as multilingual
from models.training.risk.sources import gather
from models.training.tokens import write_tokens

CATALOGUES = "locale"


class Recipe(Protocol):
    def __call__(self, data: Path, out: Path, seed: int, *, checkpoints: Path, config: Config) -> None: ...


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    files: tuple[str, ...]
    train: Recipe
    score: Callable[[Path, Path], dict[str, float]]
    """From the data folder and a folder of weights, percentages on `dev`."""
    fit: Callable[[], Fit]
    pretrained: tuple[str, ...] = ()
    over: tuple[str, ...] = ()
    """Earlier files whose outputs its networks read. With other ones, it can't be loaded."""
    taught_by: tuple[str, ...] = ()
    """Earlier files that only its training uses."""
    data: tuple[str, ...] = ()
    """In the data folder. Only a pattern with a star may match nothing."""
    packages: tuple[str, ...] = ()
    """Those of Python's whose texts it learns from."""
    code: tuple[str, ...] = ()
    """The folders beside `models` whose code its training runs."""


def _rows(*names: str) -> tuple[str, ...]:
    return tuple(f"{name}.jsonl.gz" for name in names)


def _train_tokens(data: Path, out: Path, seed: int, *, checkpoints: Path, config: Config) -> None:
    write_tokens(out, config)


def _train_risk(data: Path, out: Path, seed: int, *, checkpoints: Path, config: Config) -> None:
    risk.train(gather(data, "train"), out, seed, checkpoints=checkpoints, config=config)


def _train_policies(data: Path, out: Path, seed: int, *, checkpoints: Path, config: Config) -> None:
    """Their teacher is the step loop on the virtual phone. Models import neither, so it is a program of its own."""
    if not (demonstrations := checkpoints.resolve() / "demonstrations.jsonl.gz").exists():
        options = "--models", out.resolve(), "--count", str(config.policies.demonstrations)
        teacher = sys.executable, "-m", "benchmarks.modular.demonstrations", data.resolve(), demonstrations, *options
        subprocess.run(teacher, cwd=PACKAGE.parent, check=True)
    policies.train(Corpus.in_folder(data), demonstrations, out, seed, config.policies)


_CORPUS = _rows("screens/screens", *(f"{name}*" for name in SETS))
_NAMES = (TOKENIZER_FILE, TABLE_FILE, NAMES_FILE)
_MULTILINGUAL = (languages.TOKENIZER_FILE, languages.TABLE_FILE, languages.ENCODER_FILE)

_IN_ORDER = (
    Stage(
        "tokens",
        (TOKENIZER_FILE, TABLE_FILE, EXTRACTOR_TABLE),
        _train_tokens,
        lambda data, folder: {},
        dict,
        pretrained=("names", "extractor"),
    ),
    Stage(
        "icons",
        (ICONS_FILE,),
        icons.train,
        scoring.icons,
        icons_fit,
        data=(
            *_rows("screens/screens", "screens/icon_crops", "tasks/icons", "tasks/single", "tasks/recorded"),
            *("screens/icon_crops.zip", "screens/pictures.zip"),
        ),
    ),
    Stage(
        "multilingual",
        (*_MULTILINGUAL, JUDGE_FILE),
        multilingual.train,
        scoring.multilingual,
        languages.multilingual_fit,
        pretrained=("multilingual",),
        taught_by=(TOKENIZER_FILE,),
        data=(*_rows("android/strings", "screens/wordings"), CATALOGUES),
    ),
    Stage(
        "risk",
        (RISK_FILE, LANGUAGE_FILE),
        _train_risk,
        scoring.risk,
        risk_fit,
        over=_MULTILINGUAL,
        data=(
            *_rows("android/strings", "screens/screens", "howto/steps", "howto/androidcontrol", "tasks/single"),
            CATALOGUES,
        ),
        packages=("django", "django-oscar", "wagtail", "faker"),
    ),
    Stage(
        "extractor",
        (EXTRACTOR_FILE,),
        extraction.train,
        scoring.extractor,
        extractor_fit,
        pretrained=("extractor",),
        over=(TOKENIZER_FILE, EXTRACTOR_TABLE),
        data=_rows(
            *("howto/androidhowto", "howto/steps", "howto/prose", "howto/androidcontrol", "howto/translated"),
            *("tasks/recorded", "tasks/help", "tasks/single", "android/strings"),
            *("screens/screens", "screens/wordings", "screens/icons"),
        ),
    ),
    Stage(
        "names",
        (NAMES_FILE,),
        train_names,
        scoring.names,
        names_fit,
        pretrained=("names",),
        over=(TOKENIZER_FILE, TABLE_FILE),
        data=_CORPUS,
    ),
    Stage(
        "grounder",
        (GROUNDER_FILE, SECOND_LOOK_FILE),
        grounding.train,
        scoring.grounder,
        grounder_fit,
        over=_NAMES,
        taught_by=(EXTRACTOR_FILE,),
        data=_CORPUS,
    ),
    Stage(
        "policies",
        (CONTROLLER_FILE, "monolithic.onnx", "modular.onnx", SCREEN_FILE),
        _train_policies,
        scoring.policies,
        policies_fit,
        over=_NAMES,
        taught_by=(GROUNDER_FILE, SECOND_LOOK_FILE),
        code=("agent", "emulator", "benchmarks/modular"),
        data=_CORPUS,
    ),
)
STAGES = {stage.name: stage for stage in _IN_ORDER}
USUAL = ("tokens", "extractor", "names", "grounder", "policies")
"""The others need a GPU, or catalogues that the data folder may lack."""

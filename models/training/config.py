"""The form of `config.toml`."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

_SHIPPED = Path(__file__).with_suffix(".toml")

Source = Literal[
    "prose",
    "pages",
    "meanings",
    "steps",
    "tasks",
    "templates",
    "paper",
    "commands",
    "typed",
    "foreign",
    "unusual",
    "own",
]


class Section(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    pass


class Pretrained(Section, frozen=True):
    name: str
    revision: str = Field(pattern="^[0-9a-f]{40}$")
    """A commit, since a branch would move."""
    licence: str


class PretrainedModels(Section, frozen=True):
    extractor: Pretrained
    names: Pretrained
    multilingual: Pretrained


class Phase(Section, frozen=True):
    updates: PositiveInt
    share: PositiveFloat


class Extraction(Section, frozen=True):
    pieces: PositiveInt
    encoder_rate: PositiveFloat
    head_rate: PositiveFloat
    first: Phase
    second: Phase
    third: Phase
    mixture: dict[Source, PositiveFloat]


class Passes(Section, frozen=True):
    epochs: PositiveInt
    rate: PositiveFloat


class Ranker(Passes, frozen=True):
    commands_per_screen: PositiveInt


class Grounding(Ranker, frozen=True):
    members: PositiveInt
    described: NonNegativeInt | None = None
    second_look: Passes


class Policies(Section, frozen=True):
    demonstrations: PositiveInt
    controller_epochs: PositiveInt
    controller_rate: PositiveFloat
    first_epochs: PositiveInt
    first_rate: PositiveFloat
    further_epochs: PositiveInt
    further_rate: PositiveFloat


class Updates(Section, frozen=True):
    updates: PositiveInt
    batch: PositiveInt
    rate: PositiveFloat


class Draws(Section, frozen=True):
    draws: PositiveInt
    rate: PositiveFloat


class Risk(Draws, frozen=True):
    members: PositiveInt
    language: Draws


class FineTuning(Section, frozen=True):
    extractor: Phase
    grounder: Ranker


class Config(Section, frozen=True):
    seed: NonNegativeInt
    pretrained: PretrainedModels
    extractor: Extraction
    names: Passes
    grounder: Grounding
    policies: Policies
    multilingual: Updates
    risk: Risk
    icons: Updates
    fine_tuning: FineTuning

    def changed(self, **changes: Any) -> "Config":
        """With other values for some keys, at any depth."""
        return Config(**_merged(self.model_dump(), changes))


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new


def read_config(path: Path) -> Config:
    """The shipped config, with the keys of this file."""
    try:
        return CONFIG.changed(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise ValueError(f"{path}: {'; '.join(faults)}") from None
    except ValueError as error:
        raise ValueError(f"{path} is not TOML in UTF-8: {error}") from None


CONFIG = Config(**tomllib.loads(_SHIPPED.read_text(encoding="utf-8")))

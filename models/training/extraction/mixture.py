"""What the extractor is trained on."""

import logging
import random
from collections.abc import Iterator, Mapping
from pathlib import Path

from models.training.config import Source
from models.training.extraction.evaluation import Extract
from models.training.extraction.examples import Example, paper_examples, step_examples
from models.training.extraction.self_labelling import label_commands, label_steps
from models.training.extraction.texts.fillers import make_fillers, read_vocabulary
from models.training.extraction.texts.grammar import Fillers, write
from models.training.extraction.texts.notation import FOLDER, written_rows
from models.training.extraction.texts.other_languages import foreign_examples
from models.training.extraction.texts.rendering import rendered
from models.training.extraction.texts.variation import sometimes_caseless, vary
from models.training.rows import Row, read_rows

log = logging.getLogger(__name__)

RENDERED_SHARE = 0.3
UNUSUAL = FOLDER / "meanings-unusual.txt"

Pools = dict[Source, list[Example]]


def stream(pools: Pools, shares: Mapping[Source, float], fillers: Fillers, rng: random.Random) -> Iterator[Example]:
    """Draws from each pool without replacement, so that every text is seen about as often as the next."""
    names: list[Source] = ["templates", *(name for name in pools if pools[name])]
    decks: Pools = {name: [] for name in names}
    while True:
        name = rng.choices(names, [shares[name] for name in names])[0]
        if name == "templates":
            example = write("text", rng, fillers)
        else:
            decks[name] = decks[name] or rng.sample(pools[name], len(pools[name]))
            example = decks[name].pop()
            if name == "steps" and rng.random() < 0.5:
                example = Example(example.text, {"steps": example.labels["steps"]})
            example = example if name == "foreign" else vary(example, rng, fillers)
        if "seq2act" not in example.labels and name not in ("prose", "pages", "foreign"):
            example = rendered(example, rng, fillers) if rng.random() < RENDERED_SHARE else example
        yield example if name == "paper" else sometimes_caseless(example, rng)


def written_pools() -> Pools:
    pools: Pools = {"pages": [], "meanings": []}
    for path in sorted(set(FOLDER.glob("*.txt")) - {UNUSUAL}):
        pools["meanings" if path.stem.startswith("meanings") else "pages"] += step_examples(written_rows(path))
    return pools


def unusual_pool() -> Pools:
    """Oblique and casual wordings, which the last phase adds."""
    return {"unusual": step_examples(written_rows(UNUSUAL))}


def data_pools(data: Path, prose: list[Row], rng: random.Random) -> tuple[Pools, Fillers]:
    paper = paper_examples(data)
    marked = {example.text: example.labels for example in paper}
    steps = step_examples(read_rows(data, "howto/steps", "train"))
    both = {one.text: Example(one.text, {**marked.get(one.text, {}), **one.labels}) for one in steps}
    pools: Pools = written_pools() | {
        "paper": [both.get(one.text, one) for one in paper],
        "steps": list(both.values()),
        "tasks": step_examples(read_rows(data, "tasks/recorded", "train") + read_rows(data, "tasks/help", "train")),
        "prose": step_examples(prose),
        "foreign": list(foreign_examples(data, 5000, rng)),
    }
    return pools, make_fillers(read_vocabulary(steps + pools["tasks"] + pools["pages"] + pools["prose"], data))


def self_labelled(extract: Extract, data: Path) -> Pools:
    paper = data_pools(data, [], random.Random(0))[0]["paper"]
    rows = read_rows(data, "howto/androidcontrol", "train") + read_rows(data, "tasks/single", "train")
    commands = list(label_commands(extract, rows))
    labelled = {text: label_steps(extract, one) for text, one in {one.text: one for one in paper}.items()}
    confirmed = sum("steps" in one.labels for one in labelled.values())
    log.info("%d of %d commands and %d of %d how-tos have steps", len(commands), len(rows), confirmed, len(labelled))
    typed = [one for one in commands if one.labels["steps"][0].kind != "tap"]
    return {"paper": [labelled[one.text] for one in paper], "commands": commands, "typed": typed}

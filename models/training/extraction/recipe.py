"""What the shipped extractor is trained on, in what shares, and how it is fine-tuned on a user's own tasks."""

import logging
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch

from models.extractor import EXTRACTOR_FILE, EXTRACTOR_TABLE, Extractor
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import load_tokens
from models.training.encoder import Encoder, pretrained_encoder, write_tokens
from models.training.export import restore
from models.training.extraction.batches import batches
from models.training.extraction.evaluation import Extract
from models.training.extraction.examples import Example, paper_examples, step_examples
from models.training.extraction.fillers import make_fillers, read_vocabulary
from models.training.extraction.fitting import fit, one_pass_loss
from models.training.extraction.grammar import Fillers, write
from models.training.extraction.network import LAYERS, Network, export_network
from models.training.extraction.notation import FOLDER, written_rows
from models.training.extraction.other_languages import foreign_examples
from models.training.extraction.rendering import rendered
from models.training.extraction.self_labelling import label_commands, label_steps
from models.training.extraction.variation import sometimes_caseless, vary
from models.training.rows import Row, read_file, read_rows

log = logging.getLogger(__name__)

PRETRAINED = "sentence-transformers/all-MiniLM-L12-v2"
PIECES, UPDATES = 1024, (2800, 5600)
FIRST_STAGE = "extractor-first-stage.pt"
ENCODER_RATE, HEAD_RATE, DROPOUT = 2e-4, 1.2e-3, 0.0
SECOND_SHARE, TUNING_SHARE = 0.7, 0.15
RENDERED_SHARE = 0.3
SHARES = {
    **{"prose": 16, "pages": 11, "meanings": 14, "steps": 12, "tasks": 4, "templates": 14},
    **{"paper": 13, "commands": 7, "typed": 5, "foreign": 4, "own": 40},
}
"""Of the texts that are drawn. `pages` and `meanings` are the long and the short texts of `written/`."""

Pools = dict[str, list[Example]]


def stream(pools: Pools, fillers: Fillers, rng: random.Random) -> Iterator[Example]:
    """Draws from each pool without replacement, so that every text is seen about as often as the next."""
    names = ["templates", *(name for name in pools if pools[name])]
    decks: Pools = {name: [] for name in names}
    while True:
        name = rng.choices(names, [SHARES[name] for name in names])[0]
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
    for path in sorted(FOLDER.glob("*.txt")):
        pools["meanings" if path.stem.startswith("meanings") else "pages"] += step_examples(written_rows(path))
    return pools


def data_pools(data: Path, prose: list[Row], rng: random.Random) -> tuple[Pools, Fillers]:
    paper = paper_examples(data)
    marked = {example.text: example.labels for example in paper}
    steps = step_examples(read_rows(data, "howto/steps", "train"))
    both = {one.text: Example(one.text, {**marked.get(one.text, {}), **one.labels}) for one in steps}
    pools = written_pools() | {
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


def train(data: Path, out: Path, seed: int, *, checkpoints: Path, updates: tuple[int, int] = UPDATES) -> None:
    """Train from the pretrained encoder, and write the extractor's files into `out`."""
    first_stage(data, out, seed, checkpoints / FIRST_STAGE, updates[0])
    labelled = self_labelled(Extractor(out).extract, data)
    network = second_stage(data, read_rows(data, "howto/prose", "train"), labelled, out, seed, checkpoints, updates[1])
    export_network(network, out)


def first_stage(data: Path, out: Path, seed: int, checkpoint: Path, updates: int) -> None:
    """It sees no real prose, so that every fold of a cross-validation can start from it."""
    write_tokens(out, PRETRAINED, EXTRACTOR_TABLE)
    network, rng = Network(pretrained_encoder(DROPOUT, PRETRAINED)), random.Random(seed)
    _fit(network, stream(*data_pools(data, [], rng), rng), out, seed, updates, checkpoint)
    export_network(network, out)


def second_stage(
    data: Path, prose: list[Row], labelled: Pools, weights: Path, seed: int, checkpoints: Path, updates: int
) -> Network:
    network, rng = Network(Encoder(LAYERS, DROPOUT)), random.Random(seed + 1)
    network.load_state_dict(torch.load(checkpoints / FIRST_STAGE))
    pools, fillers = data_pools(data, prose, rng)
    examples = stream(pools | labelled, fillers, rng)
    _fit(network, examples, weights, seed, updates, checkpoints / "extractor.pt", SECOND_SHARE)
    return network


def fine_tune(
    tasks: Path, out: Path, seed: int, *, checkpoints: Path, weights: Path = SHIPPED_WEIGHTS, updates: int = 300
) -> None:
    """Go on from the served `weights` with the rows of a task file that have `steps` and are not `dev` or `test`.

    The written texts keep it from forgetting, as do some that the starting weights label in the paper's convention.
    """
    rows = [row for row in read_file(tasks) if row.get("split", "train") == "train" and row.get("steps")]
    if not rows:
        raise ValueError(f"{tasks} has no task to learn from. Each needs a 'text' and its 'steps'.")
    rng, examples, network = random.Random(seed), step_examples(rows), Network(Encoder(LAYERS, DROPOUT))
    restore(network, weights / EXTRACTOR_FILE)
    fillers, served = make_fillers(read_vocabulary(examples, None)), Extractor(weights)
    texts = (write("text", rng, fillers).text for _ in range(updates))
    known = [Example(text, {"seq2act": served.extract(text, "seq2act")}) for text in texts]
    mixed = stream(written_pools() | {"paper": known, "own": examples}, fillers, rng)
    _fit(network, mixed, weights, seed, updates, checkpoints / "extractor-tuned.pt", TUNING_SHARE)
    export_network(network, out)


def _fit(
    network: Network,
    examples: Iterator[Example],
    weights: Path,
    seed: int,
    updates: int,
    checkpoint: Path,
    share: float = 1,
) -> None:
    """At a `share` of the full learning rates, with the token table in `weights`."""

    def rate(name: str) -> float:
        return share * (ENCODER_RATE if name.startswith("encoder.") else HEAD_RATE)

    torch.manual_seed(seed)
    tokens = load_tokens(weights, EXTRACTOR_TABLE)
    schedule = batches(examples, tokens, PIECES, random.Random(seed))
    fit(network, partial(one_pass_loss, network, tokens), schedule, updates, rate, checkpoint)

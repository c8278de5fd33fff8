"""What the shipped extractor is trained on, in what shares, and how it is fine-tuned on a user's own tasks."""

import logging
import random
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

import torch

from models.extractor import EXTRACTOR_FILE, Extractor, find_steps
from models.extractor.decoding import CONVENTIONS, Scores, in_order
from models.extractor.text.pieces import Window, read
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import Tokens, load_tokens
from models.step import Convention, Step
from models.training.encoder import Encoder, pretrained_encoder
from models.training.export import restore
from models.training.extraction.batches import batches
from models.training.extraction.evaluation import Extract
from models.training.extraction.examples import Example, paper_examples, step_examples
from models.training.extraction.fillers import make_fillers, read_vocabulary
from models.training.extraction.fitting import fit, one_pass_loss
from models.training.extraction.grammar import Fillers, write
from models.training.extraction.network import Network, export_network
from models.training.extraction.self_labelling import label_commands, label_steps
from models.training.extraction.variation import sometimes_caseless, vary
from models.training.precision import fastest_precision
from models.training.rows import read_file, read_rows

log = logging.getLogger(__name__)

UPDATES, PIECES = 7500, 768
ENCODER_RATE, HEAD_RATE, DROPOUT = 2.5e-4, 1.2e-3, 0.0
TUNING_SHARE = 0.15
SELF_LABELLED_AFTER = 0.4
SHARES = {"paper": 19, "steps": 21, "tasks": 7, "written": 33, "commands": 12, "typed": 7, "own": 30}


def torch_extract(network: Network, tokens: Tokens) -> Extract:
    @torch.no_grad()
    def score(window: Window, convention: Convention) -> Scores:
        with fastest_precision():
            outputs = network.eval()(torch.from_numpy(tokens.vectors(window.ids)), torch.tensor(window.shapes))
        return Scores(*(output[CONVENTIONS.index(convention)].float().numpy() for output in outputs))

    def extract(text: str, convention: Convention) -> list[Step]:
        return in_order(find_steps(read(text, tokens.tokenizer), score, convention))

    return extract


def _stream(pools: dict[str, list[Example]], fillers: Fillers, rng: random.Random) -> Iterator[Example]:
    """Draws from each pool without replacement, so that every text is seen about as often as the next."""
    names = ["written", *(name for name in pools if pools[name])]
    decks: dict[str, list[Example]] = {name: [] for name in names}
    while True:
        name = rng.choices(names, [SHARES[name] for name in names])[0]
        if name == "written":
            yield sometimes_caseless(write("text", rng, fillers), rng)
            continue
        decks[name] = decks[name] or rng.sample(pools[name], len(pools[name]))
        example = decks[name].pop()
        if name == "steps" and rng.random() < 0.5:
            example = Example(example.text, {"steps": example.labels["steps"]})
        example = vary(example, rng, fillers)
        yield example if name == "paper" else sometimes_caseless(example, rng)


def train(data: Path, out: Path, seed: int, *, checkpoints: Path, updates: int = UPDATES) -> None:
    """Train from the pretrained encoder, and write the ONNX file into `out`, which holds the token table."""
    torch.manual_seed(seed)
    rng, tokens = random.Random(seed), load_tokens(out)
    network = Network(pretrained_encoder(DROPOUT))
    paper = paper_examples(data)
    marked = {example.text: example.labels for example in paper}
    steps = step_examples(read_rows(data, "howto/steps", "train"))
    tasks = step_examples(read_rows(data, "tasks/recorded", "train") + read_rows(data, "tasks/help", "train"))
    fillers = make_fillers(read_vocabulary(steps + tasks, data))
    both = {one.text: Example(one.text, {**marked.get(one.text, {}), **one.labels}) for one in steps}
    pools = {"paper": [both.get(one.text, one) for one in paper], "steps": list(both.values()), "tasks": tasks}

    def with_self_labelled() -> Iterator[Example]:
        extract = torch_extract(network, tokens)
        rows = read_rows(data, "howto/androidcontrol", "train") + read_rows(data, "tasks/single", "train")
        commands = list(label_commands(extract, rows))
        typed = [one for one in commands if one.labels["steps"][0].kind != "tap"]
        labelled = {text: label_steps(extract, one) for text, one in {one.text: one for one in pools["paper"]}.items()}
        confirmed = sum("steps" in one.labels for one in labelled.values())
        log.info(
            "%d of %d commands and %d of %d how-tos have steps", len(commands), len(rows), confirmed, len(labelled)
        )
        more = {"paper": [labelled[one.text] for one in paper], "commands": commands, "typed": typed}
        yield from _stream(pools | more, fillers, rng)

    first = islice(batches(_stream(pools, fillers, rng), tokens, PIECES, rng), int(updates * SELF_LABELLED_AFTER))
    schedule = chain(first, batches(with_self_labelled(), tokens, PIECES, rng))
    fit(network, partial(one_pass_loss, network, tokens), schedule, updates, _rate, checkpoints / "extractor.pt")
    export_network(network, out)


def fine_tune(
    tasks: Path, out: Path, seed: int, *, checkpoints: Path, weights: Path = SHIPPED_WEIGHTS, updates: int = 300
) -> None:
    """Go on from the served `weights` with the rows of a task file that have `steps` and are not `dev` or `test`.

    Texts from the templates, which the starting weights label in the paper's convention, keep it from forgetting.
    """
    rows = [row for row in read_file(tasks) if row.get("split", "train") == "train" and row.get("steps")]
    if not rows:
        raise ValueError(f"{tasks} has no task to learn from. Each needs a 'text' and its 'steps'.")
    torch.manual_seed(seed)
    rng, tokens, examples = random.Random(seed), load_tokens(weights), step_examples(rows)
    network = Network(Encoder(dropout=DROPOUT))
    restore(network, weights / EXTRACTOR_FILE)
    fillers, served = make_fillers(read_vocabulary(examples, None)), Extractor(weights)
    texts = (write("text", rng, fillers).text for _ in range(updates))
    known = [Example(text, {"seq2act": served.extract(text, "seq2act")}) for text in texts]
    schedule = batches(_stream({"paper": known, "own": examples}, fillers, rng), tokens, PIECES, rng)
    loss, checkpoint = partial(one_pass_loss, network, tokens), checkpoints / "extractor-tuned.pt"
    fit(network, loss, schedule, updates, lambda name: _rate(name) * TUNING_SHARE, checkpoint)
    export_network(network, out)


def _rate(name: str) -> float:
    return ENCODER_RATE if name.startswith("encoder.") else HEAD_RATE

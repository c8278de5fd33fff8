"""Trains the paper's grounders on synthetic commands alone, and makes its Table 2 on recorded tasks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import get_args

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from emulator.screen import Screen
from models.extractor import EXTRACTOR_TABLE, Extractor
from models.grounder.features import MOST_OBJECTS, boxes_of, cells_of
from models.grounder.grounding import Candidate, Grounding
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import load_tokens
from models.screen.objects import ScreenObject, objects_of
from models.screen.windows import windows_of
from models.step import Kind, Step, words
from models.training.grounding import ricosca
from models.training.grounding.corpus import Corpus
from models.training.grounding.evaluation import Figure, Ground, Marks, figures, mark_cases, mark_tasks
from models.training.grounding.fitting import batches_of, optimise
from models.training.grounding.heat_map import draw_heat_map
from models.training.grounding.paper_networks import (
    OPERATIONS,
    Encoding,
    PaperGrounder,
    bleu,
    perceptron,
    tree_distances,
)
from models.training.rows import Row
from models.wording import wording

GROUNDERS = ("heuristic", *get_args(Encoding))
SCREENS, COMMANDS, LONGEST_SEQUENCE = 32, 8, 8
RATE = 1e-3


@dataclass(frozen=True, slots=True)
class Shown:
    """A screen as the paper's encoders take it, with the commands made from it."""

    objects: list[ScreenObject]
    inputs: tuple[Tensor, Tensor, Tensor, Tensor]
    commands: list[ricosca.RuleCommand]


class Paper:
    """What the four grounders share: the frozen extractor, the synthetic commands and the operation classifier."""

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self._tokens, self._extract = load_tokens(SHIPPED_WEIGHTS, EXTRACTOR_TABLE), cache(Extractor().extract)
        self._tokenizer, self._random = self._tokens.tokenizer, Random(seed)
        self._ids = cache(lambda text: self._tokenizer.encode(text, add_special_tokens=False).ids)
        rows = [row for row in corpus.rows("screens/screens") if row["split"] == "train"]
        screens = [corpus.screen(row["id"]) for row in rows if row.get("geometry") != "synthetic"]
        self._screens = [shown for screen in screens if (shown := self._shown(screen)) and shown.commands]
        self._operation = perceptron(len(OPERATIONS))
        self._fit(self._operation, self._operation_loss, epochs=1)

    def embed(self, text: str) -> Tensor:
        return self._vectors(self._ids(text))

    def _vectors(self, ids: list[int]) -> Tensor:
        return torch.from_numpy(self._tokens.vectors(np.array(ids, np.int64)))

    def trained(self, encoding: Encoding, epochs: int) -> PaperGrounder:
        grounder = PaperGrounder(encoding)
        self._fit(grounder, partial(self._object_loss, grounder), epochs)
        return grounder

    @torch.no_grad()
    def plan(self, task: Row) -> list[Step]:
        """The tuples of the text, each with its operation. The one that opens the app has no recorded action."""
        opening = task["steps"][0]["target"] if task["steps"][0]["kind"] == "open" else None
        steps = []
        for index, step in enumerate(self._extract(task["text"], "seq2act")):
            kind: Kind = OPERATIONS[self._operation(self.embed(words(step.verb)).sum(dim=0)).argmax()]
            opens = index == 0 and opening and step.target and step.target.start < opening[1]
            steps.append(replace(step, kind="open" if opens else kind))
        return steps

    @torch.no_grad()
    def ground(self, grounder: PaperGrounder | None, step: Step, screen: Screen) -> Grounding:
        """With no grounder, the heuristic. None of them ever says that the object is not there."""
        if not (shown := self._shown(screen)):
            return Grounding("absent", ())
        phrase = words(step.target)
        if grounder:
            scores = grounder(self.embed(phrase).sum(dim=0)[None, None], *(part[None] for part in shown.inputs))[0, 0]
        else:
            scores = torch.tensor([bleu(wording(phrase).words, wording(found.label).words) for found in shown.objects])
        best = shown.objects[scores.argmax()]
        return Grounding("found", (Candidate(best, best.point or best.bounds.centre, 1.0, False),))

    def _shown(self, screen: Screen) -> Shown | None:
        objects = [found for found in objects_of(screen) if found.place == "app" and found.point][: 2 * MOST_OBJECTS]
        if not objects:
            return None
        display = windows_of(screen).display
        bags = [self.embed(found.label[:80]) for found in objects]
        names = torch.stack([bag.sum(dim=0) / max(len(bag), 1) for bag in bags])
        cells = torch.from_numpy(cells_of(objects, *boxes_of(objects, display)))
        inputs = names, cells, torch.ones(len(objects)), tree_distances([found.node for found in objects])
        return Shown(objects, inputs, ricosca.commands(objects, display, self._random))

    def _fit(self, module: nn.Module, loss_of: Callable[[list[Shown]], Tensor], epochs: int) -> None:
        batches = batches_of(self._screens, lambda shown: len(shown.objects), SCREENS, epochs, self._random)
        optimise(module, list(batches), loss_of, RATE)

    def _draw(self, batch: Sequence[Shown]) -> tuple[list[ricosca.RuleCommand], Tensor]:
        """Commands for each screen, and the sums over their verb and object spans once stitched into sequences."""
        commands = [command for shown in batch for command in self._random.choices(shown.commands, k=COMMANDS)]
        ids: list[int] = []
        places = {}
        for index in self._random.sample(range(len(commands)), len(commands)):
            command, ends = commands[index], []
            joint = self._random.choice((",", ".", "and then")) if self._random.randrange(LONGEST_SEQUENCE) else "[SEP]"
            for part in (joint, command.verb, command.argument, command.description):
                ids += self._ids(part)
                ends.append(len(ids))
            places[index] = ends
        spans = torch.tensor([places[index] for index in range(len(commands))]).view(-1, 2, 2)
        sums = nn.functional.pad(self._vectors(ids).cumsum(dim=0), (0, 0, 1, 0))
        return commands, sums[spans[..., 1]] - sums[spans[..., 0]]

    def _operation_loss(self, batch: list[Shown]) -> Tensor:
        commands, phrases = self._draw(batch)
        truth = torch.tensor([OPERATIONS.index(command.operation) for command in commands])
        return cross_entropy(self._operation(phrases[:, 0]).float(), truth)

    def _object_loss(self, grounder: PaperGrounder, batch: list[Shown]) -> Tensor:
        commands, phrases = self._draw(batch)
        names, cells, mask = (pad_sequence([shown.inputs[part] for shown in batch], True) for part in range(3))
        spare = [mask.shape[1] - len(shown.objects) for shown in batch]
        distances = [nn.functional.pad(shown.inputs[3], (0, n, 0, n)) for shown, n in zip(batch, spare, strict=True)]
        scores = grounder(phrases[:, 1].view(len(batch), COMMANDS, -1), names, cells, mask, torch.stack(distances))
        return cross_entropy(scores.flatten(0, 1), torch.tensor([command.target for command in commands]))


def table_2(
    data: Path,
    seed: int,
    *,
    checkpoints: Path,
    grounders: Sequence[str] = GROUNDERS,
    epochs: int = 30,
    heat_map: Path | None = None,
) -> dict[str, dict[str, Figure]]:
    """Complete and partial match on the `dev` rows of `tasks/recorded`, behind the shipped extractor.

    `labelled_steps` is the share of right objects given the labelled step, which leaves the extractor's errors out.
    `heat_map` is where to draw Figure 5, from the Transformer.
    """
    if unknown := set(grounders) - set(GROUNDERS):
        raise ValueError(f"There is no grounder {', '.join(sorted(unknown))}. Choose from {', '.join(GROUNDERS)}.")
    torch.manual_seed(seed)
    corpus = Corpus.in_folder(data)
    paper = Paper(corpus, seed)
    tasks = [task for task in corpus.rows("tasks/recorded") if task["split"] == "dev"]
    plans = {task["text"]: paper.plan(task) for task in tasks}
    cases = [c for c in corpus.cases(lambda _: []) if (c.set, c.split) == ("task_steps", "dev") and c.box]
    encodings: dict[str, Encoding] = {name: name for name in get_args(Encoding)}
    table = {}
    for name in grounders:
        grounder = paper.trained(encodings[name], epochs) if name in encodings else None
        ground: Ground = partial(paper.ground, grounder)
        marks: Marks = {}
        mark_tasks(corpus, tasks, plans.__getitem__, ground, marks)
        mark_cases(cases, ground, marks)
        scored = figures(marks)
        table[name] = {measure: scored["tasks"][measure] for measure in ("partial", "complete")}
        table[name]["labelled_steps"] = scored["task_steps"]["best"]
        if heat_map and grounder and name == "transformer":
            draw_heat_map(grounder, paper.embed, heat_map)
    return table

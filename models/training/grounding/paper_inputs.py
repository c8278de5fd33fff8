"""Phrases and screens as the paper's grounders take them: bags of the extractor's frozen token embeddings."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, pad
from torch.nn.utils.rnn import pad_sequence

from emulator.screen import Node, Screen
from models.extractor import EXTRACTOR_TABLE
from models.grounder.features import boxes_of, cells_of
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import load_tokens
from models.screen.objects import ScreenObject, objects_of
from models.screen.windows import once_per_screen, windows_of
from models.wording import LONGEST


class Names(NamedTuple):
    """The words of one object."""

    label: str = ""
    details: str = ""
    identifier: str = ""


class ScreenTensors(NamedTuple):
    """Each has an axis of screens, and then one of objects."""

    names: Tensor
    cells: Tensor
    focused: Tensor
    mask: Tensor
    distances: Tensor


@cache
def _table() -> Tensor:
    tokens = load_tokens(SHIPPED_WEIGHTS, EXTRACTOR_TABLE)
    table = torch.from_numpy(tokens.vectors(np.arange(tokens.tokenizer.get_vocab_size())))
    # What all tokens have in common would make any two long phrases alike.
    return table - table.mean(dim=0)


@cache
def _word_ids(word: str) -> list[int]:
    ids: list[int] = load_tokens(SHIPPED_WEIGHTS, EXTRACTOR_TABLE).tokenizer.encode(word, add_special_tokens=False).ids
    return ids


def embed(texts: Sequence[str]) -> Tensor:
    """The sum of each text's token embeddings."""
    bags = [[token for word in text.split() for token in _word_ids(word)] for text in texts]
    starts = [0, *accumulate(map(len, bags[:-1]))]
    ids = np.fromiter(chain.from_iterable(bags), np.int64)
    return embedding_bag(torch.from_numpy(ids), _table(), torch.tensor(starts), mode="sum")


@once_per_screen
def choices_on(screen: Screen) -> list[ScreenObject]:
    return [found for found in objects_of(screen) if found.place == "app" and found.point]


def names_of(found: ScreenObject) -> Names:
    return Names(found.label[:LONGEST], " ".join((*found.details, found.caption)).strip()[:LONGEST], found.identifier)


def tree_distances(nodes: Sequence[Node]) -> Tensor:
    """The number of edges between each two. Windows hang from one root."""
    numbers = np.array([node.number for node in nodes])
    shared = np.zeros((len(nodes), len(nodes)), np.float32)
    for index, node in enumerate(nodes):
        holder: Node | None = node
        while holder:
            shared[index] += (holder.number <= numbers) & (numbers < holder.end)
            holder = holder.parent
    depths = shared.diagonal()
    return torch.from_numpy(depths[:, None] + depths[None, :] - 2 * shared)


@once_per_screen
def _layout_of(screen: Screen) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    objects = choices_on(screen)
    return (
        torch.from_numpy(cells_of(objects, *boxes_of(objects, windows_of(screen).display))),
        torch.tensor([found.node.focused and found.node.editable for found in objects]).float(),
        torch.ones(len(objects)),
        tree_distances([found.node for found in objects]),
    )


def tensors_of(screens: Sequence[Screen], names: Sequence[Sequence[Names]]) -> ScreenTensors:
    """`names` has those of each screen's choices."""
    *parts, distances = zip(*map(_layout_of, screens), strict=True)
    most = max(map(len, distances))
    widened = [pad(square, (0, most - len(square))) for square in distances]
    texts = [text for shown in names for one in (*shown, *[Names()] * (most - len(shown))) for text in one]
    return ScreenTensors(
        embed(texts).unflatten(0, (len(screens), most, -1)),
        *(pad_sequence(list(part), batch_first=True) for part in (*parts, widened)),
    )

"""Where the ranker is unsure, a second network reads the step's words against those of the best few objects."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.grounder.features import ROLES, Features
from models.grounder.names import token_ids
from models.grounder.placement import Floats
from models.grounder.query import Query
from models.grounder.verdict import named_outright
from models.runtime.sessions import Graph, Provider
from models.runtime.tokens import Tokens, load_tokens
from models.screen.objects import ScreenObject
from models.wording import wording

SECOND_LOOK_FILE = "second-look.onnx"
MOST_READ = 4
_RANKER_SHARE, _OWN_SHARE, _PRESENCE = 0.65, 0.35, 0.6
"""What each network's logit counts for, and what is added for every object. Fitted on apps that neither has seen."""
_SURE = 0.99
"""The ranker's probability, for an object or for none, from which it has no second look."""
_NEGLIGIBLE = 1e-4

Passage = tuple[int, str]
"""Its sort, which is 0 for the step and else tells the object's role, and its words."""


class SecondLook:
    def __init__(self, folder: Path, provider: Provider = "auto") -> None:
        self._tokens, self._graph = load_tokens(folder), Graph(folder / SECOND_LOOK_FILE, provider)

    def reconsidered(self, query: Query, features: Features, probabilities: Floats) -> Floats:
        """`probabilities` are the ranker's, with "not on this screen" first."""
        if probabilities.max() >= _SURE or not query.cores:
            return probabilities
        if named_outright(query, features) == [probabilities.argmax() - 1]:
            # The verdict would take that object whatever was read.
            return probabilities
        step, *passages = passages_of(query, features.objects)
        # Objects of the same words are read as one. Which of them is meant, only the ranker can tell.
        places = {passage: place for place, passage in enumerate(dict.fromkeys(passages), 1)}
        kinds, distinct = np.array([0, *map(places.get, passages)]), [step, *places]
        ranked = np.bincount(kinds, probabilities) + 1e-9
        first, *others = 1 + np.argsort(-ranked[1:], kind="stable")[:MOST_READ]
        best = [first, *(place for place in others if ranked[place] > _NEGLIGIBLE)]
        read = self._graph(**packed(self._tokens, [[step, *(distinct[place] for place in best)]]))[0][0]
        looks = np.full(len(ranked), min(read.min(), 0))
        looks[best] = read
        logits = _RANKER_SHARE * np.log(ranked)
        logits[1:] += _OWN_SHARE * looks[1:] + _PRESENCE
        odds = np.exp(logits - logits.max())
        reconsidered: Floats = probabilities * (odds / odds.sum() / ranked)[kinds].astype(np.float32)
        return reconsidered


def passages_of(query: Query, objects: Sequence[ScreenObject]) -> list[Passage]:
    passages = [(0, f"{query.verb.plain} {query.whole.plain}")]
    for found in objects:
        unworded = found.source != "text" or found.role == "field"
        texts = (found.label, *found.details[:2], found.caption, found.identifier if unworded else "")
        shown = dict.fromkeys(wording(text).plain for text in texts if text)
        passages.append((1 + ROLES.index(found.role), " ; ".join(shown)))
    return passages


def packed(tokens: Tokens, batch: Sequence[Sequence[Passage]]) -> dict[str, NDArray[Any]]:
    """The network's arguments. A step and its objects lie end to end in one row, and `owners` tells them apart."""
    rows = [
        [
            (piece, place, sort, owner)
            for owner, (sort, text) in enumerate(passages)
            for place, piece in enumerate(token_ids(tokens, text))
        ]
        for passages in batch
    ]
    cells = np.zeros((len(rows), max(map(len, rows)), 4), np.int64)
    cells[..., 3] = -1
    for index, row in enumerate(rows):
        cells[index, : len(row)] = row
    ids, places, sorts, owners = cells.transpose(2, 0, 1).copy()
    owned = owners[:, None] == np.arange(max(map(len, batch)))[:, None]
    return {"vectors": tokens.vectors(ids), "places": places, "sorts": sorts, "owners": owned.astype(np.float32)}

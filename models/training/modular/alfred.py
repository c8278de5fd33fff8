"""The controller on the paper's own data: ALFRED's instructions, each a run of typed segments."""

from pathlib import Path

from models.policy.controller import Segment
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import load_tokens
from models.training.modular.tagging import Labelled, exact_match, fit_tagger
from models.training.rows import read_file

EPOCHS = 9


def score_on_alfred(data: Path, rate: float, seed: int = 0, epochs: int = EPOCHS) -> dict[str, float]:
    """Train on `train`, and give the exact match of the subgoal sequence on each other split."""
    rows, tokens = read_file(data / "alfred/instructions.jsonl.gz"), load_tokens(SHIPPED_WEIGHTS)
    types = sorted({subgoal for row in rows for subgoal in row["subgoals"]})
    splits: dict[str, list[Labelled]] = {}
    for row in rows:
        segments, start = [], 0
        for said, subgoal in zip(row["segments"], row["subgoals"], strict=True):
            segments.append(Segment(types.index(subgoal), start, start + len(said)))
            start += len(said) + 1
        splits.setdefault(row["split"], []).append((" ".join(row["segments"]), segments))
    tagger = fit_tagger(splits.pop("train"), len(types), tokens, epochs, rate, seed)
    return {split: exact_match(tagger, texts, tokens) for split, texts in splits.items()}

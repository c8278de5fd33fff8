"""Trains, fine-tunes and scores the grounder."""

from models.training.grounding.evaluation import evaluate
from models.training.grounding.paper import table_2
from models.training.grounding.recipe import cross_validate, fine_tune, train

__all__ = ["cross_validate", "evaluate", "fine_tune", "table_2", "train"]

"""Trains, fine-tunes and scores the extractor."""

from models.training.extraction.evaluation import evaluate
from models.training.extraction.paper import load_tuples, table_1, train_tuples, tuple_extract
from models.training.extraction.recipe import cross_validate, fine_tune, train

__all__ = [
    "cross_validate",
    "evaluate",
    "fine_tune",
    "load_tuples",
    "table_1",
    "train",
    "train_tuples",
    "tuple_extract",
]

"""Trains, fine-tunes and scores the extractor."""

from models.training.extraction.evaluation import evaluate
from models.training.extraction.paper import table_1
from models.training.extraction.recipe import cross_validate, fine_tune, train
from models.training.extraction.tuple_fitting import load_tuples
from models.training.extraction.tuple_reading import tuple_extract

__all__ = ["cross_validate", "evaluate", "fine_tune", "load_tuples", "table_1", "train", "tuple_extract"]

"""On a machine with a GPU: whether CUDA gives the CPU's answers, and how fast, beside PyTorch eager on that GPU."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.speed.inference import eager_models, ground, model_rows, samples
from benchmarks.timing import Row, side_by_side
from emulator.screen import Screen
from models.extractor import Extractor
from models.grounder.grounder import Grounder

CALLERS = 16


def rows(data: Path | None) -> Iterator[Row]:
    texts, cases = samples(data)
    extractors = Extractor(provider="cuda"), Extractor(provider="cpu")
    grounders = Grounder(provider="cuda"), Grounder(provider="cpu")
    plans = sum(extractors[0].extract(text) == extractors[1].extract(text) for text in texts)
    answers = [[grounder.ground(step, Screen(xml)) for grounder in grounders] for step, xml in cases]
    touches = sum(
        len({(answer.status, *(one.point for one in answer.candidates[:1])) for answer in pair}) == 1
        for pair in answers
    )
    print(f"CUDA equals the CPU on {plans} of {len(texts)} plans and {touches} of {len(cases)} groundings.")
    yield from model_rows(texts, cases, "cuda")
    with ThreadPoolExecutor(CALLERS) as pool:

        def all_at_once(grounder: Grounder, _: int) -> object:
            return list(pool.map(partial(ground, grounder, cached=False), cases))

        ours, theirs = side_by_side(
            partial(all_at_once, grounders[0]), partial(all_at_once, eager_models("cuda")[1]), range(6)
        )
    yield Row(f"{len(cases)} new screens from {CALLERS} phones at once", ours, "PyTorch eager", theirs, 2)

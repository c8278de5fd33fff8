"""The controller's CRF, the policies' training, and their ONNX files."""

import random
from contextlib import closing
from itertools import product

import numpy as np
import pytest
import torch

from agent.runs.journal import Journal
from benchmarks.modular.chains import chain_of, chains
from benchmarks.modular.demonstrations import demonstrate
from benchmarks.modular.looks import Look
from benchmarks.modular.trials import goals_reached, guarded
from emulator.geometry import Box
from models.policy.controller import Segment, pieces_of, segments_of, tags_of, viterbi
from models.policy.observation import SCREEN_FILE, Observer
from models.policy.policy import MEMORY, MODULES
from models.records.tasks import Task
from models.runtime.sessions import SHIPPED_WEIGHTS, Graph
from models.runtime.tokens import WIDTH, load_tokens
from models.training.export import restore
from models.training.grounding.network import OBJECT_MEASURES, STEP_MEASURES, Member
from models.training.modular.fitting import actions_right, export_policy, fit, loss_of
from models.training.modular.network import PolicyNetwork, ScreenEncoding
from models.training.modular.tagging import exact_match, export_tagger, fit_tagger, surprise
from models.training.modular.trajectories import trajectory_of
from models.training.rows import read_file

pytestmark = pytest.mark.filterwarnings("ignore:::torch", "ignore:You are using the legacy")

TOKENS = load_tokens(SHIPPED_WEIGHTS)
LOOK = Look(
    {str(number): f"Shelf {number}" for number in range(40)},
    [[("Library", False, Box(0, 300, 540, 500)), ("Cart", True, Box(540, 300, 1080, 500))]],
)


def assert_same(path, network, **inputs):
    with torch.no_grad():
        expected = network(*inputs.values())
    served = Graph(path, "cpu")(**{name: tensor.numpy() for name, tensor in inputs.items()})
    for ours, theirs in zip(served, expected if isinstance(expected, tuple) else [expected], strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)


@pytest.mark.parametrize("length", range(1, 6))
def test_the_crf_and_viterbi_agree_with_brute_force(length):
    torch.manual_seed(length)
    scores, transitions = 3 * torch.randn(length, 3), 3 * torch.randn(3, 3)
    paths = torch.tensor(list(product(range(3), repeat=length)))
    totals = torch.tensor(
        [
            sum(scores[at, tag] + (transitions[path[at - 1], tag] if at else 0) for at, tag in enumerate(path))
            for path in paths
        ]
    )
    found = surprise(scores.expand(len(paths), -1, -1), transitions, paths)
    torch.testing.assert_close(found, -totals.log_softmax(0), atol=1e-4, rtol=0)
    assert viterbi(scores.numpy(), transitions.numpy()) == paths[totals.argmax()].tolist()


def test_tags_keep_neighbouring_segments_of_one_type_apart():
    pieces = pieces_of(TOKENS, "Tap Wi-Fi Hotspot now, then swipe")
    segments = [Segment(1, 4, 9), Segment(1, 10, 17), Segment(0, 28, 33)]
    assert segments_of(pieces, tags_of(pieces, segments).tolist()) == segments


def test_the_controller_learns_and_is_served_at_any_length(tmp_path):
    texts = [("Tap Display", [Segment(0, 4, 11)]), ("Tap Sound then swipe", [Segment(0, 4, 9), Segment(1, 15, 20)])]
    tagger = fit_tagger(texts, 2, TOKENS, epochs=15, rate=1e-2, seed=0)
    assert exact_match(tagger, texts, TOKENS) == 100
    export_tagger(tagger, tmp_path / "controller.onnx")
    assert_same(tmp_path / "controller.onnx", tagger, vectors=torch.randn(1, 23, WIDTH))


def test_modules_start_as_the_monolithic_network_learn_and_are_served(shipped_models, tmp_path):
    demonstrate(chains([LOOK], "standard", 5, "test"), shipped_models[1], tmp_path / "tasks.jsonl.gz")
    tasks, observer = map(Task.model_validate, read_file(tmp_path / "tasks.jsonl.gz")), Observer(SHIPPED_WEIGHTS, "cpu")
    taught = [trajectory_of(task, observer, TOKENS) for task in tasks]
    torch.manual_seed(0)
    monolithic = fit(PolicyNetwork(), taught, taught, 3, 1e-2, 0)
    modular = monolithic.split_into(len(MODULES)).eval()
    torch.testing.assert_close(loss_of(modular, taught), loss_of(monolithic, taught))
    modular = fit(modular, taught, taught, 10, 1e-2, 0)
    assert loss_of(modular, taught) < loss_of(monolithic, taught) / 2
    assert actions_right(modular, taught) > actions_right(monolithic, taught)
    export_policy(modular, tmp_path / "modular.onnx")
    one = taught[0]
    for current, rows, (module, last, *_) in zip(one.current, one.observations, one.labels, strict=True):
        given = {"vectors": one.vectors, "current": current, "module": module, "last": last, "rows": rows}
        inputs = {name: tensor[None] for name, tensor in given.items()}
        assert_same(tmp_path / "modular.onnx", modular, **inputs, memory=torch.randn(1, MEMORY))


def test_demonstrations_are_the_same_bytes_each_time_and_never_a_part(shipped_models, tmp_path):
    def cut_off():
        yield from chains([LOOK], "standard", 1, "other")
        raise KeyboardInterrupt

    for name in ("first", "second"):
        demonstrate(chains([LOOK], "standard", 2, "test"), shipped_models[1], tmp_path / name)
    with pytest.raises(KeyboardInterrupt):
        demonstrate(cut_off(), shipped_models[1], tmp_path / "second")
    assert len(read_file(tmp_path / "first")) == 2
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_the_shipped_screen_encoder_matches_torch():
    torch.manual_seed(0)
    encoding = ScreenEncoding(Member()).eval()
    restore(encoding, SHIPPED_WEIGHTS / SCREEN_FILE)
    assert_same(
        SHIPPED_WEIGHTS / SCREEN_FILE,
        encoding,
        step=torch.rand(1, STEP_MEASURES),
        target=torch.randn(1, WIDTH) / 20,
        measures=torch.rand(1, 9, OBJECT_MEASURES),
        cells=torch.randint(10, (1, 9, 7)),
        names=torch.randn(1, 9, WIDTH) / 20,
        mask=torch.ones(1, 9),
    )


def test_training_chains_hold_neither_of_the_families_that_are_left_out():
    def families(chain):
        kinds = [step.kind for step in chain.steps]
        switches = sum(kind in ("on", "off", "toggle") for kind in kinds)
        return {"two": switches > 1, "stack": bool(switches) and "type" in kinds}

    for family in ("standard", "two", "stack"):
        for chain in chains([LOOK], family, 100, "test"):
            assert families(chain) == {"two": family == "two", "stack": family == "stack"}


def test_the_judge_misses_a_step_that_is_left_out_or_done_thrice(shipped_models, tmp_path):
    drawn = (chain_of(LOOK, "two", random.Random(seed)) for seed in range(100))
    chain = next(chain for chain in drawn if chain.goals[-1].changes and chain.goals[-1].taps == (1,))
    with closing(Journal(tmp_path)) as journal:
        *before, last = guarded(chain, shipped_models[1], None, journal)[1]
    routes = [[*before, last], [*before, last[:-1]], [*before, last + last[-1:] * 2]]
    assert [goals_reached(chain, route) - len(before) for route in routes] == [1, 0, 0]

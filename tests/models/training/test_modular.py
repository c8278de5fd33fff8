"""The controller's CRF, the policies' training, their ONNX files, and the experiment that compares them."""

import random
from itertools import product

import numpy as np
import pytest
import torch

from benchmarks.modular.chains import Chain, Goal, chain_of, chains
from benchmarks.modular.curve import MEASURES, estimate, lead_of
from benchmarks.modular.demonstrations import demonstrate
from benchmarks.modular.families import HELD_OUT, held_out_in
from benchmarks.modular.looks import Look
from benchmarks.modular.marks import Attempt, Marks
from benchmarks.modular.sizes import SEEDS, drawn, without_held_out
from benchmarks.modular.trials import goals_reached, guarded, scratch_journal
from benchmarks.modular.unguarded import Outcomes, Unguarded
from emulator.action import Action
from emulator.geometry import Box, Point
from emulator.virtual.pages import App, Page, Row
from models.policy.controller import Segment, pieces_of, segments_of, tags_of, viterbi
from models.policy.observation import SCREEN_FILE, Observer
from models.policy.policy import MEMORY, MODULES, Policy
from models.records.tasks import Task
from models.runtime.sessions import SHIPPED_WEIGHTS, Graph
from models.runtime.tokens import WIDTH, load_tokens
from models.training.export import restore
from models.training.grounding.network import OBJECT_MEASURES, STEP_MEASURES, Member
from models.training.modular.fitting import export_policy, fit, loss_of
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


def test_a_chain_holds_its_own_held_out_composition_and_a_standard_one_holds_none():
    def held_out(family, count):
        return [held_out_in(step.kind for step in chain.steps) for chain in chains([LOOK], family, count, "test")]

    assert not any(held_out("standard", 200))
    for family in HELD_OUT:
        assert all(family in found for found in held_out(family, 20))


def test_a_recorded_task_with_a_held_out_composition_is_dropped():
    said = ("on tap off", "off tap type", "find wait on", "find tap on", "on key", "type type")
    tasks = [{"steps": [{"kind": kind} for kind in kinds.split()]} for kinds in said]
    assert without_held_out(tasks) == tasks[3:]


def test_every_size_has_as_many_updates_and_holds_the_smaller_ones():
    small, large, other = drawn(5, 100, 0), drawn(30, 100, 0), drawn(5, 100, 1)
    assert [(len(one), len(set(one))) for one in (small, large)] == [(100, 5), (100, 30)]
    assert set(other) != set(small) < set(large)


def test_the_interval_covers_the_truth_when_both_seeds_and_chains_vary():
    chance = np.random.default_rng(0)
    for by_seed, by_chain in ((3, 0), (0, 30), (3, 30)):
        draws = (chance.normal(4, by_seed, (3, 1)) + chance.normal(0, by_chain, (1, 100)) for _ in range(500))
        assert 0.92 < np.mean([abs(found.mean - 4) < found.margin for found in map(estimate, draws)]) < 0.995


def test_the_three_measures_and_the_sign_of_the_lead():
    def marks(kinds, completed, single):
        scores = {"monolithic": (0, [0] * len(kinds)), "modular": (completed, single)}
        return Marks(kinds, [Attempt(name, 30, seed, *scores[name]) for name in scores for seed in SEEDS], {})

    marked = [marks(["tap", "tap", "tap", "on"], 1, [1, 0, 1, 0.5]), marks(["tap"], 1, [1])]
    marked += [marks(["on"], 0, [0]), marks(["tap"], 1, [1])]
    leads = {measure: lead_of(marked, measure, "modular", 30).mean for measure in MEASURES}
    assert leads == pytest.approx({"whole tasks": 50, "subgoals completed": 56.25, "single subgoals": (80 + 25) / 2})


def test_policies_that_share_outcomes_are_marked_as_if_alone():
    policy = Policy("modular", provider="cpu")

    def marks(outcomes, subgoals):
        return Unguarded(outcomes, policy, subgoals).completed()

    alone, together = [], []
    for chain in chains([LOOK], "back then more", 2, "test"):
        right, shared = policy.subgoals(chain.text, chain.steps), Outcomes(chain)
        for subgoals in (right, right[::-1], [*right[:-1], right[0]], right):
            alone.append(marks(Outcomes(chain), subgoals))
            together.append(marks(shared, subgoals))
    assert together == alone
    assert alone[0] > alone[1]


def test_the_judge_lets_a_swipe_be_repeated_only_if_it_moved_nothing():
    app = App("com.example.long", "Long", Page("Long", [Row(f"Shelf {number}") for number in range(60)]))
    top, bottom = Point(540, 600), Point(540, 1200)
    strokes = {"up": Action("SWIPE", bottom, top), "down": Action("SWIPE", top, bottom)}

    def reaches(asked, *fingers):
        chain = Chain(app, "", [], [Goal("swipe", "", "Long", argument=asked)])
        return goals_reached(chain, [[strokes[finger] for finger in fingers]])

    assert reaches("up", "up") and reaches("down", "down", "down")
    assert not (reaches("up", "up", "up") or reaches("up", "down", "up") or reaches("up"))


def test_the_judge_misses_a_step_that_is_left_out_or_done_thrice(shipped_models):
    made = (chain_of(LOOK, "two switches", random.Random(seed)) for seed in range(100))
    chain = next(chain for chain in made if chain.goals[-1].changes and chain.goals[-1].taps == (1,))
    with scratch_journal() as journal:
        *before, last = guarded(chain, shipped_models[1], None, journal)[1]
    routes = [[*before, last], [*before, last[:-1]], [*before, last + last[-1:] * 2]]
    assert [goals_reached(chain, route) - len(before) for route in routes] == [1, 0, 0]

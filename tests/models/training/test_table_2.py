import gzip
import json
from functools import partial
from random import Random

import pytest
import torch
from PIL import Image

from models.screen.objects import objects_of
from models.training.converging import converge
from models.training.grounding import paper, paper_fitting, table_2
from models.training.grounding.corpus import Corpus
from models.training.grounding.evaluation import match_of
from models.training.grounding.paper_commands import CommandWriter
from models.training.grounding.paper_heuristic import bleu
from models.training.grounding.paper_inputs import embed, names_of, tensors_of, tree_distances
from models.training.grounding.paper_networks import PaperGrounder
from tests.models.screens import field, icon, page, rows

SCREEN = page(
    icon("Drawer", (0, 100, 140, 240)),
    icon("Overflow", (940, 100, 1080, 240)),
    *rows("Battery", "Storage", "Display"),
    field((40, 1200, 1040, 1320), hint="Search"),
)


def action(op, label=None, step=0, text=None, screen="scored"):
    box = next((found.bounds for found in objects_of(SCREEN) if found.label == label), None)
    return {"screen": screen, "op": op, "box": box, "step": step, "text": text}


def task(text, targets, actions, split="train"):
    steps = [
        {"kind": kind, "target": [text.index(target), text.index(target) + len(target)]} for kind, target in targets
    ]
    return {"text": text, "steps": steps, "actions": actions, "split": split, "package": "scored"}


TASKS = [
    task("Tap Battery.", [("tap", "Battery")], [action("SWIPE"), action("CLICK", "Battery", screen="visited")]),
    task(
        'Long-press Storage. Type "cats" in the Search field. Press the Back key.',
        [("hold", "Storage"), ("type", "Search field"), ("key", "Back")],
        [action("LONG_CLICK", "Storage"), action("TEXT", "Search", 1, "cats"), action("KEY", step=2)],
        "dev",
    ),
    task("Tap the icon at the top right.", [("tap", "icon at the top right")], [action("CLICK", "Overflow")]),
    task("Tap Display.", [("tap", "Display")], [action("CLICK", "Storage")], "dev"),
    task("Long-press Storage.", [("hold", "Storage")], [action("LONG_CLICK", "Storage")]),
]


@pytest.fixture
def data(tmp_path):
    apps = ("scored", "visited", "unknown", "one", "other")
    screens = [{"id": app, "package": app, "xml": SCREEN.xml} for app in apps]
    for name, lines in {"screens/screens": screens, "tasks/recorded": TASKS}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))
    return tmp_path


def test_the_table_is_made_and_then_made_again_from_its_checkpoints(data, monkeypatch):
    monkeypatch.setattr(paper_fitting, "PASSES_A_ROUND", 25)
    monkeypatch.setattr(paper_fitting, "COMMANDS", 128)
    monkeypatch.setattr(paper_fitting, "converge", partial(converge, patience=1, cuts=0))
    make = partial(table_2, data, 0, checkpoints=data / "kept", grounders=["transformer", "heuristic"])
    table = make(heat_map=data / "map.png")
    complete = {name: row["complete"].value for name, row in table.items() if name != "shipped"}
    assert complete == {"transformer": 75, "heuristic": 50, "transformer minus heuristic": 25}
    assert table["transformer"]["complete_with_swipes"].value == 50
    shipped = table["shipped"]
    assert (shipped["dev_complete"].value, shipped["dev_complete"].count, "complete" in shipped) == (50, 2, False)
    with Image.open(data / "map.png") as picture:
        assert len(picture.getcolors(10**6)) > 50
    monkeypatch.delattr(paper, "fit_grounder")
    assert make() == table


def test_an_unknown_grounder_is_refused(data):
    with pytest.raises(ValueError, match="Choose from"):
        table_2(data, 0, checkpoints=data, grounders=["lstm"])


def test_no_screen_that_may_be_of_a_scored_app_is_learnt_from_or_stopped_on(data):
    corpus = Corpus.in_folder(data)
    assert paper_fitting.screens_apart_from(corpus, TASKS) == ([corpus.screen("other")], [corpus.screen("one")])
    with pytest.raises(ValueError, match="at least two apps"):
        paper_fitting.screens_apart_from(corpus, [*TASKS, TASKS[0] | {"package": "one"}])


@pytest.mark.parametrize(
    ("encoding", "sees_others"), [("filter_1_gcn", False), ("distance_gcn", True), ("transformer", True)]
)
def test_an_encoder_ignores_padding_and_only_filter_1_ignores_other_objects(encoding, sees_others):
    torch.manual_seed(0)
    network = PaperGrounder(encoding)
    for weights in network.layers.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    short = page(*rows("Battery", "Storage"))

    def score(*screens):
        shown = tensors_of(screens, [[*map(names_of, objects_of(screen))] for screen in screens])
        return network(embed(["Battery"] * len(screens))[:, None], shown)[0, 0, 0].item()

    assert score(short, SCREEN) == pytest.approx(score(short), abs=1e-4)
    assert (abs(score(page(*rows("Battery", "Sound"))) - score(short)) > 1e-4) == sees_others


def test_commands_follow_the_papers_rules_and_any_new_names():
    writer = CommandWriter([SCREEN, page(*rows("Sound"))], Random(0))
    made = writer.write(SCREEN, 3000, 0)
    said = {
        (" ".join(phrase.split()), made.names[at].label) for phrase, at in zip(made.phrases, made.targets, strict=True)
    }
    rules = {
        ("Storage option", "Storage"),
        ("icon at the top right corner", "Overflow"),
        ("box below Display", "Search"),
    }
    assert rules <= said
    assert {label for phrase, label in said if not phrase} == {"Search"}
    renamed = [writer.write(SCREEN, 50, 1) for _ in range(10)]
    named = {
        one.names[at].label
        for one in renamed
        for phrase, at in zip(one.phrases, one.targets, strict=True)
        if phrase.strip() == "Sound"
    }
    assert named == {"Sound"}


def test_the_papers_measures():
    assert match_of([True, False, True, True], 4, 4) == (False, 0.25)
    assert match_of([True, True], 2, 4) == (False, 0.5)
    assert match_of([True] * 4, 5, 4) == (False, 1)
    assert bleu(["wifi"], ["wifi"]) == 1 > bleu(["wifi"], ["wifi", "calling"]) > bleu(["wifi"], ["sound"]) == 0
    first_row, its_title, second_row = SCREEN.nodes[3:6]
    assert tree_distances([first_row, its_title, second_row]).tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]

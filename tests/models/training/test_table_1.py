import json
from gzip import compress

import numpy as np
import pytest
import torch

from models.extractor import EXTRACTOR_FILE, EXTRACTOR_TABLE
from models.runtime.sessions import SHIPPED_WEIGHTS
from models.runtime.tokens import TOKENIZER_FILE, WIDTH
from models.step import words
from models.training.extraction import frozen, load_tuples, table_1, tuple_extract, tuple_fitting, tuples
from models.training.extraction.batches import items_of
from models.training.extraction.examples import Example
from models.training.extraction.paper import compared
from models.training.extraction.spans import LONGEST_SPAN, REPRESENTATIONS


def row(*labels):
    text, steps = "", []
    for label in labels:
        at = len(text)
        steps.append({"kind": "tap", "verb": [at, at + 3], "target": [at + 4, at + 4 + len(label)]})
        text += f"Tap {label}. "
    return {"text": text.strip(), "steps": steps}


ROWS = [row("Display"), row("Sound", "Do not disturb")]


def save(data, rows):
    (data / "howto").mkdir(exist_ok=True)
    (data / "howto/androidhowto.jsonl.gz").write_bytes(compress("\n".join(map(json.dumps, rows)).encode()))


def refuse(*_, **__):
    raise RuntimeError("worked out again")


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def test_each_representation_learns_to_point_and_a_finished_run_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(tuples, "LAYERS", 1)
    monkeypatch.setattr(tuples, "MOST_STEPS", 4)
    for name, value in {"BATCH": 2, "ROUND": 40, "PATIENCE": 1, "CUTS": 0, "DECAY": 0.5, "RATE": 1e-2}.items():
        monkeypatch.setattr(tuple_fitting, name, value)
    monkeypatch.setattr(frozen, "BATCH", 2)
    save(tmp_path, ROWS)
    table = table_1(tmp_path, 4, checkpoints=tmp_path, seeds=1)
    assert [table[name]["complete"].value for name in (*REPRESENTATIONS, "one_pass")] == [100] * 4
    steps = tuple_extract(load_tuples(tmp_path, "lee"))(ROWS[1]["text"], "seq2act")
    assert [words(step.target) for step in steps] == ["Sound", "Do not disturb"]

    monkeypatch.setattr(tuple_fitting, "converge", refuse)
    assert table_1(tmp_path, 4, checkpoints=tmp_path, seeds=1) == table
    save(tmp_path, [ROWS[0], ROWS[1] | {"steps": ROWS[1]["steps"][:1]}])
    with pytest.raises(RuntimeError, match="worked out again"):
        table_1(tmp_path, 4, checkpoints=tmp_path, seeds=1)


def test_the_encoders_outputs_are_kept_until_the_texts_or_the_weights_change(tmp_path, monkeypatch):
    for name in (EXTRACTOR_FILE, EXTRACTOR_TABLE, TOKENIZER_FILE):
        (tmp_path / name).symlink_to(SHIPPED_WEIGHTS / name)

    def states(text):
        encoder = frozen.FrozenEncoder(tmp_path)
        (window,) = encoder.encode(items_of(Example(text, {}), encoder.tokens), tmp_path / "encoded.pt")
        return window.states

    first = states("Tap Sound.")
    monkeypatch.setattr(frozen, "restore", refuse)
    assert torch.equal(states("Tap Sound."), first)
    for other in ("Tap Display.", "Tap SOUND."):
        with pytest.raises(RuntimeError, match="worked out again"):
            states(other)
    (tmp_path / EXTRACTOR_FILE).unlink()
    (tmp_path / EXTRACTOR_FILE).write_bytes(b"other weights")
    with pytest.raises(RuntimeError, match="worked out again"):
        states("Tap Sound.")


@pytest.mark.parametrize("name", REPRESENTATIONS)
def test_a_span_has_the_papers_vector_and_scores_by_its_dot_product(name):
    torch.manual_seed(0)
    represent, states, vectors = REPRESENTATIONS[name](8), torch.randn(1, 9, 8), torch.randn(1, 9, WIDTH)
    spans, places = represent(states, vectors, (torch.arange(9) < 7).float()[None]), torch.tensor([[[2, 5]]])
    parts = [states[0, 2:6].sum(0)] if name == "sum_pooling" else [states[0, 2], states[0, 5]]
    if name == "lee":
        parts += [(represent.weigh(states).sigmoid() * represent.embed(vectors))[0, 2:6].sum(0), represent.lengths[3]]
    vector, query = torch.cat(parts), torch.randn(represent.size)
    assert torch.allclose(spans.vectors(places).flatten(), vector, atol=1e-4)
    (scores,) = spans.scores(query[None, None], torch.tensor([[True]]))
    assert torch.isclose(scores[spans.index(places)], query @ vector, atol=1e-4)
    allowed = spans.places(torch.arange(9 * LONGEST_SPAN)[scores > -1e3]).tolist()
    assert sorted(allowed) == [[first, last] for first in range(7) for last in range(first, 7)]


def test_a_difference_is_paired_by_text():
    """The two intervals overlap, yet one reader is right wherever the other is."""
    better, worse = (
        (np.arange(100)[None, :, None] < np.array(right)[:, None, None]).repeat(2, 2).astype(float)
        for right in ([56, 60], [50])
    )
    table = compared({"better": better, "worse": worse})
    assert (table["better"]["complete"].value, table["better"]["complete by seed"]) == (58, "56.0 to 60.0")
    assert table["better"]["complete"].low < table["worse"]["complete"].high
    assert table["better - worse"]["complete"].value == 8
    assert table["better - worse"]["complete"].low > 0

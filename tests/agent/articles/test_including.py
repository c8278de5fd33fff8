"""A how-to that runs other files."""

import os
import time

import pytest

from agent.articles.including import Includer, with_included
from agent.articles.reading import read_article
from agent.errors import BadFileError
from agent.runs.planning import request_for
from agent.runs.request import Request
from models.step import words


@pytest.fixture
def expand(shipped_models, tmp_path):
    """Writes the files into a suite's folder, and expands its main.txt."""
    extractor, root = shipped_models[0], tmp_path / "suite"

    def expanded(main, files):
        for name, text in {"main.txt": main, **files}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        (procedure,) = read_article(main, root / "main.txt", extractor).procedures
        return with_included(procedure, root, extractor)

    root.mkdir()
    return expanded


def test_steps_of_any_format_take_the_place_and_line_of_the_run_step(expand):
    files = {
        "lib/start.md": "# Start\n\n1. Open **Settings**.\n2. Run display.txt.\n",
        "lib/display.txt": "Tap Display. Do not tap Reset.",
    }
    procedure = expand("1. Press Home.\n2. Run lib/start.md, then tap Dark theme.\n3. Run lib/display.txt.", files)
    request = request_for(procedure.text, procedure.plan, Request(()))
    quotes = [request.quote(index).casefold() for index in range(len(procedure.steps))]
    assert quotes == ["press home", "open settings", "tap display", "tap dark theme", "tap display"]
    assert procedure.lines == [1, 2, 2, 2, 3]
    assert [(one.span.text, one.line) for one in procedure.passed_over] == [
        ("Do not tap Reset.", line) for line in (2, 3)
    ]
    spans = [span for step in procedure.steps for span in step.spans] + [one.span for one in procedure.passed_over]
    assert all(procedure.text[span.start : span.end] == span.text for span in spans)
    assert len(set(spans)) == len(spans)


def test_steps_inherit_the_condition_and_the_repeats(expand):
    files = {"add.txt": "Tap Menu. Repeat 2 times: tap Add.", "ok.txt": "Tap Next. Optionally, tap OK."}
    procedure = expand("1. Repeat 3 times: run add.txt.\n2. If you see Welcome, run ok.txt.", files)
    assert [(list(map(words, step.repeats)), step.when, words(step.condition)) for step in procedure.steps] == [
        (["3 times"], "always", ""),
        (["3 times", "2 times"], "always", ""),
        ([], "if_true", "If you see Welcome"),
        ([], "if_wanted", "If you see Welcome"),
    ]
    assert all(procedure.text[one.start : one.end] == one.text for step in procedure.steps for one in step.repeats)


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("Run ../outside.txt.", "lies outside"),
        ("Run link.txt.", "lies outside"),
        ("Run OUTSIDE.", "absolute path"),
        ("Run missing.txt.", "There is no missing.txt"),
        ("Run pipe.txt.", "not a regular file"),
        ("Run loop.txt.", "loop.txt"),
        ("Run values.txt.", "no how-to"),
        ("Run ${NAME}.txt.", "takes no value"),
        ("Run back.txt.", r"back.txt, line 1: .*main.txt is being run already"),
        ("Run two.md.", "has 2 procedures"),
        ("Run idle.txt.", "has no steps"),
        ("If you see Welcome, run branch.txt.", "Keep them on one side"),
    ],
)
def test_a_refusal_names_the_file_and_line(expand, tmp_path, sentence, cause):
    (outside := tmp_path / "outside.txt").write_text("Tap Secret.")
    (tmp_path / "suite/link.txt").symlink_to(outside)
    (tmp_path / "suite/loop.txt").symlink_to("loop.txt")
    (tmp_path / "suite/values.txt").symlink_to(".env")
    os.mkfifo(tmp_path / "suite/pipe.txt")
    files = {
        ".env": "KEY=Tap here.",
        "back.txt": "Run main.txt.",
        "two.md": "# A\n\n1. Tap A.\n\n# B\n\n1. Tap B.\n",
        "idle.txt": "The weather is lovely today.",
        "branch.txt": "If Wi-Fi is off, tap Wi-Fi.",
    }
    with pytest.raises(BadFileError, match=rf"main.txt, line 2: .*{cause}"):
        expand(f"1. Open Settings.\n2. {sentence.replace('OUTSIDE', str(outside))}", files)


@pytest.mark.parametrize(("times", "cause"), [(1, "at most 20 deep"), (5, "more than 5,000 steps")])
def test_growth_is_refused_quickly(expand, times, cause):
    depth = 30 if times == 1 else 15
    files = {f"f{n}.txt": f"Run f{n + 1}.txt.\n" * times for n in range(depth)} | {f"f{depth}.txt": "Tap Add."}
    started = time.process_time()
    with pytest.raises(BadFileError, match=cause):
        expand("Run f0.txt.", files)
    assert time.process_time() - started < 5


def test_a_file_is_read_once_for_all_the_procedures_that_run_it(shipped_models, tmp_path):
    extractor = shipped_models[0]
    (shared := tmp_path / "start.txt").write_text("Open Settings.")
    (procedure,) = read_article("Run start.txt.", tmp_path / "main.txt", extractor).procedures
    includer = Includer(tmp_path, extractor, Request(()))
    first = includer.expand(procedure)
    shared.write_text("Open Clock.")
    assert includer.expand(procedure) == first

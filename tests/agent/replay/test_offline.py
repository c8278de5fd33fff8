import pytest

from agent.replay.offline import score
from models.records.pixelhelp import pixelhelp_task
from tests.models.records import writing as w

PAGE = w.page("battery", "display", "sound", "storage", "security")
GOLD = [(2, PAGE, target) for target in (1, 4, 7, 10)]


@pytest.mark.parametrize(
    ("rows", "complete", "partial", "step"),
    [
        ("Battery Display Sound Storage", True, 1, None),
        ("Battery Security Sound Storage", False, 0.25, 1),
        ("Battery Display", False, 0.5, 2),
        ("Battery Display Sound Storage Security", False, 1, 4),
        ("", False, 0, 0),
    ],
)
def test_the_measures_are_the_papers(shipped_models, rows, complete, partial, step):
    text = " ".join(f"Tap {row}." for row in rows.split())
    task = score(pixelhelp_task(w.pixelhelp(text, *GOLD)), *shipped_models)
    assert task.exact == task.row
    assert (task.row.complete, task.row.partial, task.row.failure and task.row.failure.step) == (
        complete,
        partial,
        step,
    )


def test_the_switch_beside_the_recorded_label_is_the_same_row_but_another_object(shipped_models):
    task = score(pixelhelp_task(w.pixelhelp(w.WIFI_TEXT, *w.WIFI_STEPS)), *shipped_models)
    assert (task.row.complete, task.exact.complete, task.exact.partial) == (True, False, 0.75)


@pytest.mark.parametrize(
    ("text", "verb", "right"), [("Go back.", 10, True), ("Go back.", 9, False), ("Tap Battery.", 7, False)]
)
def test_the_operation_counts(shipped_models, text, verb, right):
    assert score(pixelhelp_task(w.pixelhelp(text, (verb, PAGE, 1))), *shipped_models).row.complete is right

"""A short soak and a few crashes; `make soak` runs the long ones."""

from benchmarks import crashes, soak


def test_fifty_runs_with_faults(shipped_models):
    tally = soak.soak(*shipped_models, runs=50)
    assert soak.is_sound(tally), tally
    assert tally["wordings"] >= 500


def test_a_killed_service_loses_and_replays_nothing():
    tally = crashes.crash(kills=2)
    assert crashes.is_sound(tally), tally

"""The lock of a phone leaves no file behind, and never has two holders."""

import time
from concurrent.futures import ThreadPoolExecutor

from agent.safety.phone_lock import PhoneLock


def test_removing_the_file_never_lets_two_hold_the_lock(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    # With no pause between tries, a file is often removed between another's opening and locking it.
    monkeypatch.setattr("agent.safety.phone_lock._WAIT", 0)
    holders, most = [], set()

    def hold(number):
        lock = PhoneLock("one phone")
        while not lock.take():
            pass
        holders.append(number)
        time.sleep(0.0005)
        most.add(len(holders))
        holders.remove(number)
        lock.release()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(hold, range(150)))
    assert (most, list(tmp_path.iterdir())) == ({1}, [])


def test_a_service_that_has_stopped_leaves_no_lock_file(tapwise, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    t = tapwise()
    t.do([{"kind": "manual"}])
    assert len(list(tmp_path.glob("*.lock"))) == 1
    t.service.close()
    assert not list(tmp_path.glob("*.lock"))

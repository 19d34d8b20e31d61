import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from occ_core.errors import OccError
from occ_core.searching import run
from occ_core.searching.plan import make_plan
from occ_core.store.analyses import Store
from occ_core.store.execution import sweep, work_off
from occ_core.store.folder import Folder
from occ_core.store.memory import threads_within
from occ_core.store.supervisor import Supervisor
from tests.browser.servers import wait_for
from tests.store.scenes import QUICK, SOURCE, assert_same_result, searched, uninterrupted


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def after_tasks(monkeypatch, count, action):
    """Call `action` once, when the worker has stored `count` tasks."""
    write_task, written = Folder.write_task, []

    def counting(folder, key, outcome):
        write_task(folder, key, outcome)
        written.append(key)
        if len(written) == count:
            action()

    monkeypatch.setattr(Folder, "write_task", counting)
    monkeypatch.setattr("occ_core.store.memory.cores", lambda: 1)  # so tasks end in order
    return written


def test_a_queued_search_gives_the_librarys_result(store):
    analysis_id = store.create(SOURCE)
    assert store.status(analysis_id) is None
    store.submit(analysis_id, QUICK)
    assert store.status(analysis_id).active and store.result(analysis_id) is None
    work_off(store.queue)
    assert (store.status(analysis_id).state, store.status(analysis_id).share_done) == ("done", 1)
    assert_same_result(store.result(analysis_id), uninterrupted())
    assert not list(store.home.glob("analyses/*/tasks/*"))


def test_each_search_knows_its_place(store):
    ids = [store.create(SOURCE) for _ in range(3)]
    for analysis_id in ids:
        store.submit(analysis_id, QUICK)
    with store.queue.next_search() as first, Store(store.home).queue.next_search() as second:
        assert (first.analysis, second) == (ids[0], None)
        assert [store.status(each).ahead for each in ids] == [0, 1, 2]
        store.cancel(ids[1])
        assert "number 1 in line" in store.status(ids[2]).message
        with pytest.raises(OccError, match="under way"):
            store.submit(ids[0], QUICK)


def test_the_status_says_when_compilation_is_the_wait(store):
    analysis_id = store.create(SOURCE)
    store.submit(analysis_id, QUICK)
    with store.queue.warming_up():
        assert "compiles" in store.status(analysis_id).message
    assert "compiles" not in store.status(analysis_id).message


def test_a_later_search_leaves_earlier_ones_as_they_were(store):
    analysis_id = searched(store)
    assert store.extend(analysis_id, {"knndd": {"k": [3, 5]}}) == 2
    work_off(store.queue)
    assert store.submit(analysis_id, replace(QUICK, seed=1)) == 3
    work_off(store.queue)
    first, extended, other = (store.result(analysis_id, number) for number in (1, 2, 3))
    assert_same_result(first, uninterrupted())
    assert len(extended.scores) == len(first.scores) + 1
    np.testing.assert_array_equal(extended.scores[:-1], first.scores)
    assert not np.array_equal(other.scores, first.scores)


def test_a_cancelled_search_can_be_explored_and_then_finished(store, monkeypatch):
    analysis_id = store.create(SOURCE)
    store.submit(analysis_id, QUICK)
    written = after_tasks(monkeypatch, 4, lambda: store.cancel(analysis_id))
    work_off(store.queue)
    partial = store.result(analysis_id)
    assert store.status(analysis_id).state == "cancelled"
    assert 0 < len(partial.models) < len(uninterrupted().models)
    assert len(partial.front())

    assert store.retry(analysis_id) == 2
    work_off(store.queue)
    assert_same_result(store.result(analysis_id), uninterrupted())
    assert len(written) == len(set(written)) == 6
    assert store.result(analysis_id, 1).models.equals(partial.models)


def test_a_search_cancelled_early_has_no_result(store, monkeypatch):
    analysis_id = store.create(SOURCE)
    store.submit(analysis_id, QUICK)
    after_tasks(monkeypatch, 1, lambda: store.cancel(analysis_id))
    work_off(store.queue)
    assert (store.status(analysis_id).state, store.result(analysis_id)) == ("cancelled", None)


def test_deleting_an_analysis_ends_its_search(store, monkeypatch):
    analysis_id = store.create(SOURCE)
    store.submit(analysis_id, QUICK)
    after_tasks(monkeypatch, 2, lambda: store.delete(analysis_id))
    work_off(store.queue)
    assert not list(store.home.glob("analyses/*"))


def test_a_search_without_its_worker_has_failed_and_can_be_retried(store):
    analysis_id = store.create(SOURCE)
    store.submit(analysis_id, QUICK)
    with store.queue.next_search():
        assert store.status(analysis_id).state == "running"
    assert "ended unexpectedly" in store.status(analysis_id).error
    assert store.retry(analysis_id) == 1
    work_off(store.queue)
    assert_same_result(store.result(analysis_id), uninterrupted())


def test_a_worker_that_cannot_start_fails_what_is_waiting(store, monkeypatch):
    monkeypatch.setattr("sys.executable", shutil.which("false"))
    analysis_id = store.create(SOURCE)
    store.submit(analysis_id, QUICK)
    with Supervisor(store.home):
        wait_for(lambda: not store.status(analysis_id).active)
    assert store.status(analysis_id).state == "failed"


def test_only_old_leftovers_are_swept(store):
    folder = store.folder(searched(store)).path
    (store.home / "scratch" / "draft").mkdir()
    (folder / ".old.partial").touch()
    for path in store.home.rglob("*"):
        os.utime(path, (0, 0))
    (folder / ".new.partial").touch()
    sweep(store.home)
    left = {path.name for path in [*folder.iterdir(), *store.home.glob("scratch/*")]}
    assert left == {"source.zip", "dataset.zip", "result-1.zip", ".new.partial"}


def test_a_fault_of_ours_is_logged_and_not_shown(store, monkeypatch, caplog):
    monkeypatch.setattr(run, "run_task", lambda *_: 1 / 0)
    analysis_id = store.create(SOURCE)
    store.submit(analysis_id, QUICK)
    work_off(store.queue)
    assert "log has the details" in store.status(analysis_id).message
    assert "ZeroDivisionError" in caplog.text


def test_scarce_memory_means_fewer_threads_and_then_a_refusal(monkeypatch):
    monkeypatch.setattr("occ_core.store.memory.cores", lambda: 16)
    plan = make_plan(SOURCE.dataset(), QUICK)
    assert threads_within(plan, plan.memory) == 16
    assert 1 <= threads_within(plan, plan.memory // 2) <= 8
    with pytest.raises(OccError, match="GB of memory"):
        threads_within(plan, 1000)

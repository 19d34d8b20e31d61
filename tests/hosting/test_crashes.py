"""Real servers and workers that are killed, stopped, or out of disk."""

import random
import signal
import subprocess
import sys
import time

import psutil
import pytest

from occ_core.store.analyses import Store
from tests.browser.servers import ROOT, Server, wait_for
from tests.store.scenes import LONG, SOURCE, assert_same_result, searched, uninterrupted


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def worker_of(server):
    return wait_for(lambda: [child for child in server.children() if not has_ended(child)])[0]


def tasks_of(store):
    return set(store.home.glob("analyses/*/tasks/*.zip"))


def queue_search(store):
    analysis_id = store.create(SOURCE)
    store.submit(analysis_id, LONG)
    return analysis_id


def test_twenty_kills_lose_nothing(tmp_path):
    rng = random.Random(0)
    server = Server(tmp_path)
    store = Store(server.home)
    finished, ids, failures = searched(store), [], 0

    def states():
        return [Store(server.home).status(each).state for each in ids]

    def unfinished():
        return [each for each, state in zip(ids, states(), strict=True) if state != "done"]

    ids += [queue_search(store) for _ in range(3)]
    with server:
        for kill in range(20):
            worker, before = worker_of(server), tasks_of(store)
            # Wait until this worker is at work, then pick any moment: amid tasks, while a result
            # is being written, or between searches.
            wait_for(lambda: tasks_of(store) - before or not unfinished(), pause=0.01)  # noqa: B023
            time.sleep(rng.uniform(0, 0.25))
            (worker if kill % 3 else server.process).kill()
            wait_for(lambda: has_ended(worker))  # noqa: B023  (also when it was the server)

            wait_for(lambda: "running" not in states())  # never a bar that hangs
            assert store.queue.database.read("PRAGMA integrity_check")[0][0] == "ok"
            ids += [queue_search(store) for _ in range(3 - len(unfinished()))]
            if kill % 3:
                for each in ids:
                    if store.status(each).state == "failed":
                        failures += 1
                        store.retry(each)
                worker_of(server)
            else:
                server.process.wait()
                server.start()
                assert "failed" not in states()
        wait_for(lambda: not unfinished())

    assert failures
    store.folder(finished).forget()
    assert_same_result(store.result(finished), uninterrupted())
    for each in ids:
        assert_same_result(store.result(each), uninterrupted(LONG))


def test_a_shutdown_leaves_no_process_and_the_next_start_resumes(tmp_path):
    server = Server(tmp_path)
    store = Store(server.home)
    ids = [queue_search(store) for _ in range(2)]
    for stop, moment in [
        (signal.SIGINT, lambda: tasks_of(store)),
        (signal.SIGTERM, lambda: not store.status(ids[-1]).active),
    ]:
        with server:
            wait_for(moment, pause=0.01)
            children = server.children()
            server.process.send_signal(stop)
            server.process.wait()
            assert children and not any(child.is_running() for child in children)
    for each in ids:
        assert_same_result(store.result(each), uninterrupted(LONG))
    assert "Traceback" not in server.log()


def test_a_full_disk_loses_nothing(tmp_path):
    # A small file system, mounted where only this test's processes see it.
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"']
    if sys.platform != "linux" or subprocess.run([*mounted, tmp_path, "true"]).returncode:
        pytest.skip("This system does not let a test mount a file system.")
    (disk := tmp_path / "disk").mkdir()
    scenario = [sys.executable, "-m", "tests.hosting.full_disk", disk]
    subprocess.run([*mounted, disk, *scenario], cwd=ROOT, check=True)

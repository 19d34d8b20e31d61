"""A real Dask scheduler and two worker processes, all on loopback."""

import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from distributed import Client, get_task_stream

import occ_core as occ
from occ_core.errors import OccError
from occ_core.geo.building import build_source
from occ_core.geo.example import example_scene
from occ_core.numerics import cluster
from occ_core.searching.plan import make_plan
from occ_core.searching.result import SearchResult
from occ_core.searching.run import assemble, run_plan, run_search
from occ_core.store.analyses import Store
from tests.browser.servers import Server, free_port, wait_for
from tests.store.scenes import LONG, QUICK, SOURCE, assert_same_result, uninterrupted

LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    folder, port, started = tmp_path_factory.mktemp("dask"), free_port(), []
    address = f"tcp://127.0.0.1:{port}"

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        started.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))

    def workers(count):
        """The live workers, after topping them up to `count`."""

        def alive():
            return [process for process in started[1:] if process.poll() is None]

        for _ in range(count - len(alive())):
            start("worker", address, "--no-nanny", "--nthreads=1", f"--local-directory={folder}")
        wait_for(lambda: len(client.nthreads()) == count)
        return alive()

    start("scheduler", f"--port={port}")
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            yield SimpleNamespace(
                address=address, workers=workers, client=client, scheduler=started[0]
            )
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_scheduler_without_workers_is_named(dask, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0)
    with pytest.raises(OccError, match="no workers"):
        run_search(make_plan(SOURCE.dataset(), QUICK), scheduler=dask.address)


def test_two_workers_give_the_local_result_from_one_copy_of_the_data_each(dask):
    def copies_sent(dask_worker):
        keys = [key for entry in dask_worker.transfer_outgoing_log for key in entry["keys"]]
        return sum(key.startswith("SearchData") for key in keys)

    dask.workers(2)
    result = SearchResult(run_search(make_plan(SOURCE.dataset(), LONG), scheduler=dask.address))
    assert_same_result(result, uninterrupted(LONG))
    # One worker has the data from us, and the other from that one.
    assert sorted(dask.client.run(copies_sent).values()) == [0, 1]
    counts = dask.client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert min(counts.values()) > 0


def test_the_dashboard_sends_its_searches_to_the_cluster(dask, tmp_path):
    def executed():
        return sum(dask.client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    dask.workers(2)
    server, before = Server(tmp_path, {"OCC_SCHEDULER": dask.address}), executed()
    store = Store(server.home)
    analysis_id = store.create(SOURCE)
    store.submit(analysis_id, QUICK)
    with server:
        wait_for(lambda: not store.status(analysis_id).active)
    assert_same_result(store.result(analysis_id), uninterrupted())
    assert executed() >= before + 6


@pytest.mark.parametrize("killed", [1, 2])
def test_workers_killed_midway_change_nothing(dask, killed):
    workers, plan, done = dask.workers(2), make_plan(SOURCE.dataset(), LONG), {}
    for task, result in run_plan(plan, scheduler=dask.address):
        done[task.key] = result
        if len(done) == 1:
            for worker in workers[:killed]:
                worker.kill()
                worker.wait()
            dask.workers(1)
    assert_same_result(SearchResult(assemble(plan, done)), uninterrupted(LONG))


def test_a_map_on_the_cluster_equals_the_local_one(dask, tmp_path):
    dask.workers(2)
    source = build_source(example_scene())
    model = occ.search(source.dataset(), methods=["gauss_dd"]).fit()
    here = occ.write_map(model, source, tmp_path / "here.tif")
    with get_task_stream(dask.client) as stream:
        there = occ.write_map(model, source, tmp_path / "there.tif", scheduler=dask.address)
    assert any("score_pixels" in task["key"] for task in stream.data)
    assert there == here
    assert (tmp_path / "there.tif").read_bytes() == (tmp_path / "here.tif").read_bytes()


def test_a_scheduler_that_dies_ends_the_search(dask, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    dask.workers(2)
    outcomes = run_plan(make_plan(SOURCE.dataset(), LONG), scheduler=dask.address)
    next(outcomes)
    dask.client.close()
    dask.scheduler.kill()
    with pytest.raises(OccError, match="Dask"):
        list(outcomes)


def test_an_address_without_a_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:  # bound, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(OccError, match="cannot be reached"):
            run_search(make_plan(SOURCE.dataset(), QUICK), scheduler=address)

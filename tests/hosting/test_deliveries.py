"""The route of downloads, with a file that is slow to write."""

from threading import Event

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from occ_core.store.analyses import Store
from occ_core.ui import downloads
from tests.store.scenes import SOURCE

SIZE = 50 * 2**20
IS_IT_READY = {"accept": "application/json"}


@pytest.fixture
def client():
    with TestClient(Starlette(routes=[downloads.ROUTE])) as opened:
        yield opened


def address_of(write, held=None):
    order = {"user": None, "kind": downloads._kind(write), "name": "map.tif", "held": held}
    order |= {"analysis": Store().create(SOURCE), "search": None, "view": {}, "options": {}}
    return f"/download/{downloads._signer().dumps(order)}"


def test_a_slow_file_tells_its_progress_is_written_once_and_leaves_nothing_behind(client):
    may_finish, paths = Event(), []

    @downloads.downloadable
    def slow(download):
        paths.append(download.path)
        download.progress(0.5)
        may_finish.wait()
        download.path.write_bytes(bytes(SIZE))

    address = address_of(slow)
    assert client.get(address, headers=IS_IT_READY).json() == {"progress": 0.5}
    may_finish.set()
    while client.get(address, headers=IS_IT_READY).status_code == 202:
        pass
    file = client.get(address)
    assert len(file.content) == int(file.headers["content-length"]) == SIZE
    [path] = paths
    assert path.suffix == ".tif" and not path.parent.exists()


def test_an_upload_that_ended_with_its_session_is_asked_for_again(client):
    address = address_of(downloads.downloadable(lambda download: None), held="gone")
    refused = client.get(address, headers=IS_IT_READY)
    assert refused.status_code == 403 and "add it again" in refused.json()["error"]

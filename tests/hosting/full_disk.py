"""Uses a store on the small file system given, as it fills up at every possible point."""

import os
import shutil
import sys
from itertools import count
from pathlib import Path

from occ_core.errors import OccError
from occ_core.store.analyses import Store
from occ_core.store.execution import work_off
from tests.browser.servers import Server
from tests.store.scenes import QUICK, SOURCE, assert_same_result, searched, uninterrupted

PAGE = 4096


def fill(disk, pages_left):
    with (disk / "filler").open("wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(disk).free - pages_left * PAGE)


def assert_whole(store, analysis_id):
    store.folder(analysis_id).forget()
    assert_same_result(Store(store.home).result(analysis_id), uninterrupted())


def main(disk):
    store = Store(disk / "home")
    finished = searched(store)
    outcomes = set()
    for pages_left in count():
        fill(disk, pages_left)
        status = None
        try:
            analysis_id = store.create(SOURCE)
            store.submit(analysis_id, QUICK)
        except OccError as error:
            assert "full" in str(error), error
            outcomes.add("refused")
        else:
            work_off(store.queue)
            status = store.status(analysis_id)
            assert status.state == "done" or "full" in status.error, status
            outcomes.add(status.state)
        assert_whole(store, finished)

        (disk / "filler").unlink()
        if status:
            if status.state == "failed":
                store.retry(analysis_id)
            work_off(store.queue)
            assert_whole(store, analysis_id)
        for analysis in store.analyses():
            if analysis.id != finished:
                store.delete(analysis.id)
        if "done" in outcomes:
            break
    assert {"refused", "failed", "done"} <= outcomes, outcomes

    # With no byte left a server still starts, and deleting an analysis makes room.
    spare = searched(store)
    fill(disk, 0)
    with Server(disk.parent, {"OCC_HOME": str(store.home)}):
        store.delete(spare)
    assert [analysis.id for analysis in store.analyses()] == [finished]
    assert_whole(store, finished)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

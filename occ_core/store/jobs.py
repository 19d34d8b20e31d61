"""The queue of searches. They run one at a time, in order, each with all the cores.

Whoever runs a search holds a file lock, which the system frees when that process ends. So a
search marked as running while the lock is free has lost its worker: no heartbeat is needed, and
the failure shows even when the disk is too full to record it.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from occ_core.store.database import DISK_FULL, Database
from occ_core.store.records import Search, SearchState, Status
from occ_core.store.sql_rows import search_of

WORKER_DIED = (
    "The search's process ended unexpectedly, perhaps for lack of memory. "
    "A retry carries on from the finished tasks."
)
_STARTED = "state IN ('running', 'cancelling')"
_ONE = "analysis = ? AND number = ?"


class JobQueue:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.database = Database(home)

    def status(self, search: Search) -> Status:
        with self._try_lock("running") as idle:
            # Read under the lock, or a search that has only just ended would look dead.
            rows = self.database.read(
                "SELECT *, (SELECT count(*) FROM searches other WHERE other.state = 'queued' AND "
                f"other.queued < searches.queued) AS earlier, (SELECT count(*) FROM searches WHERE "
                f"{_STARTED}) AS started FROM searches WHERE {_ONE}",
                search.analysis,
                search.number,
            )
        if not rows:
            return Status("failed", error="This analysis has been deleted.")
        row = rows[0]
        if idle and row["state"] in ("running", "cancelling"):
            cause = DISK_FULL if self._disk_is_full() else WORKER_DIED
            return Status("failed", row["share_done"], error=cause)
        with self._try_lock("warming") as warm:
            warming_up = not warm and row["state"] in ("queued", "running")
        if row["state"] == "queued":
            ahead = row["earlier"] + (0 if idle else row["started"])
            error = DISK_FULL if self._disk_is_full() else None
            return Status("queued", ahead=ahead, warming_up=warming_up, error=error)
        return Status(
            row["state"], row["share_done"], row["seconds_left"], 0, warming_up, row["error"]
        )

    def warming_up(self) -> FileLock:
        """Held by a worker until it has loaded all its numeric routines."""
        return self._lock("warming")

    @contextmanager
    def next_search(self) -> Iterator[Search | None]:
        """Take the first search in line, if there is one and no other is running."""
        if not self.database.read("SELECT 1 FROM searches WHERE state = 'queued' LIMIT 1"):
            yield None
            return
        with self._try_lock("running") as idle:
            yield self._start_first() if idle else None

    def is_wanted(self, search: Search) -> bool:
        """False once the search has been cancelled, or its analysis deleted."""
        query = f"SELECT 1 FROM searches WHERE {_ONE} AND state = 'running'"
        return bool(self.database.read(query, search.analysis, search.number))

    def report(self, search: Search, share_done: float, seconds_left: float) -> None:
        statement = f"UPDATE searches SET share_done = ?, seconds_left = ? WHERE {_ONE}"
        self.database.write(statement, share_done, seconds_left, search.analysis, search.number)

    def end(
        self, search: Search, state: SearchState, models: int = 0, error: str | None = None
    ) -> None:
        self.database.write(
            "UPDATE searches SET state = ?, models = ?, error = ?, seconds_left = NULL, "
            f"share_done = max(share_done, ?) WHERE {_ONE}",
            *(state, models, error, state == "done", search.analysis, search.number),
        )

    def resume_interrupted(self) -> None:
        """At a server's start: put back in line what was running when the last one stopped."""
        with self._try_lock("running") as idle:
            if idle:
                self.database.write("UPDATE searches SET state = 'queued' WHERE state = 'running'")
                self.database.write(
                    "UPDATE searches SET state = 'cancelled' WHERE state = 'cancelling'"
                )

    def fail_abandoned(self, *, waiting_too: bool) -> None:
        """After a worker's death: record the failure, so that a restart does not repeat it."""
        with self._try_lock("running") as idle:
            if idle:
                self._fail(f"{_STARTED} OR state = 'queued'" if waiting_too else _STARTED)

    def _start_first(self) -> Search | None:
        self._fail(_STARTED)
        with self.database.transaction() as connection:
            connection.execute(
                "UPDATE searches SET state = 'running' WHERE rowid = (SELECT rowid FROM "
                "searches WHERE state = 'queued' ORDER BY queued LIMIT 1)"
            )
            row = connection.execute("SELECT * FROM searches WHERE state = 'running'").fetchone()
        return search_of(row) if row else None

    def _fail(self, condition: str) -> None:
        statement = f"UPDATE searches SET state = 'failed', error = ? WHERE {condition}"
        self.database.write(statement, WORKER_DIED)

    def _disk_is_full(self) -> bool:
        return shutil.disk_usage(self.home).free < 2**16

    def _lock(self, name: str) -> FileLock:
        return FileLock(self.home / f"{name}.lock", mode=0o600)

    @contextmanager
    def _try_lock(self, name: str) -> Iterator[bool]:
        lock = self._lock(name)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()

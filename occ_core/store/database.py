"""The store's folder and its SQLite index."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from occ_core.errors import OccError
from occ_core.store.schema import VERSION, migrate, version_of

DISK_FULL = "The disk that holds the analyses is full. Free some space, then try again."


def default_home() -> Path:
    return Path(os.environ.get("OCC_HOME") or "~/.occ-workbench").expanduser().absolute()


@contextmanager
def explaining_full_disk() -> Iterator[None]:
    try:
        yield
    except (OSError, OccError) as error:
        if getattr(error.__cause__ or error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise OccError(DISK_FULL) from error
        raise


class Database:
    """Connections last for one use, so any thread or process may hold a `Database`.

    SQLite's default rollback journal is kept on purpose: unlike a write-ahead log, it can be
    read on a full disk and on a network share.
    """

    def __init__(self, home: Path) -> None:
        self.path = home / "store.sqlite"
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
        except OSError as error:
            raise OccError(
                f"Analyses cannot be kept in {home}: {error.strerror}. "
                "Set OCC_HOME to a folder that you can write to."
            ) from error
        with self._connect() as connection:
            version = version_of(connection)
        if version < VERSION:
            with self.transaction() as connection:
                migrate(connection)
        if version > VERSION:
            raise OccError(f"The store in {home} needs a newer release of OCC Workbench.")

    def read(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._connect() as connection:
            return connection.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self.transaction() as connection:
            return connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connect() as connection:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as opened:
                opened.row_factory = sqlite3.Row
                yield opened
        except sqlite3.DatabaseError as error:
            match error.sqlite_errorname.split("_")[1]:
                case "FULL" | "IOERR" | "CANTOPEN" | "READONLY":
                    raise OccError(
                        "The store cannot be written: its disk is full, read-only or failing. "
                        "Put that right, then try again."
                    ) from error
                case "CORRUPT" | "NOTADB":
                    raise OccError(f"{self.path} is damaged. Restore it from a backup.") from error
            raise

"""The files of one analysis. Each is written once, whole or not at all, and never changed."""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from threading import Condition
from typing import Any

from cachetools import LRUCache, cached

from occ_core.archive import read_archive, write_archive
from occ_core.arrays import State
from occ_core.data.dataset import Dataset
from occ_core.data.source import Source
from occ_core.errors import OccError
from occ_core.geo.source import source_from
from occ_core.migrations import as_first_read, is_source_1
from occ_core.searching.record import SearchRecord
from occ_core.searching.result import SearchResult
from occ_core.searching.tasks import TaskResult
from occ_core.store.database import explaining_full_disk
from occ_core.store.results import result_from, result_state

CACHE_BYTES = int(os.environ.get("OCC_CACHE_MB", "1500")) * 2**20


def _weight(entry: tuple[Any, int]) -> int:
    # The floor allows for what is derived from a small file. The ceiling lets the three files of
    # one analysis stay in memory together, however large they are.
    return min(max(entry[1], 8 * 2**20), CACHE_BYTES // 3)


_cache: LRUCache[Path, tuple[Any, int]] = LRUCache(CACHE_BYTES, _weight)
_reading = Condition()  # sessions that open the same file at once wait for one read


@cached(_cache, key=lambda path, *_: path, condition=_reading)
def _load(path: Path, kind: str, build: Callable[[State], Any]) -> tuple[Any, int]:
    if not path.exists():
        raise OccError(f"This analysis has lost its file {path.name}. Restore it from a backup.")
    return build(read_archive(path, kind)), path.stat().st_size


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def source(self) -> Source:
        def build(state: State) -> Source:
            is_old = is_source_1(state)
            return source_from(as_first_read(state, self.dataset().state()) if is_old else state)

        return _load(self.path / "source.zip", "source", build)[0]

    def dataset(self) -> Dataset:
        return _load(self.path / "dataset.zip", "dataset", Dataset.from_state)[0]

    def result(self, number: int) -> SearchResult:
        def build(state: State) -> SearchResult:
            return result_from(self.dataset(), state)

        return _load(self._result_path(number), "result", build)[0]

    def write_data(self, source: Source, dataset: Dataset) -> None:
        self._write(self.path / "source.zip", "source", source.state())
        self._write(self.path / "dataset.zip", "dataset", dataset.state())

    def write_result(self, number: int, record: SearchRecord) -> None:
        self._write(self._result_path(number), "result", result_state(record))

    def copy_from(self, other: "Folder", numbers: Iterable[int]) -> None:
        names = ["source.zip", "dataset.zip", *(self._result_path(n).name for n in numbers)]
        with explaining_full_disk():
            for name in names:
                shutil.copy(other.path / name, self.path / name)

    def write_task(self, key: str, outcome: TaskResult) -> None:
        with explaining_full_disk():
            self._task_path(key).parent.mkdir(exist_ok=True)
        self._write(self._task_path(key), "task", outcome.state())

    def finished_tasks(self, keys: Iterable[str]) -> dict[str, TaskResult]:
        finished = {}
        for key in keys:
            if self._task_path(key).exists():
                # A task that cannot be read is simply run again.
                with suppress(OccError):
                    finished[key] = TaskResult.from_state(
                        read_archive(self._task_path(key), "task")
                    )
        return finished

    def drop_tasks(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._task_path(key).unlink(missing_ok=True)

    def forget(self) -> None:
        """Drop what this process holds of the analysis in memory."""
        with _reading:
            for path in [path for path in _cache if path.parent == self.path]:
                del _cache[path]

    def _result_path(self, number: int) -> Path:
        return self.path / f"result-{number}.zip"

    def _task_path(self, key: str) -> Path:
        return self.path / "tasks" / f"{key}.zip"

    def _write(self, path: Path, kind: str, state: State) -> None:
        with explaining_full_disk():
            write_archive(path, kind, state)

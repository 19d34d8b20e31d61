"""What the user gave: the files as they were, and how to read them."""

import io
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Self

import pandas as pd

from occ_core.arrays import State
from occ_core.data.building import build_dataset
from occ_core.data.dataset import Dataset
from occ_core.data.joining import join_rows
from occ_core.data.limits import check_bytes
from occ_core.data.options import ReadOptions
from occ_core.data.reading.formats import open_file, sheet_names
from occ_core.data.roles import Roles
from occ_core.data.table import Table, read_rows, read_table
from occ_core.errors import OccError


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        # A stored source comes from anywhere, and text in place of bytes would be read as a path.
        if not isinstance(self.data, bytes):
            raise OccError("A file's contents must be bytes.")

    @classmethod
    def from_path(cls, path: str | Path, options: ReadOptions | None = None) -> Self:
        with open_file(path) as file:
            check_bytes(file.seek(0, io.SEEK_END))
            file.seek(0)
            return cls(Path(path).name, file.read(), options or ReadOptions())

    def table(self) -> Table:
        return read_table(self.data, self.options, name=self.name)

    def rows(self) -> pd.DataFrame:
        return read_rows(self.data, self.options, name=self.name)


@dataclass(frozen=True)
class Source:
    """One table, or a table of positives and one of unlabeled rows."""

    file: File
    unlabeled: File | None = None
    roles: Roles = field(default_factory=Roles)

    @classmethod
    def from_files(
        cls,
        path: str | Path,
        unlabeled: str | Path | None = None,
        roles: Roles | None = None,
        options: ReadOptions | None = None,
    ) -> Self:
        first = File.from_path(path, options)
        second = None if unlabeled is None else File.from_path(unlabeled, options)
        if second and (sheet := first.options.sheet):  # it may be meant for one of the two
            in_first, in_second = (sheet in sheet_names(file.data) for file in (first, second))
            without = replace(first.options, sheet=None)
            first = replace(first, options=without) if in_second and not in_first else first
            second = replace(second, options=without) if in_first and not in_second else second
        return cls(first, second, roles or Roles())

    @property
    def name(self) -> str:
        return self.file.name

    def dataset(self) -> Dataset:
        second = self.unlabeled.table() if self.unlabeled else None
        return build_dataset(self.file.table(), self.roles, second)

    def rows(self) -> pd.DataFrame:
        """All rows and columns with their values as they were, in the order of the dataset."""
        if self.unlabeled is None:
            return self.file.rows()
        return join_rows(self.file.rows(), self.unlabeled.rows())

    def state(self) -> State:
        return asdict(self)

    @classmethod
    def from_state(cls, state: State) -> Self:
        def file(fields: State) -> File:
            return File(fields["name"], fields["data"], ReadOptions.from_dict(fields["options"]))

        second = file(state["unlabeled"]) if state["unlabeled"] else None
        return cls(file(state["file"]), second, Roles.from_dict(state["roles"]))

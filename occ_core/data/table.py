"""Reading a file into typed columns."""

import io
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from occ_core.data.options import ReadOptions


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    options: ReadOptions = field(default_factory=ReadOptions)
    notes: list[str] = field(default_factory=list)
    name: str = "table"
    doubts: dict[str, str] = field(default_factory=dict)


def read_table(
    source: str | Path | bytes, options: ReadOptions | None = None, *, name: str | None = None
) -> Table:
    data = source if isinstance(source, bytes) else Path(source).read_bytes()
    frame = pd.read_csv(io.BytesIO(data), compression="gzip" if data[:2] == b"\x1f\x8b" else None)
    return Table(frame, options or ReadOptions(), [], name or "table")


def read_rows(
    source: str | Path | bytes, options: ReadOptions | None = None, *, name: str | None = None
) -> pd.DataFrame:
    return read_table(source, options, name=name).frame

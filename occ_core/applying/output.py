"""The file that scored rows are streamed to, in the format that its name asks for."""

import gzip
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO

import pandas as pd

from occ_core.applying.export import columns_of, csv_writer
from occ_core.applying.typed_output import Write, check_fits_sheet, parquet_writer, xlsx_writer
from occ_core.atomic import user_output
from occ_core.data.dataset import Dataset
from occ_core.data.names import unique_names
from occ_core.data.options import ReadOptions
from occ_core.errors import OccError

BATCH_CELLS = 1_000_000
TYPED = (".xlsx", ".parquet")
UNWRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".zip")


def ending_of(target: str | Path | IO[bytes]) -> str:
    return Path(target).suffix.lower() if isinstance(target, str | Path) else ""


def check_format(target: str | Path | IO[bytes], rows: int = 0, columns: int = 0) -> None:
    if ending_of(target) in UNWRITTEN:
        raise OccError("Scored rows are written as .csv, .tsv, .csv.gz, .xlsx or .parquet.")
    if ending_of(target) == ".xlsx":
        check_fits_sheet(rows, columns)


@contextmanager
def open_output(
    target: str | Path | IO[bytes], header: Sequence[str], like: ReadOptions, geo: bytes | None
) -> Iterator[Write]:
    """A function that appends rows. A path gets all of them or stays as it was.

    The rows come from a file that was read `like` this; `geo` describes a GeoParquet file's shapes.
    """
    check_format(target)
    ending = ending_of(target)
    with (
        user_output(target) as file,
        gzip.GzipFile("", "wb", 6, file) if ending == ".gz" else nullcontext(file) as sink,
    ):
        if ending == ".parquet":
            writer = parquet_writer(file, header, like, geo)
        elif ending == ".xlsx":
            writer = xlsx_writer(file, header, like)
        else:
            is_tsv = str(target).lower().endswith((".tsv", ".tsv.gz"))
            like = replace(like, delimiter="\t") if is_tsv else like
            writer = csv_writer(sink, header, like)  # type: ignore[arg-type]
        with writer as write:
            yield write


def write_scored(target: str | Path | IO[bytes], rows: pd.DataFrame, added: pd.DataFrame) -> None:
    """Every row and column of `rows`, then the `added` columns, such as `Model.apply` gives.

    Rows that `read_rows` gave are written in the manner of their file.
    """
    header = scored_header([str(name) for name in rows.columns], added.columns.tolist())
    columns, step = [*columns_of(rows), *columns_of(added)], 1 + BATCH_CELLS // len(header)
    like, geo = rows.attrs.get("options", ReadOptions()), rows.attrs.get("geo")
    with open_output(target, header, like, geo) as write:
        for start in range(0, max(len(rows), 1), step):
            write([column[start : start + step] for column in columns])


def with_known_positives(scored: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Where no label column tells the positives from the other rows, a first column does."""
    if dataset.roles.label or not dataset.unlabeled:
        return scored
    known = pd.DataFrame({"known_positive": (dataset.y > 0).astype(int)}, scored.index)
    return known.join(scored)


def scored_header(header: Sequence[str], added: Sequence[str]) -> list[str]:
    """An input column with the name of an added one keeps its values under another name."""
    names = list(header)
    for place, name in enumerate(header):
        if name.strip().casefold() in added:
            names[place] = unique_names([*names, f"input_{name.strip()}"])[-1]
    return [*names, *added]

"""Reading a large CSV file, against `pandas.read_csv` told the dialect."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import print_table, timed
from occ_core.data.table import read_table

TARGET = 3


def run(data: Path, quick: bool) -> None:
    """`data` is not used: the files are generated."""
    megabytes, rng = 10 if quick else 200, np.random.default_rng(0)
    numbers = _numbers(20_000, 36, rng)
    cases: dict[str, tuple[pd.DataFrame, dict[str, Any]]] = {
        "36 columns of numbers": (numbers, {}),
        "the same with semicolons and decimal commas": (numbers, {"sep": ";", "decimal": ","}),
        "the same with 5% NA": (numbers.mask(rng.random(numbers.shape) < 0.05), {}),
        "36 columns of small integers": ((10 * numbers).abs().round().astype(int), {}),
        "numbers, text and identifiers": (_mixed(20_000, rng), {}),
        "5,000 columns of numbers": (_numbers(100, 5000, rng), {}),
    }
    print(f"Reading {megabytes} MB of CSV. The target is at most {TARGET}× the time of pandas.\n")
    rows = ([name, *_compare(*case, megabytes)] for name, case in cases.items())
    print_table(["file", "pandas, s", "ours, s", "ours / pandas"], rows)


def _numbers(rows: int, columns: int, rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(0, 10, (rows, columns)).round(4)).add_prefix("band")


def _mixed(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    frame = _numbers(rows, 10, rng)
    frame["id"] = [f"P{number:07d}" for number in range(rows)]
    for column in range(6):
        frame[f"kind{column}"] = rng.choice(["wetland", "forest, mixed", "crop", "Küste"], rows)
    return frame


def _compare(frame: pd.DataFrame, dialect: dict[str, Any], megabytes: int) -> list[float]:
    header, _, body = frame.to_csv(index=False, na_rep="NA", **dialect).encode().partition(b"\n")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_bytes(header + b"\n" + body * round(megabytes * 1e6 / len(body)))
        theirs, expected = timed(lambda: pd.read_csv(path, **dialect), repeats=2)
        ours, table = timed(lambda: read_table(path), repeats=2)
    pd.testing.assert_frame_equal(table.frame, expected, check_dtype=False)
    return [theirs, ours, ours / theirs]

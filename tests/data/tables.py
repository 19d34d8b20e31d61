"""One small table, and ways of saving it."""

import csv
import io

import numpy as np
import pandas as pd

from occ_core.data.options import ReadOptions
from occ_core.data.roles import Roles
from occ_core.data.source import File, Source


def survey(rows=60, seed=0):
    """A third of the rows are positives, and they come first."""
    rng = np.random.default_rng(seed)
    label = (np.arange(rows) < rows // 3).astype(float)
    frame = pd.DataFrame(
        {
            "site": rng.choice(["Zürich", "north bay", "Süd, Ost"], rows),
            "depth": rng.normal(3 * label, 2).round(2),
            "mass": rng.uniform(200, 90_000, rows).round(1),
            "count": rng.integers(0, 5000, rows).astype(float),
            "day": np.datetime64("2024-01-01", "us") + rng.integers(0, 365, rows).astype("m8[D]"),
            "wet": pd.array(rng.random(rows) < 0.5, dtype="boolean"),
            "label": label,
        }
    )
    frame.loc[3::17, "count"] = np.nan
    return frame


def to_csv(frame, **dialect):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | dialect)


def to_xlsx(sheets, **settings):
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, **settings)
    return file.getvalue()


def rows_of(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode(), newline=""), delimiter=delimiter))


def file_of(table, name="table.csv", **options):
    text = to_csv(table) if isinstance(table, pd.DataFrame) else table
    return File(name, text.encode() if isinstance(text, str) else text, ReadOptions(**options))


def dataset_of(table, unlabeled=None, **roles):
    second = None if unlabeled is None else file_of(unlabeled, "unlabeled.csv")
    return Source(file_of(table), second, Roles(**roles)).dataset()

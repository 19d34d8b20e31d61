"""One small table, and ways of saving it."""

import csv
import io
import zipfile
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

from occ_core.data.options import ReadOptions
from occ_core.data.roles import Roles
from occ_core.data.source import File, Source
from occ_core.errors import OccError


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


def plots(rows):
    """A tenth of the rows are positives, which differ in `a`."""
    rng = np.random.default_rng(0)
    label = (np.arange(rows) % 10 == 3).astype(int)
    a, b = rng.normal([2 * label, 0 * label]).round(3)
    return pd.DataFrame({"plot": [f"P{n}" for n in range(rows)], "a": a, "b": b, "label": label})


@contextmanager
def asked(question, *settings):
    with pytest.raises(OccError, match=question) as raised:
        yield
    assert raised.value.settings == settings


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def to_ods(frame, merges=()):
    """Each merge is a column's name with its first row and the row after its last."""

    def cell(name, row, value):
        span = ""
        for column, start, end in merges:
            if column == name and start < row < end:
                return "<table:covered-table-cell/>"
            if (column, start) == (name, row):
                span = f' table:number-rows-spanned="{end - start}"'
        if pd.isna(value):
            return "<table:table-cell/>"
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}{span}>{text}</table:table-cell>"

    rows = (
        "".join(cell(name, row, value) for name, value in zip(frame, values, strict=True))
        for row, values in enumerate([list(frame), *frame.to_numpy().tolist()], start=-1)
    )
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="a">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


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

import io

import numpy as np
import pandas as pd
import pytest

from occ_core.applying.export import safe_csv
from occ_core.applying.output import write_scored
from occ_core.data.table import read_rows
from tests.data.tables import rows_of


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1", "\t=A1", "=A1\n", "-A1"]
)
def test_a_formula_stays_text_in_cells_and_names(text):
    assert rows_of(safe_csv(pd.DataFrame({text: [text, "-1"]}))) == [[f"'{text}"]] * 2 + [["-1"]]


def test_numbers_and_plain_text_are_untouched():
    values = ["-1.5", "-1,5", "+3", "-1e-5", "-inf", "-12%", "-", "007", "a=b", 'a "b"', "x;=1"]
    data = safe_csv(pd.DataFrame({"a": values, "b": -2.5}))
    assert rows_of(data)[1:] == [[value, "-2.5"] for value in values]
    assert b'"x;=1"' in data


def test_any_kind_of_column():
    frame = pd.DataFrame(
        {
            "mixed": [1, "=x", None],
            "lists": [[1, 2], [], None],
            "kind": pd.Categorical(["@a", "b", None]),
            "flag": [True, False, True],
            "day": pd.to_datetime(["2024-01-31", None, None]),
            3: [0.1, np.nan, 1e-300],
        }
    )
    assert rows_of(safe_csv(frame)) == [
        ["mixed", "lists", "kind", "flag", "day", "3"],
        ["1", "[1, 2]", "'@a", "true", "2024-01-31", "0.1"],
        ["'=x", "[]", "b", "false", "", ""],
        ["", "", "", "true", "", "1e-300"],
    ]
    assert safe_csv(frame[:0]) == b"mixed,lists,kind,flag,day,3\n"


def test_large_whole_numbers_beside_a_gap_stay_exact():
    rows = read_rows(pd.DataFrame({"key": pd.array([2**60 + 1, None])}).to_parquet())
    write_scored(out := io.BytesIO(), rows, pd.DataFrame({"score": [0.25, -1], "accepted": [1, 0]}))
    assert rows_of(out.getvalue()) == [
        ["key", "score", "accepted"],
        [str(2**60 + 1), "0.25", "1"],
        ["", "-1", "0"],
    ]


@pytest.mark.parametrize(
    ("name", "read"), [("a.csv.gz", pd.read_csv), ("a.parquet", pd.read_parquet)]
)
def test_rows_in_memory_are_written_in_the_format_of_the_name(tmp_path, name, read):
    added = pd.DataFrame({"score": [0.5, -1.0], "accepted": [1, 0]})
    write_scored(tmp_path / name, read_rows(b"tree,x\noak,a\nelm,b\n"), added)
    assert read(tmp_path / name).to_numpy().tolist() == [["oak", "a", 0.5, 1], ["elm", "b", -1, 0]]

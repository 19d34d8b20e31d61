"""Scored rows come out in the manner of their file, and a failed write loses nothing."""

import datetime
import io
import json
import os
import subprocess
import sys
import time

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import occ_core as occ
from occ_core.applying import typed_output
from occ_core.applying.output import with_known_positives, write_scored
from occ_core.applying.scoring import score_file
from occ_core.atomic import user_output
from occ_core.cli import main
from occ_core.data.reading import records
from occ_core.data.source import Source
from occ_core.errors import OccError
from occ_core.store.analyses import Store
from tests.data.tables import file_of, plots, to_csv, to_xlsx

PLOTS = plots(200)


@pytest.fixture(scope="module")
def model():
    return occ.search(PLOTS[["a", "b"]], PLOTS["label"], methods=["gauss_dd"], n_jobs=1).fit()


@pytest.mark.parametrize(
    ("encoding", "word", "sep", "decimal"),
    [
        ("cp1251", "лес", ";", ","),
        ("cp932", "森林、草地", ",", "."),
        ("cp1250", "ťažba", "|", ","),
        ("utf-8-sig", "Küste", ";", "."),
        ("utf-16", "Küste", "\t", ","),
    ],
)
def test_rows_come_out_as_they_went_in(model, encoding, word, sep, decimal, tmp_path):
    text = to_csv(PLOTS.assign(cover=word), sep=sep, decimal=decimal)
    score_file(model, text.encode(encoding), tmp_path / "streamed.csv")
    rows = file_of(text.encode(encoding)).rows()
    write_scored(tmp_path / "whole.csv", rows[rows.index >= 0], model.apply(PLOTS))
    for path in tmp_path.iterdir():
        assert path.read_bytes()[:20] == text.encode(encoding)[:20]
        lines = zip(path.read_text(encoding).splitlines(), text.splitlines(), strict=True)
        assert all(new.startswith(old + sep) for new, old in lines)
        scores = pd.read_csv(path, encoding=encoding, sep=sep, decimal=decimal)["score"]
        np.testing.assert_allclose(scores, model.score_samples(PLOTS))


def test_a_file_that_is_not_unicode_is_read_like_the_training_file():
    frame = PLOTS.assign(cover=np.resize(["лес", "луг", "лес"], 200))
    data = to_csv(frame).encode("cp1251")
    dataset = Source(file_of(data, encoding="cp1251")).dataset()
    model = occ.search(dataset, methods=["gauss_dd"], n_jobs=1).fit()
    assert score_file(model, data, io.BytesIO()).notes == []


@pytest.mark.parametrize(("word", "encoding"), [("Küste", "cp1252"), ("Łąka", "utf-8-sig")])
def test_two_files_come_out_in_one_manner(word, encoding):
    frame = PLOTS.drop(columns="label").assign(day=pd.date_range("2024-01-05", periods=200))
    frame["cover"] = [word] * 20 + ["Küste"] * 180
    others = to_csv(frame[20:], sep=";", decimal=",", date_format="%d.%m.%Y").encode("cp1252")
    source = Source(file_of(to_xlsx({"found": frame[:20]})), file_of(others))
    added = with_known_positives(pd.DataFrame({"score": [0.5] * 200}), source.dataset())
    write_scored(out := io.BytesIO(), source.rows(), added)
    out.seek(0)
    written = pd.read_csv(out, sep=";", decimal=",", encoding=encoding, parse_dates=["day"])
    expected = frame.assign(known_positive=[1] * 20 + [0] * 180, score=0.5)
    pd.testing.assert_frame_equal(written, expected, check_dtype=False)


MIXED = PLOTS.assign(
    code="007",
    key=[str(10**18 + 1), *map(str, range(199))],
    late_word=[*map(str, range(199)), "many"],
    late_fraction=[*map(str, range(199)), "0,5"],
    late_value=[None] * 199 + ["3"],
    day=pd.date_range("2024-01-13", periods=200).strftime("%d.%m.%Y"),
    text=np.resize(["=1+1", "{=A1}", "http://example.org"], 200),
)


def test_csv_becomes_typed_parquet(model, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "BLOCK_CHARACTERS", 2000)
    text = to_csv(MIXED, sep=";", decimal=",") + "Total;1,5;2,5;20\n"
    score_file(model, text.encode(), tmp_path / "out.parquet")
    table = parquet.read_table(tmp_path / "out.parquet")
    assert [str(table[name].type) for name in MIXED] == [
        *["string", "double", "double", "int64", "string", "string", "string", "double", "int64"],
        *["date32[day]", "string"],
    ]
    for name in ["a", "code", "key", "late_word", "text"]:
        assert table[name].to_pylist() == MIXED[name].tolist()


def test_xlsx_has_numbers_and_dates_and_no_formula(model, tmp_path):
    score_file(model, to_csv(MIXED, sep=";", decimal=",").encode(), tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    first = {name.value: cell.value for name, cell in zip(header, rows[0], strict=True)}
    assert (first["a"], first["code"], first["text"]) == (MIXED["a"][0], "007", "=1+1")
    assert first["day"] == datetime.datetime(2024, 1, 13)
    assert first["score"] == pytest.approx(model.score_samples(PLOTS)[0])
    assert len(rows) == 200
    assert not any(cell.data_type == "f" or cell.hyperlink for row in rows for cell in row)


def test_too_many_rows_for_a_sheet(model, tmp_path, monkeypatch):
    monkeypatch.setattr(typed_output, "SHEET_ROWS", 199)
    with pytest.raises(OccError, match="at most 199 rows"):
        score_file(model, to_csv(PLOTS).encode(), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


def test_geoparquet_keeps_its_shapes_and_coordinate_system(model, tmp_path):
    geo = json.dumps({"primary_column": "geometry", "columns": {"geometry": {"crs": "EPSG:32633"}}})
    table = pa.table(PLOTS.assign(geometry=b"\x01\xff", zip="120"))
    table = table.append_column("bbox", pa.array([{"xmin": 1.0}] * 200))
    parquet.write_table(table.replace_schema_metadata({"geo": geo}), file := io.BytesIO())
    score_file(model, file.getvalue(), tmp_path / "streamed.parquet")
    write_scored(tmp_path / "whole.parquet", file_of(file.getvalue()).rows(), model.apply(PLOTS))
    for path in tmp_path.iterdir():
        written = parquet.read_table(path)
        assert written.schema.metadata[b"geo"].decode() == geo
        assert written.select(table.column_names).to_pydict() == table.to_pydict()


@pytest.fixture
def search(tmp_path, monkeypatch):
    monkeypatch.setenv("OCC_HOME", str(tmp_path / "home"))
    (tmp_path / "plots.csv").write_text(to_csv(PLOTS))
    words = ["search", str(tmp_path / "plots.csv"), "--methods", "gauss_dd", "--jobs", "1"]
    return lambda *more: main([*words, *map(str, more)])


@pytest.mark.parametrize("name", ["out.xls", "absent/out.csv", "plots.csv"])
def test_outputs_are_checked_before_the_search(search, tmp_path, capsys, name):
    assert search("--out", tmp_path / name) == 2
    assert "Fitting" not in capsys.readouterr().err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_loses_neither_the_analysis_nor_the_answer(search, tmp_path, capsys):
    assert search("--model", "/dev/full", "--out", tmp_path / "out.csv") == 2
    printed = capsys.readouterr()
    assert "No space left" in printed.err
    analysis = printed.out.split("Saved as analysis ")[1].split(".")[0]
    assert Store().result(analysis) is not None
    assert len(pd.read_csv(tmp_path / "out.csv")) == 200


@pytest.mark.slow
def test_a_killed_program_leaves_no_partial_file(tmp_path):
    code = (
        "import sys; from occ_core.atomic import user_output\n"
        "with user_output(sys.argv[1]) as file: file.write(bytes(9999)); print(flush=True); input()"
    )
    command = [sys.executable, "-c", code, tmp_path / "out.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        assert program.stdout.readline()
        program.kill()
    assert not list(tmp_path.iterdir())


def test_an_abandoned_partial_file_goes_with_the_next_write(tmp_path):
    old, fresh = (tmp_path / f".{digit * 16}.partial" for digit in "ab")
    old.touch(), fresh.touch()
    os.utime(old, (time.time() - 3600,) * 2)
    with user_output(tmp_path / "out.csv") as file:
        file.write(b"a")
    assert {path.name for path in tmp_path.iterdir()} == {fresh.name, "out.csv"}

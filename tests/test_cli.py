import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import occ_core as occ
from occ_core.cli import main
from occ_core.store.analyses import Store


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = occ.load_example("bananas")
    frame = X.assign(id=[f"{n:04}" for n in range(len(y))], kind=np.where(y, "wheat", "other"))
    frame.to_csv("rows.csv", index=False)
    return frame


def search(capsys, *words):
    assert main(["search", *words, "--preset", "quick", "--json"]) == 0
    captured = capsys.readouterr()
    assert "Searching: 100%" in captured.err
    return json.loads(captured.out)


WHEAT = ("rows.csv", "--label", "kind", "--positive", "wheat")


def test_search_then_predict(table, capsys):
    summary = search(capsys, *WHEAT, "--model", "m.occ", "--out", "held_out.csv")
    positive = table["kind"] == "wheat"
    assert (summary["positives"], summary["unlabeled"]) == (positive.sum(), (~positive).sum())
    assert summary["features"] == ["x1", "x2"]
    choice = summary["choice"]
    assert {"method", "params", "threshold", "tpr", "ppp", "positive_share"} <= set(choice)
    assert len(Store().result(summary["analysis"]).models) == summary["models"]
    assert pd.read_csv("held_out.csv")["accepted"][positive].mean() == choice["tpr"]

    assert main(["predict", "m.occ", "rows.csv", "--out", "scored.csv"]) == 0
    scored = pd.read_csv("scored.csv", dtype={"id": str})
    assert scored.columns.tolist() == [*table.columns, "score", "probability", "accepted", "status"]
    assert scored["id"].tolist() == table["id"].tolist()
    assert (scored["accepted"] == (scored["score"] >= choice["threshold"])).all()
    np.testing.assert_allclose(scored["score"], occ.load("m.occ").score_samples(table), atol=1e-6)


def test_two_files_and_a_goal(table, capsys):
    for kind, rows in table.groupby("kind"):
        rows[["x2", "x1"] if kind == "other" else ["x1", "x2"]].to_csv(f"{kind}.csv", index=False)
    words = "wheat.csv", "--unlabeled", "other.csv", "--goal", "recall=0.97", "--share", "0.15"
    choice = search(capsys, *words, "--methods", "knndd,gauss_dd")["choice"]
    assert choice["method"] == "knndd"
    assert choice["tpr"] >= 0.97
    assert choice["positive_share"] == 0.15


def test_the_plain_report_with_a_guarantee(table, capsys):
    assert main(["search", *WHEAT, "--methods", "parzen_dd", "--guarantee", "0.9"]) == 0
    report = capsys.readouterr().out
    assert "Finds about" in report
    assert "With 95% confidence, the model accepts at least 90%" in report


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["search", "absent.csv"], "absent.csv"),
        (["search", "rows.csv", "--label", "sort"], "sort"),
        (["search", "rows.csv", "--label", "kind", "--positive", "rye"], "wheat"),
        (["search", *WHEAT, "--methods", "svm"], "biased_svm"),
        (["search", *WHEAT, "--goal", "recall=95"], "like 0.9"),
        (["search", *WHEAT, "--folds", "many"], "--folds"),
        (["search", *WHEAT, "--model", "no/such/folder.occ"], "Cannot write"),
        (["search", *WHEAT, "--out", "rows.csv"], "would replace"),
        (["predict", "rows.csv", "rows.csv", "--out", "out.csv"], "model file"),
        (["frobnicate"], "frobnicate"),
    ],
)
def test_a_mistake_exits_2_with_one_message(table, capsys, words, message):
    assert main(words) == 2
    captured = capsys.readouterr()
    (line,) = captured.err.splitlines()
    assert message in line
    assert not captured.out


def test_help_lists_the_catalogue_and_imports_no_numeric_library():
    command = [sys.executable, "-X", "importtime", "-m", "occ_core.cli", "search", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "occ_core.errors" in imported
    assert not imported & {"numpy", "scipy", "pandas", "sklearn", "numba", "streamlit", "pyarrow"}
    assert all(name in run.stdout for name in occ.METHODS)


def test_predict_adds_the_top_reasons(table, capsys):
    search(capsys, *WHEAT, "--model", "m.occ")
    assert main(["predict", "m.occ", "rows.csv", "--out", "scored.csv", "--reasons", "2"]) == 0
    scored, added = pd.read_csv("scored.csv"), occ.load("m.occ").explain(table)
    assert scored.columns[-2:].tolist() == ["reason_1", "reason_2"]
    flagged = scored["accepted"] == 1
    assert scored["reason_1"][flagged].str[:2].tolist() == added[flagged].idxmax(axis=1).tolist()
    assert "not causes" in capsys.readouterr().err

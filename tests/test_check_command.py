"""`occ check`, from a search to the learned list."""

import json
from pathlib import Path

import pandas as pd
import pytest

import occ_core as occ
from occ_core.cli import main
from occ_core.store.analyses import Store
from tests.scenes import blobs, searched, source_of


@pytest.fixture
def analysis(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return searched(Store())[0]


def check(capsys, analysis, words):
    assert main(["check", analysis, *words.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def fill_in(name):
    sheet = pd.read_csv(name)
    sheet.assign(answer=sheet["truth"]).to_csv(name, index=False)
    return sheet


def test_draw_answer_and_learn(analysis, capsys):
    drawn = check(capsys, analysis, "--draw 40 --out todo.csv")
    assert (drawn["answers"]["waiting"], drawn["measured"]) == (40, None)
    sheet = fill_in("todo.csv")
    answered = check(capsys, analysis, "--answers todo.csv")
    assert answered["answers"]["yes"] == (sheet["truth"] == "yes").sum()
    assert answered["choice"]["measured"]
    assert answered["measured"]["share"]["low"] < 0.25 < answered["measured"]["share"]["high"]

    learned = check(capsys, analysis, "--answers todo.csv --learn --out scored.csv --model m.occ")
    assert (learned["search"], learned["answers"]) == (2, answered["answers"])
    assert list(learned["learning"]) == ["Before any check", "Before learning", "After learning"]
    checked = pd.read_csv("scored.csv").iloc[sheet["row"] - 1]
    assert (checked["accepted"] == (checked["truth"] == "yes")).all()
    assert occ.load("m.occ").threshold == learned["choice"]["threshold"]

    assert main(["check", "blobs.csv"]) == 0
    assert "Measured on 40 checked rows" in capsys.readouterr().out


def test_the_top_of_the_list_measures_nothing(analysis, capsys):
    check(capsys, analysis, "--top 40 --out top.csv")
    fill_in("top.csv")
    summary = check(capsys, analysis, "--answers top.csv")
    assert (summary["answers"]["picked"], summary["measured"]) == (40, None)


def test_a_filled_sheet_is_replaced_only_once_it_is_saved(analysis, capsys):
    check(capsys, analysis, "--draw 5 --out todo.csv")
    fill_in("todo.csv")
    work = Path("todo.csv").read_bytes()
    assert main(["check", analysis, "--draw", "5", "--out", "todo.csv"]) == 2
    assert "not saved" in capsys.readouterr().err
    assert Path("todo.csv").read_bytes() == work
    check(capsys, analysis, "--answers todo.csv")
    assert check(capsys, analysis, "--draw 5 --out todo.csv")["answers"]["waiting"] == 5


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--draw 5", "Use --out"),
        ("--draw 0 --out todo.csv", "1 row or more"),
        ("--draw 5 --out nowhere/todo.csv", "folder that exists"),
        ("--learn", "nothing to learn from"),
        ("--answers none.csv", "none.csv"),
    ],
)
def test_a_mistake_is_named_and_deals_nothing(analysis, capsys, words, message):
    assert main(["check", analysis, *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert not Store().answer_log(analysis).answers()


def test_an_analysis_that_cannot_be_checked(capsys):
    source = source_of(blobs()[[*"xyz"]], positives_only=True)
    analysis, _ = searched(Store(), source, grid={"gauss_dd": {}})
    assert [main(["check", analysis]), main(["check", "other"])] == [2, 2]
    errors = capsys.readouterr().err
    assert "no unlabeled rows" in errors and "There is no analysis 'other'" in errors

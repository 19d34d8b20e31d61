"""The sentences and tables that the pages and the report share."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import occ_core as occ
from occ_core import figures
from occ_core.applying.timeline import timeline_of
from occ_core.reporting import summary, tables
from occ_core.reporting.alarms import alarms_line
from occ_core.reporting.report import report
from occ_core.selection.estimate import Estimate
from occ_core.selection.evaluation import evaluate
from occ_core.selection.findings import Finding
from tests.scenes import blobs, small_result, source_of


@pytest.fixture(scope="module")
def result():
    return small_result()


def one_model(table, **roles):
    return occ.search(source_of(table, **roles).dataset(), grid={"gauss_dd": {}})


def details(choice):
    return {reading.term: reading.detail for reading in summary.readings(choice)}


@pytest.mark.parametrize("others", [range(9), [], [0], [6, 7]])
def test_the_conventional_choice_is_on_the_front_unless_a_candidate_beats_it(result, others):
    usual = result.conventional
    models = [usual.model, *others]
    every = result.candidates(models)
    as_good = every[(every["tpr"] >= usual.tpr) & (every["ppp"] <= usual.ppp)]
    beaten = ((as_good["tpr"] > usual.tpr) | (as_good["ppp"] < usual.ppp)).any()
    line = summary.conventional_line(result, figures.candidates_of(result, models))
    assert ("is not on the front" in line, "is on the front" in line) == (beaten, not beaten)


def test_a_filtered_front_says_what_it_leaves_out(result):
    candidates = figures.candidates_of(result, [int(result.conventional.model == 0)])
    assert summary.conventional_line(result, candidates).endswith("does not pass the filter.")
    assert summary.front_line(candidates).endswith("1 of 1 that pass the filter.")
    assert figures.front_figure(candidates).data[0].name == "90% band, unfiltered"


def test_only_an_entered_share_is_called_one(result):
    clipped = replace(result.recommend(), precision=Estimate(1.0, 1.0, 1.0))
    assert details(clipped)["precision"] == ""
    entered = details(result.recommend(positive_share=0.2))
    assert entered["share"] == "as you entered"
    assert "%" in entered["precision"]  # where the positives lie is still unsure


def test_an_entered_share_ends_the_doubts_about_the_estimated_one(result):
    doubts = [Finding(kind, "") for kind in ("giveaway", "overlap", "few_hidden")]
    doubted = SimpleNamespace(findings=doubts)
    assert summary.findings(doubted, result.recommend()) == doubts
    assert summary.findings(doubted, result.recommend(positive_share=0.5)) == doubts[:1]


def test_with_no_row_flagged_there_is_no_precision():
    table = blobs()
    table["x"] += 50 * table["label"]
    apart = one_model(table)
    choice = apart.recommend("lowest")
    assert list(details(choice)) == ["recall", "ppp", "share", "unfound"]
    assert "F1" not in summary.choice_line(apart, choice)
    front = tables.front_table(apart, figures.candidates_of(apart), 0.1)
    assert front["precision"].isna().tolist() == [True]
    stops, _ = figures.scores_of(apart, 0).stops(choice.threshold, apart.advisor.outlook(0))
    assert (stops["precision"].isna() == (stops["flagged"] == 0)).all()
    assert summary.ties_line(apart, 0) == "This is the only model of the search."


def test_positives_alone_are_not_said_to_be_balanced_or_to_have_a_ppp():
    alone = one_model(blobs()[[*"xyz"]], positives_only=True)
    assert summary.goal_line(alone.recommend()) == summary.NO_BALANCE
    assert alone.recommend().threshold == alone.recommend("percentile").threshold
    page = report(alone)
    assert "<th>Outliers accepted</th>" in page and "<th>PPP</th>" not in page


def test_the_count_of_flagged_rows_is_that_of_the_download(result):
    choice = result.recommend()
    count = result.scored(choice)["accepted"][result.dataset.y == 0].sum()
    assert summary.flagged_line(result, choice) == f"{count} of 240 unlabeled rows are flagged."


def test_the_doubtful_rows_are_unlabeled_ones(result):
    distance = np.abs(result.scores[0] - 0.1)
    nearest = tables.nearest_rows(result.dataset.y, result.scored(result.choose(0, 0.1)), 0.1, 100)
    np.testing.assert_array_equal(
        distance[nearest], np.sort(distance[result.dataset.y[result.rows] == 0])[:100]
    )


def test_a_test_is_reported_in_percent_and_counts(result):
    evaluation = evaluate([0, 1, 2, 3], [0, 1, 0, 1], threshold=1)
    beside, confusion = tables.evaluation_tables(evaluation, result.recommend())
    assert beside.loc["F1", ["Low", "True"]].tolist() == ["", "80.0%"]
    assert confusion.loc["Truly positive"].to_dict() == {"Accepted": "2", "Rejected": "0"}


def test_artificial_outliers_that_are_accepted_are_not_called_flagged():
    choice = one_model(blobs()[[*"xyz"]], positives_only=True).recommend()
    assert choice.sentence.startswith("Keeps about") and "flags" not in choice.sentence


@pytest.mark.parametrize(("first_time", "start"), [(1, "row 3"), (1990, "1992")])
def test_a_run_of_alarms_starts_at_a_row_or_at_a_time(result, first_time, start):
    verdicts = result.scored(result.recommend())[:6]
    verdicts = verdicts.assign(score=[1, 1, -1, -1, -1, 1], accepted=[1, 1, 0, 0, 0, 1])
    timeline = timeline_of(verdicts, first_time + np.arange(6), 0.0, False)
    assert alarms_line(timeline).endswith(f"It lasts 3 rows from {start}.")

"""What the report and a test against labels claim, before and after rows are checked."""

import numpy as np
import pytest

import occ_core as occ
from occ_core.figures.parameters import model_title
from occ_core.reporting.checks import findings_of_checks, learning_table, needed_line
from occ_core.reporting.methods import basis, methods_paragraph
from occ_core.reporting.report import report
from occ_core.selection.choice import percent
from tests.scenes import GRID, MARKUP, blobs, small_result, source_of

SOURCE = occ.EXAMPLES["ponds"].source()
HAS_NEWTS = (SOURCE.rows()["survey"] == "newts").to_numpy()


@pytest.fixture(scope="module")
def ponds():
    dataset = SOURCE.dataset()
    X = dataset.X.rename(columns={"road_m": MARKUP})
    return occ.search(X, dataset.y, grid=GRID, folds=5)


@pytest.fixture(scope="module")
def checked(ponds):
    review = ponds.review()
    for _ in range(6):
        rows = review.draw(25)
        review.answer(rows, np.where(HAS_NEWTS[rows], 1, -1))
    return review


def test_before_any_check_the_fair_sample_is_named_as_an_assumption(ponds):
    choice = ponds.recommend()
    text = methods_paragraph(ponds, choice)
    assert "100 labeled positives and 2,900 unlabeled rows" in text
    assert "5-fold cross-validation, with rows assigned to folds at random" in text
    assert "We estimated" in text and "assumed to be a fair sample" in text
    assert basis(ponds, choice)["Estimated"]
    assert "20%, was supplied" in methods_paragraph(ponds, ponds.recommend(positive_share=0.2))


def test_the_methods_paragraph_names_the_groups():
    table = blobs()
    result = occ.search(table[[*"xyz"]], table["label"], groups=table.index % 30, grid=GRID)
    assert "each of 30 groups kept within one fold" in methods_paragraph(result, result.recommend())


def test_answers_that_contradict_the_labels_name_the_columns(ponds, checked):
    found = findings_of_checks(checked.result, ponds.recommend())
    assert "not a fair sample" in found.contradiction
    assert {MARKUP, "shade_pct"} <= set(found.differences["Column"])
    assert "area_m2" not in set(found.differences["Column"])


def test_the_report_says_what_was_measured_and_learned(ponds, checked):
    better = checked.learn()
    choice = better.recommend()
    assert learning_table(checked.result, checked.result.recommend()) is None
    flagged = [percent(each.recommend().ppp) for each in (ponds, checked.result, better)]
    assert learning_table(better, choice).loc["Rows flagged"].tolist() == flagged
    assert not basis(better, choice)["Estimated"]
    page = report(better, choice)
    for words in "150 unlabeled rows, drawn at random", "in 6 rounds", "After learning":
        assert words in page
    assert "assumed to be a fair sample" not in page
    assert "<img src=x" not in page


def test_picked_rows_leave_the_figures_estimates():
    review = small_result().review()
    rows = np.flatnonzero(blobs()["label"] == 0)[:30]
    review.answer(rows, np.where(blobs()["truth"][rows] == "yes", 1, -1))
    text = methods_paragraph(review.result, review.result.recommend())
    assert "did not count as a random sample" in text and "We estimated" in text


@pytest.mark.parametrize(("checks", "words"), [(0, "already"), (7, "7 more"), (1234, "1,300 more")])
def test_a_forecast_is_rounded_up(checks, words):
    assert words in needed_line(checks)


def test_the_top_of_the_list_confirms_nothing(ponds):
    choice = ponds.recommend()
    scores, truth = ponds.scored(choice)["score"].to_numpy(), HAS_NEWTS
    unlabeled = np.flatnonzero(ponds.dataset.y == 0)
    top = unlabeled[np.argsort(-scores[unlabeled])[:100]]

    def confirmed(rows, **how):
        evaluation = occ.evaluate(scores[rows], truth[rows], choice.threshold, **how)
        return evaluation.beside(choice)["true"].dropna().index.tolist()

    assert len(confirmed(unlabeled)) == len(confirmed(unlabeled[::20])) == 5
    with pytest.warns(UserWarning, match="no random sample"):
        assert confirmed(np.r_[top, unlabeled[:5]]) == []
    assert confirmed(top[truth[top]], chosen="picked") == []
    assert confirmed(top, chosen="flagged") == ["Precision"]
    assert confirmed(unlabeled, chosen="by_class") == ["Recall (TPR)"]


def test_the_methods_paragraph_counts_only_the_groups_that_hold_positives():
    table = blobs()
    table["site"] = [f"site {row % 7 if y == 'yes' else row}" for row, y in table["truth"].items()]
    result = occ.search(
        source_of(table.drop(columns="truth"), label="label", group="site").dataset(), grid=GRID
    )
    assert "the positives lie in 7 groups" in methods_paragraph(result, result.recommend())


def test_a_learned_model_is_named_in_whole_words(checked):
    learned = checked.learn()
    spec = learned.matrix.specs[-1]
    assert model_title(spec) == f"Ensemble (base={spec.base}, answers=150)"
    assert f"<td>base={spec.base}, answers=150</td>" in report(learned, learned.recommend())

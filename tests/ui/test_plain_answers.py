"""The result pages say no more than is known, and call each figure by its name."""

import numpy as np

import occ_core as occ
from occ_core.reporting.extension import extension_line
from occ_core.selection.choice import NO_SIGNAL
from occ_core.store.analyses import Store
from tests.scenes import blobs, searched, source_of
from tests.ui.running import labeled, open_page, turn_to, words


def test_without_signal_the_pages_say_that_and_no_estimate():
    table = blobs()
    table[["x", "y"]] = np.random.default_rng(0).normal(size=(len(table), 2))
    analysis, result = searched(Store(), source_of(table))
    assert not result.recommend().has_figures
    app = open_page("front", analysis=analysis)
    assert app.subheader[0].value == NO_SIGNAL and not app.metric
    assert not {"precision", "f1", "recall"} & set(app.dataframe[0].value)
    for page in ("front", "models", "inspect", "apply"):
        text = words(turn_to(app, page))
        assert text.count(NO_SIGNAL) == 1
        assert "Recommended" not in text and "stimate" not in text


def test_an_entered_share_is_named_as_entered():
    analysis, _ = searched(Store())
    app = open_page("front", analysis=analysis, share=0.3)
    assert "of all positives" in app.subheader[0].value
    assert labeled(app.metric, "Share of positives").value == "30%"
    assert labeled(app.metric, "Positives missed").label == "Positives missed"


def test_pooled_ppp_is_always_named_as_such():
    analysis, _ = searched(Store(), preset="oneclass")
    app = open_page("front", analysis=analysis, by="method")
    assert "points of pooled PPP" in words(app)
    assert "PPP" not in words(app).replace("pooled PPP", "")
    turn_to(app, "models")
    assert "pooled_ppp" in app.dataframe[0].value and "ppp" not in app.dataframe[0].value
    assert labeled(app.selectbox, "Metric").options[-1] == "Pooled PPP"


def test_the_tutorial_can_keep_99_percent():
    result = occ.search(*occ.load_example("landsat"), preset="quick")
    for share in (0.98, 0.99):
        choice = result.recommend("recall", share)
        assert choice.goal_met and choice.expected_tpr.value >= share


def test_an_extension_says_whether_it_helped():
    dataset = source_of(blobs(100, 400)).dataset()
    poor, good = {"biased_svm": {"gamma": [300.0]}}, {"logistic": {"C": [1.0]}}
    helped = extension_line(occ.search(dataset, grid=poor).extend(good), 1)
    assert "added 1 model (Logistic regression)" in helped and "That helped: model 1" in helped
    assert "did not help: model 0" in extension_line(occ.search(dataset, grid=good).extend(poor), 1)

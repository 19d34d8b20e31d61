"""Tables of unusual shape go all the way from a file to scored rows."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import occ_core as occ
from occ_core.applying.scoring import score_file, score_table
from tests.data.tables import dataset_of, to_csv

METHODS = ["gauss_dd", "knndd", "logistic"]


def shifted(positives, unlabeled, columns):
    label = np.repeat([1, 0], [positives, unlabeled])
    values = np.random.default_rng(0).normal(3 * label[:, None], 1, (len(label), columns))
    return pd.DataFrame(values.round(3)).add_prefix("v").assign(label=label)


def constant_within_a_fold():
    frame = shifted(20, 80, 2).assign(rare=0.0, kind="usual")
    frame.loc[0, ["rare", "kind"]] = 1.0, "odd"
    return frame


def with_a_gap():
    frame = shifted(116, 1000, 14)
    frame.loc[500, "v3"] = np.nan
    return frame


@pytest.mark.parametrize(
    "frame",
    [
        shifted(7, 100, 3),
        shifted(40, 139, 512),
        shifted(30, 90, 1),
        constant_within_a_fold(),
        with_a_gap(),
    ],
    ids=["7 positives", "179 by 512", "one column", "constant in a fold", "1,116 rows with a gap"],
)
def test_from_file_to_scored_rows(frame):
    dataset, out = dataset_of(frame), io.BytesIO()
    result = occ.search(dataset.X, dataset.y, methods=METHODS, folds=10)
    assert not len(result.failures)
    score_file(result.fit(), to_csv(frame).encode(), out)
    scored = pd.read_csv(io.BytesIO(out.getvalue()))
    pd.testing.assert_frame_equal(scored[frame.columns], frame)
    assert np.isfinite(scored["score"]).all()
    assert (scored["accepted"] == frame["label"]).mean() > 0.85


def test_wavelengths_as_names_are_not_scored_as_a_row():
    frame = shifted(20, 60, 2).set_axis(["400", "410", "label"], axis=1)
    dataset = dataset_of(frame)
    model = occ.search(dataset.X, dataset.y, methods=METHODS[:1]).fit()
    scored = score_table(model, to_csv(frame[["410", "400"]][:2]).encode())
    np.testing.assert_allclose(scored.verdicts["score"], model.score_samples(frame[:2]))


def test_a_table_of_dissimilarities():
    frame = shifted(20, 60, 2)
    names = [f"id {row}" for row in frame.index]
    table = pd.DataFrame(squareform(pdist(frame[["v0", "v1"]])), columns=names)
    table = table.assign(name=names, label=frame["label"])
    dataset = dataset_of(table, dissimilarities=True)
    assert (dataset.features, dataset.prototype_rows.tolist()) == (names, list(range(80)))
    model = occ.search(dataset.X, dataset.y, dissimilarities=True).fit()
    assert (
        score_table(model, to_csv(table).encode()).verdicts["accepted"] == frame["label"]
    ).mean() > 0.85

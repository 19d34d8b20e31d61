"""Small analyses for the tests of figures, reports and pages."""

import numpy as np
import pandas as pd

import occ_core as occ
from occ_core.checking.sheets import Reply
from occ_core.data.roles import Roles
from occ_core.data.source import File, Source
from occ_core.store.rounds import deal_drawn

# Markdown, HTML, Streamlit's directives and Python's quotes, all in one name.
MARKUP = "**b** [l](http://x.test) <img src=x onerror=alert(1)> :red[r] $x$ 'q' \"d\" %{y}"

GRID = {
    "biased_svm": {"gamma": [0.02, 0.1, 0.5], "c_unlabeled": [0.03, 0.3]},
    "knndd": {"k": [3, 8]},
}


def blobs(positives=60, unlabeled=240, columns=("x", "y", "z"), seed=0):
    """A quarter of the unlabeled rows are positive, as `truth` tells."""
    rng = np.random.default_rng(seed)
    count = positives + unlabeled
    member = np.arange(count) < positives + unlabeled // 4
    table = pd.DataFrame(rng.normal(size=(count, len(columns))).round(3), columns=list(columns))
    table.iloc[:, :2] += 2.0 * member[:, None]
    table["label"] = (np.arange(count) < positives).astype(int)
    table["truth"] = np.where(member, "yes", "no")
    return table.sample(frac=1, random_state=seed).reset_index(drop=True)


def source_of(table, name="blobs.csv", **roles):
    roles = roles or {"label": "label", "truth": "truth"}
    return Source(File(name, table.to_csv(index=False).encode()), roles=Roles(**roles))


def searched(store, source=None, **settings):
    """The id of a new analysis, and its result."""
    analysis = store.create(source or source_of(blobs()))
    store.save_result(
        analysis, occ.search(store.dataset(analysis), **({"grid": GRID, "folds": 5} | settings))
    )
    return analysis, store.result(analysis)


def small_result():
    return occ.search(source_of(blobs()).dataset(), grid=GRID, ensembles=True)


def answer_truly(store, analysis, count):
    """Deal a round of `blobs`, and answer it from the column of true classes."""
    log, truth = store.answer_log(analysis), store.source(analysis).rows()["truth"]
    dealt = log.saved(deal_drawn(log, store.result(analysis), count))
    rows = [saved.answer.row for saved in dealt]
    log.save([Reply(row, 1 if truth[row] == "yes" else -1) for row in rows])

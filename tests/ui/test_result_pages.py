"""Every result page, with every panel open, on tables of unusual shapes. No browser is needed."""

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from occ_core.store.analyses import Store
from tests.browser.servers import ROOT
from tests.scenes import blobs, searched, source_of

pytestmark = pytest.mark.slow

PANELS = ("guarantee", "filter", "code", *(f"panel-{place}" for place in range(5)))
DESCRIPTIONS = {"grid": {"knndd": {"k": [2, 5]}, "gauss_dd": {}}}


def mixed():
    table, rng = blobs(), np.random.default_rng(0)
    table["kind"] = rng.choice(["bog", "fen", None], len(table))
    table["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 90, 300), "D")
    table.loc[::7, "x"] = np.nan
    return table


SCENES = {
    "one column": lambda: (source_of(blobs(columns=["x"])), {}),
    "text, dates and gaps": lambda: (source_of(mixed()), {"reserve": 29, "ensembles": True}),
    "no numbers": lambda: (source_of(mixed().drop(columns=[*"xyz"])), {}),
    "positives only": lambda: (source_of(blobs()[[*"xyz"]], positives_only=True), DESCRIPTIONS),
    "known negatives": lambda: (
        source_of(
            blobs().drop(columns="label"), label="truth", positive=("yes",), negative=("no",)
        ),
        {},
    ),
    "five positives": lambda: (source_of(blobs(5, 20)), DESCRIPTIONS),
    "one model": lambda: (source_of(blobs()), {"grid": {"gauss_dd": {}}}),
}


def show(page, analysis, **view):
    app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=180)
    app.query_params.update({"analysis": analysis, **view})
    for key in PANELS:
        app.session_state[key] = True
    app.run()
    assert not app.exception and not app.error
    return app


@pytest.mark.parametrize("scene", SCENES)
def test_each_page_states_the_choice(scene):
    source, settings = SCENES[scene]()
    analysis, result = searched(Store(), source, **settings)
    for page in ("front", "models", "inspect", "apply"):
        app = show(page, analysis, by="method")
        texts = [element.value for element in (*app.subheader, *app.markdown)]
        assert any(result.recommend().sentence in text for text in texts)
        assert len(app.warning) == sum(each.kind != "chance" for each in result.findings)
    assert "fits" in " ".join(caption.value for caption in show("search", analysis).caption)


@pytest.mark.parametrize("scene", ["one column", "positives only", "known negatives"])
def test_each_offered_goal_can_be_shown(scene):
    source, settings = SCENES[scene]()
    analysis, result = searched(Store(), source, **settings)
    for goal in result.advisor.goals:
        app = show("front", analysis, goal=goal)
        assert app.subheader[0].value == result.recommend(goal).sentence


def test_sub_fronts_leave_out_the_ensemble_and_what_does_not_vary():
    grid = {"logistic": [{"C": [0.1, 1]}, {"C": [1], "scaling": ["rank"]}], "knndd": {"k": [3]}}
    analysis, result = searched(Store(), grid=grid, ensembles=True)
    app = show("front", analysis, by="method")
    assert result.matrix.blends
    assert app.selectbox(key="by").options == [
        f"Sub-fronts by {name}" for name in ("method", "C", "scaling")
    ]
    saved = app.dataframe[0].value.set_index("method")["Fits saved"].to_dict()
    assert saved == {"Logistic regression": 5, "Nearest neighbours": 15}


def test_the_best_rows_are_shown_with_their_identifiers():
    table = blobs().assign(id=[f"plot-{row}" for row in range(300)])
    analysis, _ = searched(Store(), source_of(table))
    best = show("apply", analysis).dataframe[0].value
    assert best["id"].tolist() == [f"plot-{row - 1}" for row in best["row"]]

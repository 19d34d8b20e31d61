"""What the user typed or uploaded is still there after a visit elsewhere, and is what gets used."""

import numpy as np
import pytest

from occ_core.data.roles import Roles
from occ_core.data.source import File, Source
from occ_core.searching.settings import Settings
from occ_core.store.analyses import Store
from tests.scenes import blobs, searched, source_of
from tests.ui.running import click, labeled, open_page, run, turn_to, words

pytestmark = pytest.mark.slow


@pytest.fixture
def store():
    return Store()


def csv(table):
    return table.to_csv(index=False).encode()


def upload(app, label, name, table):
    return run(labeled(app.file_uploader, label).upload(name, csv(table)))


def open_dataset(app, store):
    return store.dataset(app.session_state["_address"]["analysis"])


def test_search_in_the_top_bar_takes_the_changed_columns(store):
    analysis, _ = searched(store)
    app = open_page("data", analysis=analysis)
    run(labeled(app.multiselect, "Leave out").select("z"))
    assert "still shows the earlier data" in words(turn_to(app, "front"))
    assert "2 columns" in words(turn_to(app, "search"))
    assert open_dataset(app, store).features == ["x", "y"]
    assert store.dataset(analysis).features == ["x", "y", "z"]


def test_search_in_the_top_bar_takes_a_new_file_once_it_is_ready(store):
    analysis, _ = searched(store)
    table = blobs(30, 90)[[*"xy"]].assign(label=np.resize(["oak", "ash", "elm"], 120))
    app = upload(open_page("data", analysis=analysis), "Your table", "trees.csv", table)
    assert "not ready" in words(turn_to(app, "search"))
    assert "Run search" not in [button.label for button in app.button]
    run(labeled(turn_to(app, "data").multiselect, "Positive value").select("ash"))
    assert "trees.csv · 40 positives" in words(turn_to(app, "search"))


UNCHANGED = {
    "nothing named": lambda table: Source(File("a.csv", csv(table))),
    "positives only": lambda table: Source(File("a.csv", csv(table[[*"xyz"]]))),
    "two files": lambda table: Source(
        File("a.csv", csv(table[[*"xyz"]][:50])), File("b.csv", csv(table[[*"xyz"]][50:]))
    ),
    "groups": lambda table: Source(
        File("a.csv", csv(table.assign(site=table.index % 20))), roles=Roles(group="site")
    ),
    "coordinates": lambda table: Source(
        File("a.csv", csv(table.rename(columns={"x": "lon", "y": "lat"})))
    ),
}


@pytest.mark.parametrize("kind", UNCHANGED)
def test_a_look_at_the_data_starts_no_new_analysis(store, kind):
    analysis = store.create(UNCHANGED[kind](blobs(columns=[*"xyzw"])))
    turn_to(open_page("data", analysis=analysis), "search")
    assert len(store.analyses()) == 1


@pytest.mark.parametrize("elsewhere", ["methods", "search"])
def test_the_second_file_joins_the_first_after_a_visit_elsewhere(store, elsewhere):
    table = blobs()[[*"xyz"]]
    app = upload(open_page("data"), "Your table", "known.csv", table[:50])
    run(labeled(app.multiselect, "Leave out").select("z"))
    turn_to(turn_to(app, elsewhere), "data")
    assert "In use: known.csv" in words(app)
    click(upload(app, "Unlabeled rows", "rest.csv", table[50:]), "Continue")
    dataset = open_dataset(app, store)
    assert (dataset.positives, dataset.unlabeled, dataset.features) == (50, 250, ["x", "y"])


def test_the_second_file_may_come_first(store):
    table = blobs()[[*"xyz"]]
    app = upload(open_page("data"), "Unlabeled rows", "rest.csv", table[50:])
    turn_to(turn_to(app, "analyses"), "data")
    click(upload(app, "Your table", "known.csv", table[:50]), "Continue")
    assert open_dataset(app, store).unlabeled == 250


@pytest.mark.parametrize("roles", [{"label": "label"}, {"label": "label", "truth": "last_year"}])
def test_use_anyway_works_on_a_reopened_analysis(store, roles):
    table = blobs().rename(columns={"truth": "last_year"}).replace({"yes": "wheat", "no": "rye"})
    table["label"] = table["last_year"].where(table["label"] == 1)
    analysis = store.create(source_of(table, **roles))
    assert store.dataset(analysis).roles.truth == "last_year"
    app = open_page("data", analysis=analysis)
    click(run(labeled(app.multiselect, "Use anyway").select("last_year")), "Continue")
    assert "last_year" in open_dataset(app, store).features


def test_apply_keeps_the_test_file_and_its_columns(store):
    analysis, _ = searched(store)
    table = blobs(seed=1).drop(columns="label").rename(columns={"truth": "seen"})
    app = upload(open_page("apply", analysis=analysis), "Labeled test file", "test.csv", table)
    run(labeled(app.selectbox, "Column of true classes").select("seen"))
    run(labeled(app.multiselect, "Positive values").set_value(["no"]))
    run(labeled(app.radio, "How were these rows chosen").set_value("random"))
    recall = labeled(app.metric, "Recall").value
    turn_to(turn_to(app, "front"), "apply")
    assert labeled(app.metric, "Recall").value == recall
    assert labeled(app.multiselect, "Positive values").value == ["no"]
    assert not click(app, "Remove").metric


def test_the_form_comes_back_as_it_was_run(store):
    analysis = store.create(source_of(blobs()))
    grid = {"knndd": {"k": [3, 11]}}
    typed = Settings("quick", ["knndd", "logistic"], grid, 3, seed=4, reserve=5, ensembles=True)
    store.cancel(analysis, store.submit(analysis, typed))
    app = open_page("search", analysis=analysis)  # a new session, as after a reload
    assert labeled(app.text_input, "k").value == "3, 11"
    click(app, "Run search")
    assert Settings.from_state(store.search(analysis, 2).request["settings"]) == typed


def test_a_search_that_ends_while_the_user_is_away_says_so(store):
    analysis, result = searched(store)
    app = click(open_page("search", analysis=analysis), "Run search")
    assert "blobs.csv: Starting." in words(turn_to(app, "analyses"))
    store.folder(analysis).write_result(2, result.record)
    store.queue.end(store.search(analysis, 2), "done", 8)
    assert "blobs.csv: The search is finished." in words(run(app))
    assert result.recommend().sentence in words(turn_to(app, "front"))
    assert "is finished" not in words(turn_to(app, "analyses"))


def test_the_time_estimate_follows_typed_values(store):
    analysis = store.create(source_of(blobs()))
    grid = {"random_forest": {"n_estimators": [200]}}
    store.cancel(analysis, store.submit(analysis, Settings(grid=grid)))
    app = open_page("search", analysis=analysis)
    assert "roughly 1 s" in words(app)
    run(labeled(app.text_input, "n_estimators").set_value("10000"))
    run(labeled(app.text_input, "unlabeled_ratio").set_value("50"))
    assert "roughly" in words(app) and "roughly 1 s" not in words(app)

"""What the pages show is what is used, however the user came to it."""

import pytest

import occ_core as occ
from occ_core.cli import main
from occ_core.reporting.report import report
from occ_core.reporting.snippet import snippet
from occ_core.selection.criteria import Criteria
from occ_core.store.analyses import Store
from tests.scenes import blobs, searched, source_of
from tests.ui.running import click, labeled, open_page, run, turn_to, words

pytestmark = pytest.mark.slow

PROMISE = "With 95% confidence, the model accepts at least 95% of new positives like the labeled"


@pytest.fixture
def store():
    return Store()


def test_a_guarantee_is_recorded_with_the_choice(store, tmp_path, monkeypatch):
    source = source_of(blobs(120))
    analysis, result = searched(store, source, reserve=60)
    app = open_page("front", analysis=analysis)
    app.session_state["guarantee"] = True
    labeled(run(app).number_input, "Recall").set_value(95.0)  # sent together with the click
    app.session_state["guarantee"] = True
    click(app, "Use this threshold")

    criteria = Criteria.from_view(store.search(analysis).view, result.advisor)
    choice = criteria.choice(result.advisor)
    assert choice.threshold == result.guarantee(choice, 0.95).threshold
    assert choice.threshold < result.guarantee(choice, 0.9).threshold
    assert PROMISE in words(app) and PROMISE in words(turn_to(app, "apply"))
    assert "Guaranteed" in words(app) and "Your pick" not in words(app)
    assert PROMISE in report(result, choice) and "by hand" not in report(result, choice)

    result.fit(choice).save(tmp_path / "model.occ")
    provenance = occ.load(tmp_path / "model.occ").provenance
    assert PROMISE in provenance["sentence"] and provenance["guarantee"]["recall"] == 0.95

    monkeypatch.chdir(tmp_path)
    (tmp_path / source.name).write_bytes(source.file.data)
    exec(snippet(store, store.search(analysis), criteria), names := {})
    assert names["choice"] == choice


@pytest.mark.parametrize("guarantee", ["[0.99,0.95]", "[2.0,0.5]", "0.9", '["a","b"]'])
def test_a_link_cannot_claim_a_guarantee_that_does_not_hold(store, guarantee):
    analysis, result = searched(store, reserve=29)
    app = open_page("front", analysis=analysis, guarantee=guarantee)
    assert app.subheader[0].value == result.recommend().sentence


def test_another_goal_ends_a_guarantee_and_it_can_be_had_back(store):
    analysis, result = searched(store, reserve=29)
    app = open_page("front", analysis=analysis, guarantee="[0.9,0.95]")
    run(app.selectbox(key="goal").set_value("recall"))
    assert app.subheader[0].value == result.recommend("recall").sentence
    assert result.recommend(guarantee=0.9).sentence in words(click(app, "Back to my pick"))


def test_an_emptied_percent_box_keeps_the_goal(store):
    analysis, result = searched(store)
    app = open_page("front", analysis=analysis, goal="recall", target="0.7")
    run(labeled(app.number_input, "Percent").set_value(None))
    assert app.subheader[0].value == result.recommend("recall", 0.7).sentence
    assert labeled(app.number_input, "Percent").value == 70


def test_the_comparison_starts_with_the_choice_in_use(store):
    analysis, result = searched(store)
    worst = result.choose(int(result.ranked()[-1]))
    app = open_page("inspect", analysis=analysis, model=worst.model, threshold=worst.threshold)
    app.session_state["panel-3"] = True
    text = words(run(app))
    cards = text[text.index("In use") :]
    assert cards.index(f"Model {worst.model}:") < cards.index("Recommended")
    assert cards.index("Recommended") < cards.index(f"Model {result.best}:")
    for choice in (worst, result.recommend()):
        assert f"Threshold {choice.threshold:.4g}" in cards


def test_an_extension_keeps_the_pick(store):
    analysis, _ = searched(store)
    app = open_page("models", analysis=analysis, goal="recall", model="3", threshold="0.25")
    click(app, "Refine")
    view = store.search(analysis, 2).view
    assert (view["goal"], view["model"], view["threshold"]) == ("recall", 3, 0.25)


def test_a_new_search_keeps_the_goal_and_the_share_but_no_pick(store):
    analysis, _ = searched(store)
    app = open_page("search", analysis=analysis, goal="recall", target=0.7, share=0.2, model=3)
    click(app, "Run search")
    assert store.search(analysis, 2).view == {"goal": "recall", "target": 0.7, "share": 0.2}


def test_a_copy_of_a_shared_link_keeps_its_search_and_pick(monkeypatch):
    owner = Store(user="ann@x.test")
    analysis, result = searched(owner)
    owner.save_result(analysis, result)
    owner.share(analysis)
    monkeypatch.setattr("occ_core.ui.session.current_user", lambda: "bo@x.test")
    app = open_page("front", analysis=analysis, search="1", model="3", threshold="0.25")
    click(app, "Make my own copy")
    (copy,) = Store(user="bo@x.test").analyses()
    assert result.choose(3, 0.25).sentence in words(app)
    assert Store().search(copy.id, 1).view == {"model": 3, "threshold": 0.25}


@pytest.mark.parametrize(
    ("flags", "arguments"),
    [
        (
            "--goal recall=0.95 --share 0.3",
            {"goal": "recall", "value": 0.95, "positive_share": 0.3},
        ),
        ("--guarantee 0.9", {"guarantee": 0.9}),
    ],
)
def test_an_analysis_opens_with_the_choice_of_the_command_line(
    store, tmp_path, capsys, flags, arguments
):
    blobs().drop(columns="truth").to_csv(tmp_path / "rows.csv", index=False)
    assert main(["search", str(tmp_path / "rows.csv"), "--methods", "knndd", *flags.split()]) == 0
    (analysis,) = store.analyses()
    sentence = store.result(analysis.id).recommend(**arguments).sentence
    assert sentence in capsys.readouterr().out
    assert open_page("front", analysis=analysis.id).subheader[0].value == sentence

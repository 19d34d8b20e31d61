import ast
from pathlib import Path

import numpy as np
import pytest

from occ_core.data.examples import EXAMPLES
from occ_core.data.options import ReadOptions
from occ_core.data.roles import Roles
from occ_core.data.source import File, Source
from occ_core.reporting.snippet import snippet
from occ_core.searching.plan import extension_plan, make_plan
from occ_core.searching.run import assemble, run_plan
from occ_core.searching.settings import Settings
from occ_core.selection.criteria import Criteria
from occ_core.store.analyses import Store
from occ_core.store.rounds import learn
from tests.scenes import GRID, MARKUP, answer_truly, blobs, searched, source_of


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Store()


def finish(store, analysis, number, plan, skipped=None):
    """Do the worker's job. Skipping a method's tasks is what cancelling does."""
    done = {t.key: result for t, result in run_plan(plan) if t.specs[0].method != skipped}
    record = assemble(plan, done)
    store.folder(analysis).write_result(number, record)
    state = "cancelled" if skipped else "done"
    store.queue.end(store.search(analysis, number), state, len(record.matrix.specs))
    return record


def check_repeats(store, analysis, view):
    source, result = store.source(analysis), store.result(analysis)
    for file in filter(None, (source.file, source.unlabeled)):
        Path(file.name).write_bytes(file.data)
    criteria = Criteria.from_view(view, result.advisor)
    code, names = snippet(store, store.search(analysis), criteria), {}
    exec(code, names)
    np.testing.assert_array_equal(names["result"].scores, result.scores)
    assert names["choice"] == criteria.choice(result.advisor)
    assert names["scored"].equals(result.scored(criteria.choice(result.advisor)))
    return code


@pytest.mark.slow
def test_the_snippet_repeats_answers_and_learning(store):
    analysis, _ = searched(store)
    answer_truly(store, analysis, 25)
    assert "learned()" not in check_repeats(store, analysis, {})
    for _ in range(2):
        learn(store, store.search(analysis))
        check_repeats(store, analysis, {})
        answer_truly(store, analysis, 10)
    assert check_repeats(store, analysis, {"goal": "recall"}).count("learned()") == 2


@pytest.mark.parametrize(
    "view",
    [
        {},
        {"goal": "precision", "target": 0.7, "share": 0.25, "only": {"method": ["knndd"]}},
        {"model": 3, "threshold": -0.123456789},
    ],
)
def test_the_snippet_repeats_search_and_choice(store, view):
    analysis, _ = searched(store, folds=3, random_state=7, reserve=5, ensembles=True)
    check_repeats(store, analysis, view)


def test_it_repeats_two_files_with_their_options(store):
    table = blobs().drop(columns="truth")
    positives, others = (table[table["label"] == k].drop(columns="label") for k in (1, 0))
    first = File("a.csv", positives.to_csv(index=False).encode())
    text = "title\n" + others.to_csv(index=False, sep=";", decimal=",")
    second = File("b.csv", text.encode(), ReadOptions(delimiter=";", decimal=",", skip_rows=1))
    analysis, _ = searched(store, Source(first, second, Roles(ignore=("z",))))
    check_repeats(store, analysis, {})


def test_two_files_of_one_name_are_told_apart(store):
    table = blobs().drop(columns="truth")
    parts = (table[table["label"] == k].drop(columns="label") for k in (1, 0))
    first, second = (File("rows.csv", part.to_csv(index=False).encode()) for part in parts)
    analysis, result = searched(store, Source(first, second))
    Path("unlabeled").mkdir()
    Path("rows.csv").write_bytes(first.data)
    Path("unlabeled/rows.csv").write_bytes(second.data)
    exec(snippet(store, store.search(analysis), Criteria()), names := {})
    assert names["choice"] == result.recommend()


def test_it_repeats_a_cancelled_search_and_its_extension(store):
    analysis, settings = store.create(source_of(blobs())), Settings(grid=GRID, ensembles=True)
    plan = make_plan(store.dataset(analysis), settings)
    partial = finish(store, analysis, store.submit(analysis, settings), plan, "biased_svm")
    more = {"knndd": {"k": [12, 20]}}
    finish(store, analysis, store.extend(analysis, more), extension_plan(partial, more))
    assert "biased_svm" not in check_repeats(store, analysis, {})


def test_an_example_needs_no_file(store):
    analysis, result = searched(store, EXAMPLES["bananas"].source())
    exec(snippet(store, store.search(analysis), Criteria()), names := {})
    assert names["choice"] == result.recommend()


def test_names_cannot_become_code(store):
    name = "x'); print(\"out\") #\\'''\nimport os.csv"
    table = blobs().rename(columns={"label": MARKUP})
    analysis, _ = searched(store, source_of(table, name, label=MARKUP, truth="truth"))
    nodes = list(ast.walk(ast.parse(check_repeats(store, analysis, {}))))
    assert {name, MARKUP} <= {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert sum(isinstance(node, ast.Import) for node in nodes) == 1


def test_a_snippet_uses_top_level_names_only(store):
    analysis, _ = searched(store)
    assert "from occ_core" not in snippet(store, store.search(analysis), Criteria())


FROM_RELEASE_0_1 = """\
import occ_core as occ
from occ_core.data.examples import EXAMPLES
from occ_core.data.options import ReadOptions
from occ_core.data.roles import Roles
from occ_core.data.source import File, Source

source = Source(
    {file},
    roles=Roles(label='label', truth='truth'),
)
result = occ.search(source.dataset(), preset='quick', folds=3, reserve=5, random_state=7)
result = result.extend({{'knndd': {{'k': [12]}}}})
choice = result.{choice}
print(choice.sentence)

model = result.fit(choice)  # model.predict(new_rows), model.save("model.occ")
scored = result.scored(choice, model)  # a score and a verdict for every row
"""


@pytest.mark.parametrize(
    ("file", "choice"),
    [
        ("File.from_path('a.csv', ReadOptions(delimiter=','))", "choose(model=3, threshold=0.1)"),
        (
            "EXAMPLES['bananas'].source().file",
            "recommend(goal='recall', value=0.9, models=[0, 1], positive_share=0.2)",
        ),
    ],
)
def test_a_snippet_from_release_0_1_still_runs(store, file, choice):
    blobs().to_csv("a.csv", index=False)
    exec(FROM_RELEASE_0_1.format(file=file, choice=choice), names := {})
    scored = names["scored"]
    assert scored["accepted"].tolist() == (scored["score"] >= names["choice"].threshold).tolist()

import io
import zipfile

import numpy as np
import pytest

from occ_core.archive import read_archive, write_archive
from occ_core.errors import OccError
from occ_core.store.analyses import Store
from occ_core.store.execution import work_off
from occ_core.store.transfer import export_analysis, import_analysis
from tests.store.scenes import SOURCE, assert_same_result, searched, uninterrupted


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("here"), "ada@lab.example")
    analysis_id = searched(store, "Wetland")
    store.share(analysis_id)
    store.save_view(analysis_id, 1, {"model": 2})
    store.name_choice(analysis_id, 1, "Kept", {"model": 1}, "A note")
    export_analysis(store, analysis_id, file := io.BytesIO())
    return file.getvalue()


def test_an_export_opens_whole_on_another_server(exported, tmp_path):
    store = Store(tmp_path, "ben@lab.example")
    analysis = store.get(import_analysis(store, exported))
    assert (analysis.name, analysis.owner, analysis.shared) == ("Wetland", store.user, False)
    assert store.source(analysis.id) == SOURCE
    assert_same_result(store.result(analysis.id), uninterrupted())
    assert store.search(analysis.id).view == {"model": 2}
    assert [(c.name, c.note) for c in store.choices(analysis.id)] == [("Kept", "A note")]
    store.extend(analysis.id, {"knndd": {"k": [5]}})
    work_off(store.queue)
    assert store.status(analysis.id).state == "done"


def test_an_export_holds_no_pickle_and_no_address(exported):
    with zipfile.ZipFile(io.BytesIO(exported)) as archive:
        for name in set(archive.namelist()) - {"manifest.json"}:
            assert np.load(archive.open(name), allow_pickle=False).dtype.kind in "biuf"
    assert b"ada@" not in exported


def _search(state):
    return state["searches"][0]


DAMAGE = {
    "no data": lambda state: state.pop("dataset"),
    "short labels": lambda state: state["dataset"].update(y=state["dataset"]["y"][:5]),
    "short matrix": lambda state: _search(state)["result"]["matrix"].update(
        scores=np.zeros((1, 3))
    ),
    "scores not finite": lambda state: _search(state)["result"]["matrix"]["scores"].fill(np.nan),
    "rows out of range": lambda state: _search(state)["result"]["sample"]["rows"].fill(10**6),
    "folds out of range": lambda state: _search(state)["result"]["matrix"]["folds"].fill(-1),
    "a path for a number": lambda state: _search(state).update(number="../../x"),
    "a number twice": lambda state: state["searches"].append(_search(state)),
    "an array for a view": lambda state: _search(state).update(view={"model": np.zeros(2)}),
    "an endless time": lambda state: _search(state).update(queued=1e300),
    "a choice of no search": lambda state: state["choices"][0].update(search=7),
    "a search that extends itself": lambda state: _search(state).update(
        request={"base": 1, "grid": {}}
    ),
    "learning from no search": lambda state: _search(state)["request"].update(learned_from=7),
    "a choice twice": lambda state: state["choices"].append(state["choices"][0]),
    "a path for a file": lambda state: state["source"]["file"].update(data="rows.csv"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_file_whose_parts_do_not_fit_is_refused_and_leaves_nothing(exported, tmp_path, damage):
    state = read_archive(exported, "analysis")
    DAMAGE[damage](state)
    write_archive(file := io.BytesIO(), "analysis", state)
    store = Store(tmp_path)
    with pytest.raises(OccError):
        import_analysis(store, file.getvalue())
    assert store.analyses() == [] and not list(tmp_path.glob("*/*"))


def test_a_truncated_export_is_refused(exported, tmp_path):
    with pytest.raises(OccError, match="damaged"):
        import_analysis(Store(tmp_path), exported[:-100])

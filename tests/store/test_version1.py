"""What the first release stored must open in every later one."""

import json
import shutil

import pytest

from occ_core.store.analyses import Store
from occ_core.store.execution import work_off
from occ_core.store.transfer import import_analysis
from tests.store.make_version1 import FOLDER, facts


@pytest.mark.parametrize("kept_as", ["store", "export"])
def test_a_version_1_analysis_opens_whole_and_can_be_worked_on(tmp_path, kept_as):
    if kept_as == "store":
        shutil.copytree(FOLDER / "home", tmp_path, dirs_exist_ok=True)
    store = Store(tmp_path, "ada@lab.example")
    if kept_as == "export":
        import_analysis(store, FOLDER / "analysis.occa")
    [analysis] = store.analyses()
    assert facts(store, analysis.id) == json.loads((FOLDER / "facts.json").read_text())

    result = store.result(analysis.id)
    accepted = result.fit(result.recommend()).predict(result.dataset.X) > 0
    assert accepted[:70].mean() > accepted[70:].mean() + 0.3
    store.extend(analysis.id, {"knndd": {"k": [7]}})
    work_off(store.queue)
    assert len(store.result(analysis.id).models) > len(result.models)

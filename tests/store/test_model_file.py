import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import occ_core as occ
from occ_core.archive import read_archive, write_archive
from tests.store.make_model_files import FOLDER, NAMES, fit, outputs

LOAD_ALL = """
import json, pathlib, sys
import occ_core as occ
from tests.store.make_model_files import outputs
print(json.dumps({p.stem: outputs(occ.load(p)) for p in pathlib.Path(sys.argv[1]).iterdir()}))
"""


@pytest.mark.slow
def test_every_method_scores_the_same_in_a_new_process(tmp_path):
    expected = {}
    for name in NAMES:
        model = fit(name)
        model.save(tmp_path / f"{name}.occ")
        expected[name] = outputs(model)
    command = [sys.executable, "-c", LOAD_ALL, tmp_path]
    assert json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2])) == expected


@pytest.mark.parametrize("name", NAMES)
def test_a_file_of_version_1_scores_as_it_did(name):
    """For a new method, add its file with `python -m tests.store.make_model_files`."""
    expected = json.loads((FOLDER / f"{name}.json").read_text())
    found = outputs(occ.load(FOLDER / f"{name}.occ"))
    np.testing.assert_allclose(found["scores"], expected["scores"], rtol=1e-6, atol=1e-8)
    assert found["accepted"] == expected["accepted"]


@pytest.mark.parametrize("name", NAMES)
def test_a_file_holds_plain_data_and_no_class_path(name):
    with zipfile.ZipFile(FOLDER / f"{name}.occ") as archive:
        manifest, *arrays = archive.namelist()
        text = archive.read(manifest).decode()
        assert all(np.load(archive.open(array)).dtype.kind in "biuf" for array in arrays)
    assert {member["method"] for member in json.loads(text)["state"]["members"]} <= {*occ.METHODS}
    assert not any(package in text for package in ("occ_core", "sklearn", "numpy"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state.pop("encoder"),
        lambda state: state["members"].clear(),
        lambda state: state["members"][0].update(method="os.system"),
        lambda state: state["members"][0]["fitted"].clear(),
        lambda state: state["encoder"]["levels"][0].pop(),
        lambda state: state["profile"].update(low=np.zeros(2)),
        lambda state: state.update(threshold=float("nan")),
    ],
)
def test_a_damaged_model_is_refused_when_it_is_loaded(damage):
    state, file = read_archive(FOLDER / "gauss_dd.occ", "model"), io.BytesIO()
    damage(state)
    write_archive(file, "model", state)
    with pytest.raises(occ.OccError):
        occ.load(file.getvalue())

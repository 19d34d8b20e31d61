import io
import json
import pickle
import zipfile

import numpy as np
import pytest

from occ_core.archive import read_archive, write_archive
from occ_core.errors import OccError
from occ_core.migrations import VERSION

ONE_ARRAY = {"a": {"$array": "0.npy"}}


def archive_of(state=ONE_ARRAY, member=b"", compression=zipfile.ZIP_STORED, **fields):
    manifest = {"format": "occ", "kind": "model", "version": VERSION, "state": state} | fields
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        archive.writestr("manifest.json", json.dumps(manifest))
        archive.writestr("0.npy", member)
    return file.getvalue()


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def header_alone(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return file.getvalue()


def test_a_state_comes_back_as_it_was(tmp_path):
    state = {
        "arrays": [np.eye(3).T[::2], np.array([True]), np.zeros((0, 4), np.int8), np.array(2.5)],
        "plain": [None, True, np.float32(0.5), 2**70, "é\n", b"\0\xff", -np.inf, np.nan],
        "keys": {3: "a", "$array": "no file"},
    }
    write_archive(tmp_path / "a.occ", "model", state)
    np.testing.assert_equal(read_archive(tmp_path / "a.occ", "model"), state)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.occ"
    write_archive(path, "model", {"a": 1})
    with pytest.raises(TypeError):
        write_archive(path, "model", {"a": object()})
    assert read_archive(path, "model") == {"a": 1}
    assert list(tmp_path.iterdir()) == [path]


REFUSED = {
    "empty": (b"", "not an OCC Workbench model file"),
    "pickle": (pickle.dumps({"a": 1}), "not an OCC Workbench model file"),
    "pickled array": (archive_of(member=npy(np.array([{}]))), "damaged"),
    "cut off": (archive_of(member=npy(np.ones(9)))[:-9], "damaged"),
    "newer": (archive_of(version=VERSION + 1), "newer OCC Workbench"),
    "other kind": (archive_of(kind="analysis"), "kind 'analysis'"),
    "false shape": (archive_of(member=header_alone((10**6, 10**6))), "damaged"),
    "one array many times": (archive_of({"a": [ONE_ARRAY] * 2}, npy(np.ones(9))), "damaged"),
    "bomb": (archive_of(ONE_ARRAY, npy(np.zeros(10**6)), zipfile.ZIP_DEFLATED), "limit"),
    "bzip2": (archive_of(ONE_ARRAY, npy(np.ones(9)), zipfile.ZIP_BZIP2), "damaged"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused(case):
    data, message = REFUSED[case]
    with pytest.raises(OccError, match=message):
        read_archive(data, "model")

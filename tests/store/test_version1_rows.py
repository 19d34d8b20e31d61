import numpy as np
import pytest

from occ_core.archive import read_archive
from occ_core.data.source import Source
from occ_core.migrations import migrated
from occ_core.store.folder import Folder
from tests.store.make_version1_rows import FOLDER

ROWS = {"footnotes": 33, "swallowed": 15, "first_row": 30, "two_files": 31}


@pytest.mark.parametrize("is_exported", [False, True])
@pytest.mark.parametrize("name", ROWS)
def test_the_rows_of_an_old_analysis_line_up_with_its_dataset(name, is_exported):
    folder = Folder(FOLDER / name)
    source, dataset = folder.source(), folder.dataset()
    if is_exported:
        parts = {k: read_archive(folder.path / f"{k}.zip", k) for k in ("source", "dataset")}
        source = Source.from_state(migrated(parts | {"searches": []}, "analysis", 1)["source"])
    rows = source.rows()
    assert len(rows) == ROWS[name]
    np.testing.assert_array_equal(rows["a"].astype(float), dataset.X["a"])

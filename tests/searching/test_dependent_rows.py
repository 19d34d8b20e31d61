import json

import numpy as np
import pandas as pd
import pytest

import occ_core as occ
from occ_core.cli import main
from occ_core.errors import OccError


@pytest.fixture
def farms():
    rng = np.random.default_rng(0)
    farm = np.arange(240) % 8
    values = rng.normal(size=(240, 2)) + rng.normal(size=(8, 2))[farm]
    return pd.DataFrame(values, columns=["a", "b"]).assign(farm=farm)


def test_a_data_frame_gets_the_same_folds_as_named_or_given_groups(farms):
    def search(X, **how):
        return occ.search(X, methods=["gauss_dd"], **how)

    found = search(farms)
    assert any("8 groups" in note for note in found.notes)
    assert [finding.kind for finding in found.findings] == ["few_groups"]
    for told in (search(farms, groups="farm"), search(farms[["a", "b"]], groups=farms["farm"])):
        assert np.array_equal(told.scores, found.scores)
    assert search(farms, random_folds=True).matrix.groups is None
    assert search(found.dataset, random_folds=True).matrix.groups is None
    with pytest.raises(OccError, match="both random and given"):
        search(farms, groups="farm", random_folds=True)


def test_the_command_line_says_what_it_chose_and_offers_random_folds(
    farms, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("OCC_HOME", str(tmp_path))
    farms.to_csv(tmp_path / "farms.csv", index=False)
    command = ["search", str(tmp_path / "farms.csv"), "--positives-only", "--methods", "gauss_dd"]
    assert main(command) == 0
    said = capsys.readouterr().err
    assert "'farm': 8 groups" in said
    assert "--random-folds" in said
    assert main([*command, "--random-folds", "--json"]) == 0
    assert "Folds are random, as asked." in json.loads(capsys.readouterr().out)["notes"]

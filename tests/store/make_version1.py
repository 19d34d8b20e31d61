"""Writes tests/store/version1: `python -m tests.store.make_version1`.

Those files stand for what users have on their disks. Once a release has shipped they must never
be written again; a new format gets a folder of its own beside them.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from occ_core.data.roles import Roles
from occ_core.data.source import File, Source
from occ_core.searching.settings import Settings
from occ_core.store.analyses import Store
from occ_core.store.execution import work_off
from occ_core.store.transfer import export_analysis

FOLDER = Path(__file__).parent / "version1"


def source():
    rng = np.random.default_rng(0)
    member = np.arange(160) < 70
    table = {
        "label": np.where(np.arange(160) < 40, "wetland", ""),
        "depth": (rng.normal(size=160) + 2 * member).round(2),
        "slope": np.where(rng.random(160) < 0.1, np.nan, rng.normal(size=160) - member).round(2),
        "soil": rng.choice(["peat", "clay", "sand"], 160),
        "visited": np.datetime64("2020-01-01") + rng.integers(20, size=160),
    }
    data = pd.DataFrame(table).to_csv(index=False).encode()
    return Source(File("plots.csv", data), roles=Roles(label="label", positive=("wetland",)))


def facts(store, analysis_id):
    """What a user would miss, as JSON."""
    results = [store.result(analysis_id, number) for number in (1, 2)]
    return {
        "name": store.get(analysis_id).name,
        "rows": store.source(analysis_id).rows().shape[0],
        "features": store.dataset(analysis_id).features,
        "methods": [result.models["method"].tolist() for result in results],
        "first_scores": [result.scores[:, 0].tolist() for result in results],
        "failures": len(results[0].failures),
        "view": store.search(analysis_id).view,
        "choices": [[c.search, c.name, c.note, c.view] for c in store.choices(analysis_id)],
    }


def main():
    shutil.rmtree(FOLDER, ignore_errors=True)
    store = Store(FOLDER / "home", "ada@lab.example")
    analysis_id = store.create(source(), "Wetland plots")
    grid = {"gauss_dd": {}, "knndd": {"k": [-5, 1, 5]}, "logistic": {}}
    store.submit(analysis_id, Settings(grid=grid, folds=3, reserve=5, ensembles=True))
    work_off(store.queue)
    store.extend(analysis_id, {"knndd": {"k": [9]}})
    work_off(store.queue)
    store.share(analysis_id)
    store.save_view(analysis_id, 2, {"model": 1, "threshold": -0.5})
    store.name_choice(analysis_id, 1, "For the map", {"model": 2, "threshold": 0.25}, "Cautious")
    export_analysis(store, analysis_id, FOLDER / "analysis.occa")
    (FOLDER / "facts.json").write_text(json.dumps(facts(store, analysis_id), indent=1) + "\n")
    for lock in store.home.glob("*.lock"):
        lock.unlink()


if __name__ == "__main__":
    main()

"""Adds what tests/store/model_files lacks: `python -m tests.store.make_model_files`.

Those files stand for models that users have saved, so one that exists is never written again.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import occ_core as occ
from occ_core.applying.scoring import score_table
from tests.data.tables import dataset_of, survey, to_csv

FOLDER = Path(__file__).parent / "model_files"
ROWS = FOLDER / "rows.csv"
NAMES = [*occ.METHODS, "ensemble"]


def fit(name):
    """A small model of one method, on columns of every kind."""
    dataset = dataset_of(survey(90))
    methods = ["gauss_dd", "knndd", "logistic"] if name == "ensemble" else [name]
    has_trees = name in occ.METHODS and "n_estimators" in occ.make(name).get_params()
    grid = {name: {"n_estimators": [10]}} if has_trees else None
    settings = {"methods": methods, "grid": grid, "folds": 3, "ensembles": len(methods) > 1}
    result = occ.search(dataset.X, dataset.y, **settings)
    return result.fit(result.recommend(models=result.models.index[result.models["method"] == name]))


def outputs(model):
    scored = score_table(model, ROWS)
    return {
        "scores": scored.verdicts["score"].tolist(),
        "accepted": scored.verdicts["accepted"].astype(bool).tolist(),
    }


def main():
    FOLDER.mkdir(exist_ok=True)
    if not ROWS.exists():
        odd = survey(2).assign(site=["elsewhere", None], depth=[-9999, np.nan])
        ROWS.write_bytes(to_csv(pd.concat([survey(12, seed=1), odd])).encode())
    for name in NAMES:
        if not (path := FOLDER / f"{name}.occ").exists():
            model = fit(name)
            path.with_suffix(".json").write_text(json.dumps(outputs(model)) + "\n")
            model.save(path)
            print(path.name)


if __name__ == "__main__":
    main()

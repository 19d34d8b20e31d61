"""How right and how fast a row's reasons are, beside shap's permutation explainer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import occ_core as occ
from benchmarks.tasks import synthetic_task
from benchmarks.timing import print_table, timed
from occ_core.arrays import Floats

FAULT_BEGINS = 160
TRUE_ROWS, TRUE_EVALUATIONS = 10, 10_000  # shap with twenty times its default effort is the truth


def run(data: Path, quick: bool) -> None:
    _planted(data)
    _plant(data)
    _beside_shap(100 if quick else 1_000)


def _planted(data: Path) -> None:
    """One column of a good row is moved by six standard deviations. Does it come first?"""
    landsat = pd.read_csv(data / "landsat.csv.gz")
    soil = landsat[landsat["cover"] == "grey soil"].drop(columns="cover")
    tables = {
        "plant": (pd.read_csv(data / "plant" / "d00.csv"), _plant_rows(data, "00")),
        "Landsat grey soil": (soil[:800], soil[800:]),
    }
    rows = []
    for name, (good, fresh) in tables.items():
        model, rng = occ.search(good).fit(), np.random.default_rng(0)
        fresh = fresh[model.features].sample(300, random_state=0)
        causes = rng.integers(fresh.shape[1], size=len(fresh))
        step = 6 * good[model.features].std().to_numpy() * rng.choice([-1, 1], (len(fresh), 1))
        added = model.explain(fresh + step * np.eye(fresh.shape[1])[causes])
        rows.append([name, f"{np.mean(added.to_numpy().argmin(axis=1) == causes):.1%}"])
    print_table(["table", "the planted cause comes first"], rows)


def _plant(data: Path) -> None:
    result = occ.search(pd.read_csv(data / "plant" / "d00.csv"))
    model, rows = result.fit(result.recommend("recall", 0.99)), []
    for fault in ("04", "11"):
        faulty = _plant_rows(data, fault)[FAULT_BEGINS:]
        first = model.explain(faulty[model.predict(faulty) < 0]).idxmin(axis=1)
        shares = first.value_counts(normalize=True).head(2)
        rows.append([fault, ", ".join(f"{name} {share:.0%}" for name, share in shares.items())])
    print_table(["fault", "first reason of its alarms"], rows)


def _plant_rows(data: Path, fault: str) -> pd.DataFrame:
    return pd.read_csv(data / "plant" / f"d{fault}_te.csv.gz")


def _beside_shap(count: int) -> None:
    """The same model and the same reference rows. shap gets the encoded rows, as we do."""
    task = synthetic_task(200, 2_000, 50)
    model, X = occ.search(task.X, task.y).fit(), task.X_test[:count]
    shap = partial(_shap_values, model.score_encoded, model.reference.rows)
    encoded = model.encoder.transform(X)
    truth = shap(encoded[:TRUE_ROWS], TRUE_EVALUATIONS)
    model.explain(X[:2])
    runs = {
        "OCC Workbench": timed(lambda: model.explain(X)[model.encoder.columns].to_numpy()),
        "shap, default effort": timed(lambda: shap(encoded, 500)),
    }
    rows = [
        [
            name,
            f"{seconds:.1f}",
            f"{seconds / runs['shap, default effort'][0]:.2f}",
            f"{np.linalg.norm(values[:TRUE_ROWS] - truth) / np.linalg.norm(truth):.1%}",
        ]
        for name, (seconds, values) in runs.items()
    ]
    print_table([f"{count:,} rows × 50 columns", "seconds", "of shap's time", "error"], rows)


def _shap_values(
    score: Callable[[Floats], Floats], reference: Floats, rows: Floats, evaluations: int
) -> Floats:
    import shap  # here, so that the other benchmarks run without it

    explainer = shap.PermutationExplainer(score, shap.maskers.Independent(reference), seed=0)
    return np.asarray(explainer(rows, max_evals=evaluations, silent=True).values)

"""A result's tables as the pages and the report show them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.figures.candidates import Candidates
from occ_core.figures.parameters import ranked_models, value_name, value_names
from occ_core.reporting.summary import method_title
from occ_core.searching.result import SearchResult
from occ_core.selection.metrics import METRICS, estimated_f1, estimated_precision
from occ_core.selection.subfronts import SubFront

COLUMNS_SHOWN = 100

# The heading of each column, and its term in the glossary.
HEADINGS = {
    "rank": ("Rank", "rank"),
    "model": ("Model", None),
    "method": ("Method", None),
    "parameters": ("Parameters", None),
    "label": ("Method and parameters", None),
    "threshold": ("Threshold", "threshold"),
    "own": ("Own threshold", "own"),
    "tpr": ("TPR", "tpr"),
    "ppp": ("PPP", "ppp"),
    "precision": ("Est. precision", "precision"),
    "f1": ("Est. F1", "f1"),
    "tied": ("Tied with best", "tied"),
    "on_front": ("On front", "front"),
    **{name: (name, name) for name in ("puAuc", "puF", "puF1", "puP", "pn")},
}


def front_table(candidates: Candidates, share: float | None) -> pd.DataFrame:
    front = candidates.front
    table = front[["tpr", "ppp"]].copy()
    if share is not None:
        flagged = (front["ppp"] - candidates.weight * front["tpr"]) / (1 - candidates.weight)
        table["precision"] = estimated_precision(front["tpr"], flagged, share)
        table["f1"] = estimated_f1(front["tpr"], flagged, share)
    labels = [candidates.labels[model] for model in front["model"]]
    return table.join(front[["puF", "threshold", "model"]]).assign(label=labels)


def model_table(result: SearchResult, candidates: Candidates, spread: bool = False) -> pd.DataFrame:
    """The candidates' models, best first. If they share a method, each parameter has a column."""
    models = ranked_models(result)
    models = models[models.index.isin(candidates.own["model"])]
    table = pd.DataFrame({"model": models.index, "method": models["method"].map(method_title)})
    table.insert(0, "rank", models["rank"])
    if models["method"].nunique() == 1:
        for name, values in result.parameters.loc[models.index].iloc[:, 1:].items():
            if values.notna().any():
                table[name] = values if values.dtype.kind in "iuf" else value_names(values)
    else:
        specs = [result.specs[model] for model in models.index]
        table["parameters"] = [spec.label.removeprefix(spec.method)[2:-1] for spec in specs]
    table["puAuc"] = models["puAuc"]
    table["tied"] = models.index.isin(result.tied)
    table["on_front"] = models.index.isin(candidates.front_models)
    table["own"] = models["threshold"]
    metrics = [name for name in METRICS if name != "puAuc"]
    table = table.join(models[[*metrics, *[f"{name}SD" for name in METRICS] * spread]])
    return table.reset_index(drop=True)


def sub_front_table(by: str, parts: Sequence[SubFront]) -> pd.DataFrame:
    rows = [
        (value_name(part.value), len(part.models), part.fits_saved, part.mean_loss, part.worst_loss)
        for part in sorted(parts, key=lambda part: part.mean_loss)
    ]
    return pd.DataFrame(rows, columns=[by, "Models", "Fits saved", "Mean loss", "Worst loss"])


def nearest_rows(result: SearchResult, model: int, threshold: float, count: int) -> Ints:
    """Positions in `result.rows` of the scores closest to the threshold, closest first."""
    return np.argsort(np.abs(result.scores[model] - threshold), kind="stable")[:count]


def top_rows(result: SearchResult, model: int, count: int) -> Ints:
    """Positions in `result.rows` of the best unlabeled rows, or of any if there are none."""
    among = np.flatnonzero((result.y == 0) | (result.dataset.unlabeled == 0))
    return among[np.argsort(-result.scores[model, among], kind="stable")[:count]]


def with_scores(
    rows: pd.DataFrame, numbers: Ints, scores: Floats, threshold: float
) -> pd.DataFrame:
    """Some of a file's rows, led by their number (from 1), score and verdict."""
    lead = pd.DataFrame({"row": numbers + 1, "score": scores, "accepted": scores >= threshold})
    own = rows.iloc[numbers, :COLUMNS_SHOWN].reset_index(drop=True)
    return lead.merge(own, left_index=True, right_index=True, suffixes=("", " (in the file)"))

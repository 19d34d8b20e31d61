"""A result's tables as the pages and the report show them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.figures.candidates import Candidates
from occ_core.figures.parameters import method_title, ranked_models
from occ_core.searching.result import SearchResult
from occ_core.selection.background import Background
from occ_core.selection.choice import Choice
from occ_core.selection.evaluation import Evaluation
from occ_core.selection.metrics import METRICS
from occ_core.selection.parameters import value_name, value_names
from occ_core.selection.subfronts import SubFront

COLUMNS_SHOWN = 100

_HEADINGS = {
    "rank": ("Rank", "rank"),
    "model": ("Model", None),
    "method": ("Method", None),
    "parameters": ("Parameters", None),
    "label": ("Method and parameters", None),
    "threshold": ("Threshold", "threshold"),
    "own": ("Own threshold", "own"),
    "tpr": ("Held-out TPR", "tpr"),
    "ppp": ("PPP", "ppp"),
    "pooled_ppp": ("Pooled PPP", "pooled"),
    "recall": ("Positives found", "recall"),
    "precision": ("Est. precision", "precision"),
    "f1": ("Est. F1", "f1"),
    "tied": ("Tied with best", "tied"),
    "on_front": ("On front", "front"),
    **{name: (name, name) for name in ("puAuc", "puF", "puF1", "puP", "pn")},
}


def heading(column: str, background: Background, measured: bool = False) -> tuple[str, str | None]:
    """A column's heading, and its term in the glossary."""
    if column == "ppp" and not background.hides_positives:
        return background.wording.title, background.wording.term
    title, term = _HEADINGS.get(column, (column, None))
    return title.replace("Est.", "Measured") if measured else title, term


def front_table(result: SearchResult, candidates: Candidates, share: float | None) -> pd.DataFrame:
    """Each point with the figures that it has as a choice, given the entered `share` if any."""
    front = result.advisor.with_figures(candidates.front, share)
    if candidates.weight:
        front["pooled_ppp"] = front["ppp"]
        front["ppp"] = (front["ppp"] - candidates.weight * front["tpr"]) / (1 - candidates.weight)
    if "precision" in front:
        front.loc[front["ppp"] < 1e-12, ["precision", "f1"]] = np.nan  # no row to be right about
    order = ["recall", "ppp", "precision", "f1", "tpr", "pooled_ppp", "puF", "threshold", "model"]
    labels = [candidates.labels[model] for model in front["model"]]
    return front[[name for name in order if name in front]].assign(label=labels)


def model_table(result: SearchResult, candidates: Candidates, spread: bool = False) -> pd.DataFrame:
    """The candidates' models, best first. If they share a method, each parameter has a column."""
    models = ranked_models(result)
    models = models[models.index.isin(candidates.own["model"])]
    table = pd.DataFrame({"model": models.index, "method": models["method"].map(method_title)})
    table.insert(0, "rank", models["rank"])
    if models["method"].nunique() == 1:
        for name, values in result.matrix.parameters.loc[models.index].iloc[:, 1:].items():
            if values.notna().any():
                table[name] = values if values.dtype.kind in "iuf" else value_names(values)
    else:
        specs = [result.matrix.specs[model] for model in models.index]
        table["parameters"] = [spec.params_text for spec in specs]
    table["puAuc"] = models["puAuc"]
    table["tied"] = models.index.isin(result.tied)
    table["on_front"] = models.index.isin(candidates.front_models)
    table["own"] = models["threshold"]
    metrics = [name for name in METRICS if name != "puAuc"]
    deviations = [f"{name}SD" for name in METRICS] if spread else []
    table = table.join(models[[*metrics, *deviations]])
    return naming_pooled(table, result.matrix.conventions.pooled).reset_index(drop=True)


def naming_pooled(table: pd.DataFrame, is_pooled: bool) -> pd.DataFrame:
    """A pooled PPP under a name of its own, so that nobody takes it for the usual one."""
    names = {"ppp": "pooled_ppp", "pppSD": "pooled_pppSD"}
    return table.rename(columns=names) if is_pooled else table


def sub_front_table(by: str, parts: Sequence[SubFront]) -> pd.DataFrame:
    rows = [
        (value_name(part.value), len(part.models), part.fits_saved, part.mean_loss, part.worst_loss)
        for part in sorted(parts, key=lambda part: part.mean_loss)
    ]
    return pd.DataFrame(rows, columns=[by, "Models", "Fits saved", "Mean loss", "Worst loss"])


def evaluation_tables(evaluation: Evaluation, choice: Choice) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The choice's figures beside the true ones, and the confusion matrix, both as text."""
    beside = evaluation.beside(choice).map("{:.1%}".format, na_action="ignore").astype(object)
    beside = beside.fillna({"true": "cannot tell"}).fillna("")
    if choice.measured:
        beside = beside.rename(columns={"estimated": "measured"})
    confusion = evaluation.confusion.map("{:,}".format).rename(index="Truly {}".format)
    return beside.rename(columns=str.capitalize), confusion.rename(columns=str.capitalize)


def nearest_rows(y: Ints, scored: pd.DataFrame, threshold: float, count: int) -> Ints:
    """The unlabeled rows closest to the threshold, closest first."""
    return _first_unlabeled(y, np.abs(scored["score"].to_numpy() - threshold), count)


def top_rows(y: Ints, scored: pd.DataFrame, count: int, highest: bool = True) -> Ints:
    """The unlabeled rows with the highest scores, or with the lowest."""
    scores = scored["score"].to_numpy()
    return _first_unlabeled(y, -scores if highest else scores, count)


def with_scores(rows: pd.DataFrame, scored: pd.DataFrame, numbers: Ints) -> pd.DataFrame:
    """Some of a file's rows, led by their number (from 1) and what `scored` says of them."""
    lead = scored.iloc[numbers].astype({"accepted": bool}).reset_index(drop=True)
    lead.insert(0, "row", numbers + 1)
    own = rows.iloc[numbers, :COLUMNS_SHOWN].reset_index(drop=True)
    return lead.merge(own, left_index=True, right_index=True, suffixes=("", " (in the file)"))


def _first_unlabeled(y: Ints, order: Floats, count: int) -> Ints:
    """If no row is unlabeled, all rows count."""
    among = np.flatnonzero(y == 0) if (y == 0).any() else np.arange(len(y))
    return among[np.argsort(order[among], kind="stable")[:count]]

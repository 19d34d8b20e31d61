"""ROC and precision-recall curves on rows whose class is known."""

import pandas as pd
import plotly.graph_objects as go

from occ_core.figures.theme import CHOICE, POSITIVE, UNLABELED, themed
from occ_core.figures.thinning import spaced
from occ_core.selection.evaluation import Evaluation

LINE_POINTS = 1000


def roc_figure(evaluation: Evaluation) -> go.Figure:
    negatives = evaluation.confusion.loc["negative"]
    point = negatives["accepted"] / negatives.sum(), evaluation.recall
    titles = "Negatives accepted (false positive rate)", "Positives found (recall)"
    return _curve(evaluation.roc[["fpr", "tpr"]], titles, point, chance=(0, 1))


def precision_recall_figure(evaluation: Evaluation) -> go.Figure:
    curve, share = evaluation.precision_recall[["recall", "precision"]], evaluation.positive_share
    point = evaluation.recall, evaluation.precision
    return _curve(curve, ("Positives found (recall)", "Precision"), point, chance=(share, share))


def _curve(
    curve: pd.DataFrame,
    titles: tuple[str, str],
    point: tuple[float, float],
    chance: tuple[float, float],
) -> go.Figure:
    x, y = curve.to_numpy()[spaced(len(curve), LINE_POINTS)].T
    ring = {"color": CHOICE, "size": 16, "symbol": "circle-open", "line": {"width": 3}}
    dotted = {"color": UNLABELED, "width": 1, "dash": "dot"}
    traces = [
        {"x": x, "y": y, "name": "Every threshold", "mode": "lines", "line": {"color": POSITIVE}},
        {"x": point[:1], "y": point[1:], "name": "Choice", "mode": "markers", "marker": ring},
        {"x": [0, 1], "y": chance, "name": "Guessing", "mode": "lines", "line": dotted},
    ]
    rates = {"range": [-0.03, 1.04], "tickformat": ".0%", "hoverformat": ".1%"}
    return themed(
        traces, 340, xaxis={"title": titles[0], **rates}, yaxis={"title": titles[1], **rates}
    )

"""The Pareto front among all candidates."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from occ_core.figures.candidates import Candidates
from occ_core.figures.theme import (
    CHOICE,
    CORNER_HOVER,
    DASHES,
    FRONT,
    MODEL,
    MOVING,
    SERIES,
    UNLABELED,
    faded,
    literal,
    themed,
)
from occ_core.figures.thinning import spaced
from occ_core.selection.choice import Choice
from occ_core.selection.parameters import value_name
from occ_core.selection.subfronts import SubFront

LINE_POINTS = 250
OWN_POINTS = 600
SUB_FRONTS = 30
PRECISIONS = (0.9, 0.7, 0.5, 0.25, 0.1)
LABEL_GAP = 0.06  # of the axis

# Plotly gives a click to the smallest marker under it, and among equals to the last one drawn.
# It counts all markers up to this size as equal, so the front wins.
MARKER = 6
_QUIET_LABEL = {"showarrow": False, "yshift": 12, "font": {"color": UNLABELED, "size": 12}}
_OF_CHOICE = {"meta": MOVING, "hoverinfo": "skip"}
# Lines from the point under the mouse to the axes.
_GUIDES = {"showspikes": True, "spikethickness": -1, "spikedash": "solid", "spikecolor": UNLABELED}
_RATES = "TPR %{y:.1%}, PPP %{x:.2%}<br>Threshold %{customdata[1]:.4g}<extra></extra>"


def front_figure(
    candidates: Candidates,
    choice: Choice | None = None,
    *,
    curve: pd.DataFrame | None = None,
    sub_fronts: Sequence[SubFront] = (),
    height: int = 480,
) -> go.Figure:
    """`curve` is the chosen model's, from `result.curve`.

    A point's `customdata` is its model and threshold.
    """
    quiet = 0.4 if sub_fronts else 1.0
    own = candidates.own.iloc[spaced(len(candidates.own), OWN_POINTS)]
    traces = [
        _band(candidates),
        _points(candidates.cloud, "Candidates", UNLABELED, size=4, opacity=0.45 * quiet),
        _points(own, "Own thresholds", MODEL, candidates.labels, symbol="diamond", opacity=quiet),
        *(_sub_front(part, place) for place, part in enumerate(sub_fronts[:SUB_FRONTS])),
        _steps(candidates.front, "Pareto front", FRONT, candidates.labels) | {"legendrank": 1},
    ]
    if candidates.weight:
        for trace in filter(lambda trace: "hovertemplate" in trace, traces):
            trace["hovertemplate"] = trace["hovertemplate"].replace(", PPP", ", pooled PPP")
    extent = candidates.extent
    labels: list[dict[str, Any]] = []
    if choice:
        x = float(candidates.position(choice.tpr, choice.ppp))
        extent = extent if x < extent else min(1.0, 1.25 * x)
        if curve is not None:
            traces.insert(-1, _curve(candidates, curve))
        traces.append(_ring(x, choice.tpr))
    # These lines take the labeled positives' TPR for the recall, which checked rows overrule.
    if choice and choice.share and choice.has_figures and not choice.measured:
        lines, labels = _precision_lines(candidates, choice.share.value, extent)
        traces.insert(1, lines)
    xaxis = {"title": candidates.axis, "range": [-0.015 * extent, extent * 1.01]}
    yaxis = {
        "title": "Held-out positives accepted (TPR)",
        "range": [-0.02, 1.08],
        "tickformat": ".0%",
    }
    return themed(
        traces,
        height,
        xaxis=xaxis | {"tickformat": ".3~%"} | _GUIDES,
        yaxis=yaxis | _GUIDES,
        annotations=labels,
        meta=CORNER_HOVER,
        legend2={"x": 0.98, "xanchor": "right", "y": 0.03, "yanchor": "bottom", "maxheight": 0.7},
    )


def _points(
    table: pd.DataFrame, name: str, colour: str, labels: Sequence[str] = (), **marker: Any
) -> dict[str, Any]:
    trace = {
        "x": table["ppp"].to_numpy(np.float32),
        "y": table["tpr"].to_numpy(np.float32),
        "customdata": table[["model", "threshold"]].to_numpy(float),
        "name": name,
        "mode": "markers",
        "marker": {"color": colour, "size": MARKER, **marker},
        "hovertemplate": "Model %{customdata[0]}" + f"{': %{text}' if labels else ''}<br>{_RATES}",
    }
    return trace | (
        {"text": [literal(labels[model]) for model in table["model"]]} if labels else {}
    )


def _steps(front: pd.DataFrame, name: str, colour: str, labels: Sequence[str]) -> dict[str, Any]:
    drawn = front.iloc[spaced(len(front), LINE_POINTS)]
    trace = _points(drawn, name, colour, labels, line={"color": colour, "width": 1.5})
    return trace | {"mode": "lines+markers", "line": {"color": colour, "width": 2, "shape": "vh"}}


def _sub_front(part: SubFront, place: int) -> dict[str, Any]:
    colour, dash = SERIES[place % len(SERIES)], DASHES[place % len(DASHES)]
    trace = _steps(part.front, literal(value_name(part.value)), colour, ())
    return trace | {"mode": "lines", "line": trace["line"] | {"dash": dash}, "legend": "legend2"}


def _band(candidates: Candidates) -> dict[str, Any]:
    band = candidates.band
    return {
        "x": np.r_[band["low"], band["high"][::-1]],
        "y": np.r_[band["tpr"], band["tpr"][::-1]],
        "name": "90% band, unfiltered" if candidates.filtered else "90% band",
        "mode": "none",
        "fill": "toself",
        "fillcolor": faded(FRONT, 0.16),
        "hoverinfo": "skip",
        "legendrank": 2,
    }


def _precision_lines(
    candidates: Candidates, share: float, extent: float
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Precision is share × TPR / PPP, so each of its levels is a ray from the origin."""
    x, y, labels, last = [], [], [], 0.0
    for precision in PRECISIONS:
        top = float(candidates.position(1.0, share / precision))
        if last + LABEL_GAP * extent <= top <= min(1.0, 2.5 * extent):
            tpr = min(1.0, 0.96 * extent / top)  # where the ray leaves the view
            x += [0, top, None]
            y += [0, 1, None]
            labels.append({"x": tpr * top, "y": tpr, "text": f"{precision:.0%}", **_QUIET_LABEL})
            last = top
    line = {"color": UNLABELED, "width": 1, "dash": "dot"}
    trace = {"x": x, "y": y, "name": "Est. precision", "mode": "lines", "line": line}
    return trace | {"hoverinfo": "skip", "legendrank": 2000}, labels


def _curve(candidates: Candidates, curve: pd.DataFrame) -> dict[str, Any]:
    tpr, ppp = curve[["tpr", "ppp"]].to_numpy()[spaced(len(curve), LINE_POINTS)].T
    line = {"color": CHOICE, "width": 1.5, "shape": "hv"}
    points = {"x": candidates.position(tpr, ppp).tolist(), "y": tpr.tolist()}
    return {**points, "showlegend": False, "mode": "lines", "line": line, **_OF_CHOICE}


def _ring(x: float, y: float) -> dict[str, Any]:
    marker = {"color": CHOICE, "size": 20, "symbol": "circle-open", "line": {"width": 4}}
    ring = {"x": [x], "y": [y], "name": "Choice", "mode": "markers", "marker": marker}
    return ring | _OF_CHOICE | {"legendrank": 0}

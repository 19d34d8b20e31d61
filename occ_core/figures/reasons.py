"""Why a row scores as it does, and how the score depends on each column."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from occ_core.applying.responses import Response
from occ_core.figures.theme import (
    CHOICE,
    MODEL,
    NEGATIVE,
    POSITIVE,
    UNLABELED,
    faded,
    literal,
    names_down,
    themed,
)

REASONS_SHOWN = 8


def reasons_figure(reasons: pd.DataFrame) -> go.Figure:
    """The top of `reasons_of_row`, as bars that raise or lower the score."""
    top = reasons.head(REASONS_SHOWN)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": top["contribution"],
        "y": list(range(len(top))),
        "marker": {"color": np.where(top["contribution"] > 0, POSITIVE, NEGATIVE)},
        "hovertemplate": "%{x:+.3g}<extra></extra>",
    }
    labels = [
        f"<b>{literal(row.column[:40])}</b> is {literal(row.value[:30])}"
        + (f"<br>positives: {literal(row.usual[:60])}" if row.usual else "")
        for row in top.itertuples()
    ]
    return themed(
        [bars],
        100 + 40 * len(top),
        xaxis={"title": "← lowers the score · raises it →", "zeroline": True},
        yaxis=names_down(labels),
    )


def response_figures(
    responses: Sequence[Response], threshold: float, others: str
) -> list[go.Figure]:
    """One per column, all on one scale of scores. `others` names the rows that are no positives."""
    ends = [threshold, *(end for each in responses for end in (each.low.min(), each.high.max()))]
    margin = 0.05 * np.ptp(ends) or 1.0
    scale = [min(ends) - margin, max(ends) + margin]
    return [_response_figure(each, threshold, others, scale) for each in responses]


def _response_figure(
    response: Response, threshold: float, others: str, scale: list[float]
) -> go.Figure:
    is_category = response.kind == "category"
    x: list[Any] = list(range(len(response.values))) if is_category else response.values
    groups = [(others, response.others, UNLABELED), ("Positives", response.positives, POSITIVE)]
    beneath = [
        {
            "type": "bar",
            **{"x": x, "y": shares, "yaxis": "y2", "name": name},
            "marker": {"color": faded(colour, 0.6), "line": {"width": 0}},
            "hovertemplate": f"%{{y:.1%}} of {name.lower()}<extra></extra>",
        }
        for name, shares, colour in groups
        if shares is not None
    ]
    curve = {"x": x, "y": response.score, "showlegend": False, "line": {"color": MODEL}}
    curve["hovertemplate"] = "Score %{y:.3g}<extra></extra>"
    xaxis: dict[str, Any] = {"title": literal(response.column[:60]), "anchor": "y2"}
    if is_category:
        whiskers = {"array": response.high - response.score, "color": MODEL, "width": 0}
        whiskers["arrayminus"] = response.score - response.low
        traces = [curve | {"mode": "markers", "marker": {"color": MODEL}, "error_y": whiskers}]
        xaxis |= {"tickvals": x, "ticktext": [literal(str(v)[:20]) for v in response.values]}
    else:
        band = {"x": x + x[::-1], "y": np.r_[response.low, response.high[::-1]], "mode": "none"}
        band |= {"fill": "toself", "fillcolor": faded(MODEL, 0.18), "hoverinfo": "skip"}
        traces = [band | {"showlegend": False}, curve | {"mode": "lines"}]
    cut = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": threshold, "y1": threshold}
    return themed(
        [*traces, *beneath],
        290,
        xaxis=xaxis,
        yaxis={"title": "Score", "domain": [0.27, 1], "range": scale},
        yaxis2={"domain": [0, 0.22], "visible": False},
        barmode="group" if is_category else "overlay",
        bargap=0.2 if is_category else 0,
        shapes=[cut | {"line": {"color": CHOICE, "width": 1.5, "dash": "dash"}}],
    )

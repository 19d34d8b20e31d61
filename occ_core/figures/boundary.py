"""Rows on a plane, alone or over a model's scores and its decision boundary."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from occ_core.arrays import Floats, Ints
from occ_core.figures.planes import Axis, Plane, Surface
from occ_core.figures.theme import (
    CHOICE,
    MODEL,
    NEGATIVE,
    POSITIVE,
    UNLABELED,
    faded,
    literal,
    themed,
)
from occ_core.figures.thinning import spaced
from occ_core.numerics.cuts import reaches

CATEGORY_TICKS = 15

# In drawing order, so that the few labeled rows lie on top.
_GROUPS = {
    0: ("Unlabeled", {"color": UNLABELED, "size": 4, "opacity": 0.6}),
    -1: ("Known negative", {"color": NEGATIVE, "size": 6, "symbol": "x"}),
    1: ("Positive", {"color": POSITIVE, "size": 7, "line": {"color": "white", "width": 0.6}}),
}


def groups_figure(plane: Plane, height: int = 420) -> go.Figure:
    """The positives and the other rows together."""
    return themed(_row_traces(plane), height, **_layout(plane))


def boundary_figure(
    plane: Plane,
    surface: Surface,
    threshold: float,
    *,
    centers: Floats | None = None,
    edges: Ints | None = None,
    support_vectors: Floats | None = None,
    height: int = 460,
) -> go.Figure:
    """The score surface, the line at `threshold`, and the rows.

    `centers` and `support_vectors` are points on the plane; `edges` are pairs of centres.
    """
    grid = {"x": surface.x, "y": surface.y}
    traces = [
        {
            "type": "heatmap",
            **grid,
            "z": _shade(surface.scores, threshold).astype(np.float32),
            "zmin": 0,
            "zmax": 1,
            "zsmooth": "best",
            "colorscale": [[0, faded(POSITIVE, 0)], [1, faded(POSITIVE, 0.45)]],
            "showscale": False,
            "hoverinfo": "skip",
        },
        *_row_traces(plane),
        *_part_traces(centers, edges, support_vectors),
        {
            "type": "contour",
            **grid,
            "z": surface.scores,
            "name": "Threshold (bluer is a higher score)",
            "contours": {"start": threshold, "end": threshold, "size": 1, "coloring": "none"},
            "line": {"color": CHOICE, "width": 2.5},
            "zorder": 1,
            "hovertemplate": "Score %{z:.4g}<extra></extra>",
        },
    ]
    return themed(traces, height, **_layout(plane))


def _shade(scores: Floats, threshold: float) -> Floats:
    """By rank on each side of the threshold, since methods' scores have any scale and skew."""
    shade = np.empty(scores.shape)
    accepted = reaches(scores, threshold)
    for side, start, span in ((~accepted, 0.0, 0.3), (accepted, 0.5, 0.5)):
        values = scores[side]
        shade[side] = start + span * (np.sort(values).searchsorted(values) / len(values)) ** 2
    return shade


def _row_traces(plane: Plane) -> list[dict[str, Any]]:
    return [
        _markers(plane.points[plane.labels == label], name, marker)
        | {
            "customdata": plane.rows[plane.labels == label] + 1,
            "hovertemplate": "Row %{customdata:,}<extra>%{fullData.name}</extra>",
        }
        for label, (name, marker) in _GROUPS.items()
        if (plane.labels == label).any()
    ]


def _part_traces(
    centers: Floats | None, edges: Ints | None, support_vectors: Floats | None
) -> list[dict[str, Any]]:
    traces = []
    if centers is not None and edges is not None:
        gaps = np.full((len(edges), 1, 2), np.nan)
        x, y = np.concatenate([centers[edges], gaps], axis=1).reshape(-1, 2).T
        line = {"color": MODEL, "width": 1.5}
        traces.append({"x": x, "y": y, "mode": "lines", "name": "Edges", "line": line})
    if centers is not None:
        marker = {"color": MODEL, "size": 10 if len(centers) < 40 else 4, "symbol": "diamond"}
        traces.append(_markers(centers, "Centres", marker))
    if support_vectors is not None:
        ring = {"color": MODEL, "size": 12, "symbol": "circle-open", "line": {"width": 1.5}}
        traces.append(_markers(support_vectors, "Support vectors", ring))
    return [trace | {"hoverinfo": "skip"} for trace in traces]


def _markers(points: Floats, name: str, marker: dict[str, Any]) -> dict[str, Any]:
    return {"x": points[:, 0], "y": points[:, 1], "mode": "markers", "name": name, "marker": marker}


def _layout(plane: Plane) -> dict[str, Any]:
    xaxis, yaxis = map(_axis, plane.axes, plane.ranges)
    return {"xaxis": xaxis, "yaxis": yaxis, "showlegend": True}


def _axis(axis: Axis, extent: Floats) -> dict[str, Any]:
    layout = {"title": literal(axis.title), "range": extent.tolist(), "showgrid": False}
    if axis.categories is None:
        return layout
    ticks = spaced(len(axis.categories), CATEGORY_TICKS).tolist()
    names = [literal(axis.categories[tick][:24]) for tick in ticks]
    return layout | {"tickmode": "array", "tickvals": ticks, "ticktext": names}

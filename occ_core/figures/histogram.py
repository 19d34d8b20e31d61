"""The diagnostic histogram: a good model lifts a bump of unlabeled rows up to its positives."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from occ_core.arrays import Floats
from occ_core.figures.scores import Scores
from occ_core.figures.theme import CHOICE, NEGATIVE, POSITIVE, UNLABELED, faded, themed
from occ_core.selection.background import Background

TICK_GAP = 0.17  # of the axis


def histogram_figure(
    scores: Scores, threshold: float | None = None, height: int = 360
) -> go.Figure:
    """The other rows' scores as bars, under box plots of the positives."""
    edges, counts = scores.bins()
    colour = NEGATIVE if scores.background is Background.NEGATIVES else UNLABELED
    bars = {
        "type": "bar",
        "x": (edges[1:] + edges[:-1]) / 2,
        # By square root, or the bulk of the rows would flatten the bump that matters.
        "y": np.sqrt(counts),
        "text": counts,
        "textposition": "none",
        "name": scores.background.wording.rows.capitalize(),
        "marker": {"color": faded(colour, 0.75), "line": {"width": 0}},
        "hovertemplate": "%{text:,} rows near %{x:.3g}<extra></extra>",
    }
    boxes = [_box(scores.positives, "Held-out positives", 0, 0.35)]
    if scores.training is not None:
        boxes.append(_box(scores.training, "Training positives", 1, 0))
    ticks = _ticks(int(counts.max()))
    top = 1 - min(0.3, 34 * len(boxes) / height + 0.04)
    piled = scores.others[0] < edges[0] or scores.others[-1] > edges[-1]
    title = "Score (end bars include the tails)" if piled else "Score"
    return themed(
        [*boxes, bars],
        height,
        xaxis={"title": title, "range": [edges[0], edges[-1]], "showgrid": False},
        yaxis={
            "title": "Rows (square-root scale)" if height > 260 else "Rows",
            "domain": [0, top - 0.02],
            "tickvals": np.sqrt(ticks).tolist(),
            "ticktext": [f"{tick:,}" for tick in ticks],
        },
        yaxis2={"domain": [top, 1], "range": [-0.6, len(boxes) - 0.4], "visible": False},
        shapes=[]
        if threshold is None
        else _cut(float(np.clip(threshold, edges[0], edges[-1])), edges[-1]),
        bargap=0.08,
    )


def _box(scores: Floats, name: str, place: int, opacity: float) -> dict[str, Any]:
    """The whiskers reach the lowest and the highest score."""
    parts = ("lowerfence", "q1", "median", "q3", "upperfence")
    quartiles = np.quantile(scores, [0, 0.25, 0.5, 0.75, 1])
    return {
        "type": "box",
        **{part: [value] for part, value in zip(parts, quartiles, strict=True)},
        "y": [place],
        "yaxis": "y2",
        "orientation": "h",
        "width": 0.65,
        "name": name,
        "line": {"color": POSITIVE, "width": 1.5},
        "fillcolor": faded(POSITIVE, opacity),
        "hoverinfo": "name",
    }


def _cut(threshold: float, end: float) -> list[dict[str, Any]]:
    upright = {"yref": "paper", "y0": 0, "y1": 1, "x0": threshold}
    accepted = {"fillcolor": faded(CHOICE, 0.07), "line": {"width": 0}, "layer": "below"}
    return [
        {"type": "rect", **upright, "x1": end, **accepted},
        {"type": "line", **upright, "x1": threshold, "line": {"color": CHOICE, "width": 2.5}},
    ]


def _ticks(tallest: int) -> list[int]:
    """Round counts that do not crowd each other on a square-root axis."""
    ticks = [0]
    for count in (first * 10**power for power in range(8) for first in (1, 2, 5)):
        if count <= tallest and count**0.5 - ticks[-1] ** 0.5 >= TICK_GAP * tallest**0.5:
            ticks.append(count)
    return ticks

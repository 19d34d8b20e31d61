"""The score over time, with the threshold and the runs of alarms."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from occ_core.applying.timeline import Timeline
from occ_core.arrays import Floats, Ints
from occ_core.figures.theme import CHOICE, NEGATIVE, UNLABELED, faded, literal, themed

STRETCHES = 1_500  # a long series shows the lowest and the highest row of each
RUNS_SHOWN = 300
REACH = 8  # the axis reaches this many times the calm rows' spread beyond the threshold


def timeline_figure(timeline: Timeline, axis: str, height: int = 340) -> go.Figure:
    """A point's `customdata` is its row. Scores beyond the axis are drawn on its edge."""
    drawn, (low, high) = _extremes(timeline.scores), _reach(timeline)
    heights = timeline.scores.clip(low, high)

    def points(places: Ints, name: str, colour: str, **style: Any) -> dict[str, Any]:
        return {
            "x": timeline.times[places],
            "y": heights[places],
            "customdata": np.column_stack([timeline.rows[places], timeline.scores[places]]),
            "name": name,
            "mode": "markers",
            "marker": {"color": colour, "size": 5},
            "hovertemplate": "%{x}<br>Score %{customdata[1]:.4g}<extra></extra>",
            **style,
        }

    line = {"color": faded(UNLABELED, 0.5), "width": 1}
    traces = [
        points(drawn, "Score", UNLABELED, mode="lines+markers", line=line),
        points(drawn[timeline.alarms[drawn]], "Alarm", NEGATIVE),
    ]
    longest = timeline.runs[np.argsort(-np.ptp(timeline.runs, axis=1))[:RUNS_SHOWN]]
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    band |= {"fillcolor": faded(NEGATIVE, 0.14), "line": {"width": 0}}
    times = timeline.times
    shapes = [band | {"x0": times[first], "x1": times[last]} for first, last in longest]
    cut = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "line": {"color": CHOICE}}
    shapes.append(cut | {"y0": timeline.threshold, "y1": timeline.threshold})
    clipped = (heights != timeline.scores).any()
    title = "Score (far ones are on the edge)" if clipped else "Score"
    return themed(
        traces, height, xaxis={"title": literal(axis)}, yaxis={"title": title}, shapes=shapes
    )


def _extremes(scores: Floats) -> Ints:
    if len(scores) <= 2 * STRETCHES:
        return np.arange(len(scores))
    stretches = pd.Series(scores).groupby(np.arange(len(scores)) * STRETCHES // len(scores))
    return np.union1d(stretches.idxmin(), stretches.idxmax())


def _reach(timeline: Timeline) -> tuple[float, float]:
    """A fault can score thousands of times lower than any calm row, and would flatten them all."""
    calm = timeline.scores[~timeline.alarms]
    spread = np.abs(calm - timeline.threshold).max() if len(calm) else np.inf
    return timeline.threshold - REACH * spread, timeline.threshold + REACH * spread

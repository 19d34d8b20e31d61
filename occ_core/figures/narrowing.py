"""How the intervals narrow as rows are checked."""

import pandas as pd
import plotly.graph_objects as go

from occ_core.figures.theme import POSITIVE, faded, themed

TITLES = {"recall": "Positives found", "precision": "Precision", "share": "Share of positives"}
GAP = 0.1  # between two panels, as a share of the width


def narrowing_figure(history: pd.DataFrame) -> go.Figure:
    """A panel for each figure of `Review.history`. A hollow point is only an estimate."""
    traces, layout, titles = [], {}, []
    width = (1 - GAP * (len(TITLES) - 1)) / len(TITLES)
    for place, (figure, title) in enumerate(TITLES.items()):
        steps, left = history[history["figure"] == figure], place * (width + GAP)
        x, y = f"x{place + 1}", f"y{place + 1}"
        common = {"x": steps["answers"], "xaxis": x, "yaxis": y}
        edge = common | {"mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
        symbols = steps["is_measured"].map({True: "circle", False: "circle-open"})
        traces += [
            edge | {"y": steps["low"]},
            edge | {"y": steps["high"], "fill": "tonexty", "fillcolor": faded(POSITIVE, 0.2)},
            common
            | {
                "y": steps["value"],
                "name": title,
                "mode": "lines+markers",
                "marker": {"color": POSITIVE, "size": 7, "symbol": symbols},
                "customdata": steps[["low", "high"]],
                "hovertemplate": "After %{x} answers: %{y:.1%}<br>"
                "90% interval: %{customdata[0]:.1%} to %{customdata[1]:.1%}<extra></extra>",
            },
        ]
        extent = {"rangemode": "tozero"} if figure == "share" else {"range": [0, 1.03]}
        along = {"domain": [left, min(left + width, 1)], "title": "Answers", "nticks": 4}
        layout[f"xaxis{place + 1}"] = along | {"anchor": y, "tickangle": 0}
        layout[f"yaxis{place + 1}"] = extent | {"anchor": x, "tickformat": "~%", "nticks": 5}
        above = {"xref": "paper", "yref": "paper", "y": 1, "yanchor": "bottom", "xanchor": "center"}
        titles.append(above | {"text": title, "x": left + width / 2, "showarrow": False})
    return themed(traces, 220, showlegend=False, annotations=titles, **layout)

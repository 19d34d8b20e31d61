"""Which columns a model relies on."""

import pandas as pd
import plotly.graph_objects as go

from occ_core.figures.theme import MODEL, UNLABELED, literal, names_down, themed

SHOWN = 20
NOTICED = "How surely a change in the column is noticed, from 0 to 1"


def importance_figure(importance: pd.DataFrame, positives_only: bool = False) -> go.Figure:
    """The top of `result.importance(choice)`, with the standard deviation over the folds."""
    top = importance.head(SHOWN)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": top["importance"],
        "y": list(range(len(top))),
        "error_x": {"array": top["sd"], "color": UNLABELED, "thickness": 1.5, "width": 0},
        "marker": {"color": MODEL},
        "hovertemplate": "%{x:.4f}<extra></extra>",
    }
    names = [literal(str(name)[:40]) for name in top["column"]]
    measure = NOTICED if positives_only else "Fall in puAuc when the column is shuffled"
    return themed(
        [bars],
        110 + 24 * len(top),
        xaxis={"title": f"{measure} (± SD over the folds)"},
        yaxis=names_down(names),
    )

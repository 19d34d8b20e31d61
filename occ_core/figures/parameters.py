"""How a metric varies over a method's parameters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from occ_core.arrays import Floats
from occ_core.figures.theme import CHOICE, FRONT, faded, literal, themed
from occ_core.models.catalogue import METHODS
from occ_core.models.spec import Spec
from occ_core.searching.result import SearchResult
from occ_core.selection.parameters import value_names

LABELED_CELLS = 150
LOWER_IS_BETTER = ("rank", "ppp")


@dataclass(frozen=True)
class ParameterGrid:
    """Each cell holds the best of the models with its row's and its column's value."""

    metric: str
    x: str
    y: str | None
    x_values: list[str]
    y_values: list[str]
    values: Floats  # not a number where no model was tried
    models: Floats


def method_title(method: str) -> str:
    return METHODS[method].title if method in METHODS else method.capitalize()


def model_title(spec: Spec) -> str:
    title = method_title(spec.method)
    return f"{title} ({spec.params_text})" if spec.params else title


def ranked_models(result: SearchResult) -> pd.DataFrame:
    """`result.models`, best first, with their `rank` from 1."""
    return result.models.loc[result.ranked()].assign(rank=range(1, len(result.matrix.specs) + 1))


def scalings(result: SearchResult, method: str) -> list[str]:
    """Those that a method was tried under, best first. Each has parameter values of its own."""
    specs = (result.matrix.specs[model] for model in result.ranked())
    return list(dict.fromkeys(spec.scaling for spec in specs if spec.method == method))


def parameter_grid(
    result: SearchResult,
    method: str,
    x: str,
    y: str | None = None,
    metric: str = "rank",
    scaling: str | None = None,
) -> ParameterGrid:
    """`metric` is "rank" or a column of `result.models`. `scaling` keeps to one of `scalings`."""
    models = ranked_models(result)
    models = models[models["method"] == method]
    if scaling:
        models = models[[result.matrix.specs[model].scaling == scaling for model in models.index]]
    models = models.sort_values(metric, ascending=metric not in LOWER_IS_BETTER, kind="stable")
    columns = value_names(models[x]).cat
    rows = (value_names(models[y]) if y else pd.Series("", models.index, "category")).cat
    values, best = np.full((2, len(rows.categories), len(columns.categories)), np.nan)
    cells = pd.DataFrame({"row": rows.codes, "column": columns.codes}).drop_duplicates(keep="last")
    values[cells["row"], cells["column"]] = models.loc[cells.index, metric]
    best[cells["row"], cells["column"]] = cells.index
    return ParameterGrid(
        metric, x, y, list(columns.categories), list(rows.categories), values, best
    )


def heat_map_figure(grid: ParameterGrid, chosen: int | None = None, title: str = "") -> go.Figure:
    """A cell's `customdata` is its model. The `chosen` is outlined; `title` names the metric."""
    # Coloured by rank, or one poor corner would make all the good models look alike.
    ranks = pd.Series(grid.values.ravel()).rank(
        ascending=grid.metric not in LOWER_IS_BETTER, pct=True
    )
    number = "%.0f" if grid.metric == "rank" else "%.3f"
    name = title or grid.metric
    heat = {
        "type": "heatmap",
        "z": ranks.to_numpy().reshape(grid.values.shape),
        "text": np.where(np.isnan(grid.values), "", np.char.mod(number, grid.values)),
        "customdata": grid.models[..., None].tolist(),
        "colorscale": [[0, faded(FRONT, 0.05)], [0.6, faded(FRONT, 0.25)], [1, faded(FRONT, 0.7)]],
        "texttemplate": "%{text}" if grid.values.size <= LABELED_CELLS else "",
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverongaps": False,
        "hovertemplate": f"Model %{{customdata[0]}}: {name} %{{text}}<extra></extra>",
    }
    outlines = [
        {
            "type": "rect",
            **{"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5},
            "line": {"color": CHOICE, "width": 3},
        }
        for row, column in np.argwhere(grid.models == chosen).tolist()
    ]
    return themed(
        [heat],
        min(520, 110 + 42 * len(grid.y_values)),
        xaxis=_axis(grid.x, grid.x_values),
        yaxis=_axis(grid.y or "", grid.y_values),
        shapes=outlines,
    )


def _axis(name: str, values: list[str]) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(values))), "ticktext": list(map(literal, values))}
    return {"title": literal(name), "showgrid": False, "fixedrange": True, **ticks}

"""One look for every figure.

A colour has one meaning throughout. All of them show on light and dark pages, and things that
share a figure also differ in shape, for readers who cannot tell the hues apart.
"""

import html
from typing import Any

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

POSITIVE = "#2b7bd6"  # labeled positives, and scores like theirs
UNLABELED = "#8b95a5"  # unlabeled rows, and whatever else is background
NEGATIVE = "#c9477e"  # known negatives
CHOICE = "#ec7211"  # the chosen model and threshold
FRONT = "#0f9b84"  # the Pareto front, and how good a model is
MODEL = "#9468cf"  # what a model brings itself: its own threshold, centres, support vectors

# For telling any other series apart, together with `DASHES`.
SERIES = ("#56b4e9", "#c9a800", "#e06fc0", "#a6764d", "#6673e5", "#7aa83c", "#d64545")
DASHES = ("solid", "dash", "dot", "dashdot")

# The `meta` of a trace whose `x` and `y` (plain lists) a page may update without a full redraw.
MOVING = "moving"
# The `meta` of a layout whose hover text a page shows in the lower right corner, off the points.
CORNER_HOVER = "corner hover"


def faded(colour: str, opacity: float) -> str:
    red, green, blue = hex_to_rgb(colour)
    return f"rgba({red},{green},{blue},{opacity})"


def literal(text: object) -> str:
    """User text as Plotly must get it, since it reads tags and `%{...}` in any label."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{")


_AXIS = {
    "automargin": True,
    "gridcolor": faded(UNLABELED, 0.16),
    "zeroline": False,
    "ticks": "",
    "title": {"standoff": 10, "font": {"size": 13}},
}
_TEMPLATE = go.layout.Template(
    layout={
        "font": {"family": "'Source Sans', system-ui, sans-serif", "size": 13},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 8, "r": 12, "t": 32, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
        "hovermode": "closest",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
)


def names_down(names: list[str]) -> dict[str, Any]:
    """The y axis for bars at 0, 1, ..., with the first on top. The names must be `literal`."""
    places = list(range(len(names)))
    return {"tickvals": places, "ticktext": names, "autorange": "reversed", "showgrid": False}


def themed(traces: list[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    """A figure in the common look. Its traces are drawn as SVG, which needs no WebGL."""
    return go.Figure(traces, {"template": _TEMPLATE, "height": height, **layout})

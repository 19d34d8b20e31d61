"""Figures on a page.

`st.plotly_chart` builds its chart anew whenever the figure changes, which is slow and loses the
zoom. These components update theirs in place. Their scripts are in `web/`.
"""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import plotly
import plotly.graph_objects as go
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route


def _library(request: Request) -> FileResponse:
    path = str(files("plotly") / "package_data" / "plotly.min.js")
    return FileResponse(path, headers={"Cache-Control": "private, max-age=31536000, immutable"})


# For `st.App`: the installed plotly.js, under any base path.
ROUTES = [Route("/{base:path}plotly.min.js", _library)]


def chart(
    figure: go.Figure,
    alt: str,
    *,
    key: str,
    view: str = "",
    on_click: Callable[[list[float]], None] | None = None,
    reveal: bool = False,
) -> None:
    """Show a figure. The user's zoom lasts as long as `view` stays the same.

    `on_click` is a callback that gets the clicked point's `customdata`. With `reveal`, the page
    scrolls until the top of the figure can be seen.
    """

    def clicked() -> None:
        if on_click and (point := st.session_state[key].click):
            on_click(point)

    data = figure_data(figure, alt, view) | {"clickable": on_click is not None, "reveal": reveal}
    mount = component("chart", web_file("chart.html"), web_file("chart.css"))
    mount(key=key, data=data, on_click_change=clicked)


def figure_data(figure: go.Figure, alt: str, view: str = "") -> dict[str, Any]:
    """What `draw` in plot.js takes."""
    library = f"plotly.min.js?v={plotly.__version__}"
    return {"figure": figure.to_json(), "library": library, "alt": alt, "view": f"view {view}"}


def component(name: str, html: str, css: str | None = None) -> Callable[..., Any]:
    """The component whose script is `web/<name>.js`."""
    script = web_file("plot.js") + web_file(f"{name}.js")
    # Plotly puts its styles in the document's head, which a shadow root would shut out.
    return st.components.v2.component(
        f"occ_{name}", html=html, css=css, js=script, isolate_styles=False
    )


@cache
def web_file(name: str) -> str:
    return (files("occ_core.ui") / "web" / name).read_text(encoding="utf-8")

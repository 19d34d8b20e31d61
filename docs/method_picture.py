"""Draw every method's boundary on the bananas: `python -m docs.method_picture`."""

from io import BytesIO
from pathlib import Path

import plotly.graph_objects as go
from PIL import Image
from playwright.sync_api import sync_playwright
from plotly.subplots import make_subplots

import occ_core as occ
from occ_core.figures import boundary_figure, plane_of, surface_of
from occ_core.models.catalogue import METHODS
from tests.browser.servers import launch_chromium

PICTURE = Path(__file__).parent / "images" / "boundaries.png"
COLUMNS, SIDE = 6, 230


def gallery() -> go.Figure:
    frame, y = occ.load_example("bananas")
    X = (frame - frame.mean()) / frame.std()
    plane, rows = plane_of(X, y), -(-len(METHODS) // COLUMNS)
    figure = make_subplots(
        rows,
        COLUMNS,
        subplot_titles=list(METHODS),
        horizontal_spacing=0.008,
        vertical_spacing=0.028,
    )
    for place, name in enumerate(METHODS):
        model = occ.make(name).fit(X, y)
        surface = surface_of(plane, model.score_samples)
        traces = boundary_figure(plane, surface, model.offset_).data
        figure.add_traces(traces, rows=place // COLUMNS + 1, cols=place % COLUMNS + 1)
    figure.update_traces(marker={"size": 2.5, "line_width": 0}, selector={"type": "scatter"})
    figure.update_traces(line_width=1.8, selector={"type": "contour"})
    figure.update_xaxes(visible=False, range=plane.ranges[0])
    figure.update_yaxes(visible=False, range=plane.ranges[1])
    return figure.update_layout(
        template="plotly_white",
        showlegend=False,
        width=COLUMNS * SIDE,
        height=rows * SIDE,
        margin={"l": 5, "r": 5, "t": 30, "b": 5},
    )


if __name__ == "__main__":
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.set_content(gallery().to_html(config={"staticPlot": True}))
        shot = page.locator(".js-plotly-plot").screenshot()
    Image.open(BytesIO(shot)).quantize(method=Image.Quantize.MAXCOVERAGE).save(
        PICTURE, optimize=True
    )

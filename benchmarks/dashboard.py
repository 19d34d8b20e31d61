"""How quickly the dashboard answers, measured in Chromium against a real server."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

import occ_core as occ
from benchmarks.timing import print_table, timed
from occ_core.applying.export import safe_csv
from occ_core.data.roles import Roles
from occ_core.data.source import File, Source
from occ_core.store.analyses import Store
from tests.browser import driving
from tests.browser.servers import ROOT, Server, launch_chromium

NOTEBOOK_ROWS = ROOT / "tests" / "reference" / "oneclass" / "train.csv"
POSITIVES = 200
# What must be drawn before a page counts as there.
LAST_DRAWN = {
    "Models": ".st-key-heat-map .hm",
    "Inspect": ".st-key-boundary .contour",
    "Apply": ".st-key-code",
    "Search": ".st-key-run",
    "Answer": ".st-key-small-histogram .barlayer .point",
}
SHOWS_POINT = """point => {
    const [front, histogram] = ["front-chart", "small-histogram"].map(key =>
        document.querySelector(`.st-key-${key} .js-plotly-plot`))
    return document.querySelector(".st-key-answer").textContent.includes(`Model ${point.model}:`)
        && Math.abs(front._fullData.at(-1).y[0] - point.tpr) < 1e-6
        && histogram.layout.uirevision === `view ${point.model}`
}"""

Row = tuple[str, object, str]


def run(data: Path, quick: bool) -> None:
    """`data` is not needed: the tables are generated or come with the tests."""
    rows, repeats = (10_000, 3) if quick else (100_000, 9)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as playwright,
    ):
        store = Store(server.home)
        large = _large_analysis(store, rows)
        page = launch_chromium(playwright).new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(600_000)
        header = ["dashboard, 500 models × " + f"{rows:,} rows", "median", "target"]
        # The searches come first: they wait until the worker has warmed up and left the cores.
        search = _run_to_front(page, server, store, repeats)
        print_table(
            header, [*_exploring(page, f"{server.url}/front?analysis={large}", repeats), search]
        )


def _large_analysis(store: Store, rows: int) -> str:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 8)).round(4)).add_prefix("x")
    table.iloc[: rows // 10, :3] += 2
    table["label"] = (table.index < POSITIVES).astype(int)
    analysis = store.create(Source(File("large.csv", safe_csv(table))))
    gamma, nu = np.geomspace(0.01, 3, 25).round(4), np.linspace(0.02, 0.59, 20).round(2)
    grid = {"ocsvm": {"gamma": gamma.tolist(), "nu": nu.tolist()}}
    store.save_result(analysis, occ.search(store.dataset(analysis), grid=grid))
    return analysis


def _exploring(page: Page, url: str, repeats: int) -> Iterator[Row]:
    def first_open() -> None:
        page.goto(url)
        page.wait_for_selector(LAST_DRAWN["Answer"], state="attached")

    yield "first opening of the result (once), s", _seconds(page, first_open), ""
    clicks = [_click(page, place) for place in np.linspace(0.1, 0.8, repeats)]
    yield "click to updated panel, s", median(clicks), "0.4"

    changes: dict[str, list[float]] = {name: [] for name in LAST_DRAWN}
    for _ in range(repeats):
        for name, seconds in changes.items():
            seconds.append(_change_page(page, name))
    for name, seconds in changes.items():
        yield f"page change to {name}, s", median(seconds), "1"
    yield "messages to the server during a threshold drag", _messages_in_drag(page), "0"


def _click(page: Page, place: float) -> float:
    point = driving.point_at_front(page, place)

    def click() -> None:
        page.mouse.down()
        page.mouse.up()
        page.wait_for_function(SHOWS_POINT, arg=point)

    return _seconds(page, click)


def _change_page(page: Page, name: str) -> float:
    def change() -> None:
        driving.tab(page, name).dispatch_event("click")
        _wait_until_there(page, LAST_DRAWN[name])

    return _seconds(page, change)


def _messages_in_drag(page: Page) -> int:
    sent: list[Any] = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(page.url.replace("/front", "/inspect"))
    page.wait_for_selector(LAST_DRAWN["Inspect"], state="attached")
    driving.settle(page)
    before = len(sent)
    driving.drag_threshold(page, 0.3, steps=60)
    page.wait_for_timeout(1000)
    return len(sent) - before


def _run_to_front(page: Page, server: Server, store: Store, repeats: int) -> Row:
    """The notebook's job: 252 biased SVMs on ten folds of 250 rows. The first run only warms up."""
    source = Source.from_files(NOTEBOOK_ROWS, roles=Roles(fold="fold"))

    def search() -> None:
        page.get_by_role("button", name="Run search").dispatch_event("click")
        _wait_until_there(page, ".st-key-front-chart .scatterlayer .point")

    seconds = []
    for _ in range(repeats + 1):
        page.goto(f"{server.url}/search?analysis={store.create(source)}")
        page.get_by_text("oneClass", exact=True).click()
        page.get_by_text("252 models").wait_for()
        seconds.append(_seconds(page, search))
    return "run to front on the notebook's job, s", median(seconds[1:]), "3"


def _wait_until_there(page: Page, selector: str) -> None:
    """Checked on every frame; Playwright's own waiting backs off to half a second."""
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)


def _seconds(page: Page, action: Callable[[], None]) -> float:
    seconds, _ = timed(action)
    driving.settle(page)
    page.wait_for_timeout(300)
    return seconds

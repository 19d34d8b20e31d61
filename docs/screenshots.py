"""Retake the pictures in docs/images: `python -m docs.screenshots`, from the checkout's root."""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import occ_core as occ
from occ_core.data.examples import EXAMPLES
from occ_core.store.analyses import Store
from tests.browser import driving
from tests.browser.servers import Server, launch_chromium

IMAGES = Path(__file__).parent / "images"
# By page: the example, the colour scheme, the height, and the chart that is drawn last.
PICTURES = {
    "front": ("landsat", "light", 1060, "small-histogram"),
    "inspect": ("bananas", "light", 850, "boundary"),
    "models": ("landsat", "dark", 1270, "heat-map"),
}


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as playwright,
    ):
        store, browser = Store(server.home), launch_chromium(playwright)
        shown = {name: EXAMPLES[name] for name, *_ in PICTURES.values()}
        analyses = {name: store.create(example.source()) for name, example in shown.items()}
        for analysis in analyses.values():
            store.save_result(analysis, occ.search(store.dataset(analysis)))
        for name, (example, scheme, height, chart) in PICTURES.items():
            page = browser.new_page(viewport={"width": 1280, "height": height}, color_scheme=scheme)
            page.set_default_timeout(300_000)
            page.goto(f"{server.url}/{name}?analysis={analyses[example]}")
            driving.plot(page, chart)
            driving.settle(page)
            page.wait_for_timeout(3000)  # for fonts and tables
            page.screenshot(path=IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()

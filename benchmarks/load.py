"""Ten browsers use one server at once, while it runs a search."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import perf_counter
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Browser, sync_playwright

import occ_core as occ
from benchmarks.timing import print_table
from occ_core.data.examples import EXAMPLES
from occ_core.searching.settings import Settings
from occ_core.store.analyses import Store
from tests.browser import driving
from tests.browser.servers import Server, launch_chromium

BROWSERS = 10
PATIENCE_MS = 600_000
PAGES = ("Inspect", "Models", "Apply", "Answer")


class Visitor:
    """One browser, which holds a model of its own and must never be shown another."""

    def __init__(self, browser: Browser, url: str, analysis: str, model: int) -> None:
        self.place = {"analysis": analysis, "search": "1", "model": str(model)}
        self.errors: list[object] = []
        self.page = browser.new_page(viewport={"width": 1280, "height": 900})
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(f"{url}/front?{urlencode(self.place)}", wait_until="commit")

    def turn_to(self, name: str) -> None:
        driving.tab(self.page, name).dispatch_event("click")

    def sees_its_own(self, name: str) -> bool:
        self.page.get_by_role("heading", name=name, exact=True, level=1).wait_for()
        driving.settle(self.page)
        self.errors += self.page.get_by_test_id("stAlertContentError").all_inner_texts()
        text = self.page.get_by_test_id("stMain").inner_text()
        return driving.address(self.page) == self.place and f"Model {self.place['model']}:" in text


def run(data: Path, quick: bool) -> None:
    """`data` is not needed: the Landsat example comes with the package."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as playwright,
    ):
        store, source = Store(server.home), EXAMPLES["landsat"].source()
        analyses = [store.create(source) for _ in range(3)]
        busy = analyses.pop()
        result = occ.search(store.dataset(busy), preset="quick")
        for analysis in analyses:
            store.save_result(analysis, result)
        browser = launch_chromium(playwright)
        visitors = [Visitor(browser, server.url, analyses[n % 2], n) for n in range(BROWSERS)]
        header = ["round", "s per page change", "errors", "wrong views", "server MB", "worker MB"]
        print_table(header, _rounds(server, store, busy, visitors, 2 if quick else 6))
        for visitor in visitors:
            print(*visitor.errors, sep="\n", end="\n" * bool(visitor.errors))
        if "Traceback" in server.log():
            raise SystemExit(server.log())


def _rounds(
    server: Server, store: Store, busy: str, visitors: Sequence[Visitor], count: int
) -> Iterator[list[object]]:
    """In a round, all browsers change page together, once for each of `PAGES`."""
    wrong = sum(not visitor.sees_its_own("Answer") for visitor in visitors)
    for number in range(1, count + 1):
        start = perf_counter()
        for name in PAGES:
            status = store.status(busy)
            if status is None or not status.active:
                store.submit(busy, Settings("thorough", folds=20, seed=number))
            for visitor in visitors:
                visitor.turn_to(name)
            wrong += sum(not visitor.sees_its_own(name) for visitor in visitors)
        seconds = (perf_counter() - start) / len(PAGES)
        processes = psutil.Process(server.process.pid), *server.children()
        errors = sum(len(visitor.errors) for visitor in visitors)
        yield [number, seconds, errors, wrong, *(p.memory_info().rss / 1e6 for p in processes)]

"""Downloads do not depend on the session that offered them."""

import pandas as pd
import pytest
from filelock import FileLock
from playwright.sync_api import expect

import occ_core as occ
from occ_core.searching.settings import Settings
from occ_core.store.analyses import Store
from tests.browser.driving import download, ready, settle
from tests.browser.servers import Server
from tests.scenes import blobs, searched, source_of


@pytest.fixture
def link(server, store):
    analysis, _ = searched(store)
    return f"{server.url}/apply?analysis={analysis}&model=2&threshold=0.25"


def test_buttons_work_after_a_restart_and_say_so_when_they_cannot(tmp_path, page):
    with Server(tmp_path) as server:
        analysis, _ = searched(Store(server.home))
        page.goto(f"{server.url}/apply?analysis={analysis}&model=2&threshold=0.25")
        before = download(page, "Download scored rows").read_bytes()
        server.stop()
        # A dialog about the lost connection may come to cover the button.
        page.get_by_role("button", name="Download model").dispatch_event("click")
        expect(page.get_by_text("The server cannot be reached")).to_be_attached()
        server.start()
        assert download(page, "Download scored rows").read_bytes() == before
        assert occ.load(download(page, "Download model")).threshold == 0.25


def test_tabs_that_watch_a_search_take_no_download_away(page, new_page, server, store, link):
    watched, watchers = store.create(source_of(blobs())), [new_page() for _ in range(3)]
    with FileLock(store.home / "running.lock"):  # keeps the search in line
        store.submit(watched, Settings())
        for watcher in watchers:
            watcher.goto(f"{server.url}/search?analysis={watched}")
            expect(watcher.get_by_role("button", name="Cancel")).to_be_visible()
        page.goto(link)
        assert {len(pd.read_csv(download(page, "Download scored rows"))) for _ in range(4)} == {300}
        store.delete(watched)
    for watcher in watchers:
        expect(watcher.get_by_role("button", name="Go to Analyses")).to_be_visible()


def test_a_double_click_gives_one_file_of_the_page_that_the_click_before_led_to(page, link):
    files = []
    page.on("download", lambda file: files.append(file))
    page.goto(link)
    plain = download(page, "Download report").read_text(encoding="utf-8")
    ready(page.get_by_text("Importance", exact=True)).click()
    with page.expect_download():
        page.get_by_role("button", name="Download report").dblclick()
    settle(page)
    expect(page.get_by_role("button", name="Download report")).to_have_attribute(
        "aria-busy", "false"
    )
    assert len(files) == 2 and files[1].suggested_filename.endswith("-report.html")
    assert 'id="importance"' in files[1].path().read_text(encoding="utf-8")
    assert 'id="importance"' not in plain


def test_an_address_that_was_changed_is_refused(page, server, link):
    page.goto(link)
    address = ready(page.get_by_role("button", name="Download model")).get_attribute("data-address")
    served = page.request.get(server.url + address)
    assert served.ok and served.headers["cache-control"] == "private, no-store"
    refused = page.request.get(server.url + address[:-5])
    assert refused.status == 403 and "out of date" in refused.text()

"""One dashboard and one Chromium for all browser tests; each page is a visitor of its own."""

import pytest
from playwright.sync_api import expect, sync_playwright

from occ_core.store.analyses import Store
from tests.browser.servers import Server, launch_chromium

# Long enough for a loaded machine, and for the first compilation of the kernels.
PATIENCE_MS = 180_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright, launch_chromium(playwright) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
    assert "Traceback" not in running.log(), running.log()


@pytest.fixture
def store(server):
    """The server's own store, to set a scene without clicking through it."""
    return Store(server.home)


@pytest.fixture
def new_page(browser):
    """Opens a page with no cookies in common with any other."""
    contexts = []

    def open_page(**options):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 900}, **options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()

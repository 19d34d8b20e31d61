"""The hosting guide's own set-up: a key, and nginx with TLS on a sub-path."""

import re
import socket
import subprocess
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from occ_core.searching.settings import Settings
from occ_core.store.analyses import Store
from tests.browser.driving import address, answer, open_tab, plot, ready, settle
from tests.browser.servers import ROOT, Server, free_port, wait_for
from tests.scenes import blobs, source_of
from tests.store.scenes import SOURCE

KEY = "correct horse"
NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{ access_log off; {temporary} {server} }}"""


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    server = Server(folder, {"OCC_ACCESS_KEY": KEY}, base="/occ")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    files = ["-out", "lab.example.pem", "-keyout", "lab.example.key"]
    subprocess.run([*certify.split(), *files], cwd=folder, check=True, capture_output=True)
    guide = re.search(r"```nginx(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    block = guide.replace("443", f"127.0.0.1:{port}").replace(":8501;", f":{server.port};")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    config = NGINX.format(temporary=temporary, server=block.replace("/etc/ssl", str(folder)))
    (folder / "nginx.conf").write_text(config)
    with server, subprocess.Popen(["nginx", "-p", folder, "-c", folder / "nginx.conf"]) as nginx:
        try:
            wait_for(lambda: nginx.poll() is not None or listens(port))
            server.public_url = f"https://localhost:{port}/occ"
            yield server
        finally:
            nginx.terminate()
    assert "Traceback" not in server.log() and KEY not in server.log(), server.log()


def enter_with(page, key):
    page.get_by_label("Access key").fill(key)
    page.get_by_role("button", name="Open").click()


def test_the_main_path_and_a_shared_link(site, new_page):
    page, elsewhere = new_page(ignore_https_errors=True), []
    page.on("request", lambda r: r.url.startswith("http") and elsewhere.append(r.url))
    page.goto(f"{site.public_url}/")
    enter_with(page, "wrong")
    expect(page.get_by_text("That is not the key")).to_be_visible()
    enter_with(page, KEY)
    file = {"name": "rows.csv", "mimeType": "text/csv", "buffer": table()}
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("button", name="Continue to Search").click()
    page.get_by_text("Quick", exact=True).click()
    page.get_by_role("button", name="Run search").click()
    plot(page, "front-chart")
    open_tab(page, "Apply")
    button = ready(page.get_by_role("button", name="Download scored rows"))
    with page.expect_download() as started:
        button.click()
    assert len(started.value.path().read_text().splitlines()) == 1 + 700
    assert [url for url in elsewhere if not url.startswith(site.public_url)] == []
    [cookie] = [cookie for cookie in page.context.cookies() if cookie["name"] == "occ_access"]
    assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == ("/occ", True, True)

    settle(page)
    colleague = new_page(ignore_https_errors=True)
    assert colleague.request.get(started.value.url).status == 401
    colleague.goto(page.url)
    enter_with(colleague, KEY)
    expect(answer(colleague)).to_have_text(answer(page).inner_text(), use_inner_text=True)
    assert address(colleague) == address(page)


def table():
    dataset = SOURCE.dataset()
    return dataset.X.assign(label=dataset.y).to_csv(index=False).encode()


def test_a_dead_worker_shows_as_a_failure_that_can_be_resumed(site, new_page):
    store, page = Store(site.home), new_page(ignore_https_errors=True)
    analysis_id, behind = store.create(source_of(blobs(500, 20_000))), store.create(SOURCE)
    endless = Settings(folds=100)
    for each in (analysis_id, behind):
        store.submit(each, endless)
    page.goto(f"{site.public_url}/search?analysis={behind}")
    enter_with(page, KEY)
    expect(page.get_by_text("number 1 in line")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("was cancelled")).to_be_visible()

    page.goto(f"{site.public_url}/search?analysis={analysis_id}")
    expect(page.get_by_text("Searching:")).to_be_visible()
    [worker] = site.children()
    worker.kill()
    expect(page.get_by_text("ended unexpectedly")).to_be_visible()
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("Searching:")).to_be_visible()
    store.delete(analysis_id)

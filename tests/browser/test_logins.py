"""Personal logins against a local OpenID Connect provider, on a sub-path."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from occ_core.store.analyses import Store
from tests.browser.driving import address, answer, click_front, download, open_tab, ready, settle
from tests.browser.oidc import REFUSAL, Provider
from tests.browser.servers import Server, wait_for
from tests.store.scenes import searched

ADA, BEN = "ada@lab.example", "ben@lab.example"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("logins"), base="/occ")
    (secrets := server.folder / ".streamlit" / "secrets.toml").parent.mkdir()
    with Provider() as provider:
        secrets.write_text('OCC_ALLOWED = "lab.example"\n' + provider.secrets_for(server.url))
        server.provider = provider
        with server:
            yield server
    # Streamlit logs a traceback for each login that fails, and some tests make one fail.
    assert "occ_core" not in server.log(), server.log()


def log_in(page, url, email, verified=True):
    page.goto(url)
    page.get_by_role("button", name="Log in").click()
    page.get_by_label("E-mail").fill(email)
    page.get_by_label("Verified").set_checked(verified)
    page.get_by_role("button", name="Continue").click()
    return page


def test_an_analysis_is_private_until_its_owner_shares_it(site, new_page):
    store = Store(site.home, ADA)
    analysis_id = searched(store, "Marsh")
    link = f"{site.url}/front?analysis={analysis_id}&search=1&model=2&threshold=-0.25"
    ada = log_in(new_page(), link, ADA)
    expect(answer(ada)).to_contain_text("Your pick")
    settle(ada)
    assert ada.url == link

    ben = log_in(new_page(), link, BEN)
    expect(ben.get_by_text("has not been shared with you")).to_be_visible()
    open_tab(ben, "Analyses")
    expect(ben.get_by_text("There is nothing here yet")).to_be_visible()

    ada.get_by_role("button", name="Share", exact=True).click()
    ada.get_by_text("Colleagues with the link can look").click()
    wait_for(lambda: store.get(analysis_id).shared)
    ben.goto(link)
    expect(answer(ben)).to_have_text(answer(ada).inner_text(), use_inner_text=True)
    point = click_front(ben, 0.2)
    wait_for(lambda: address(ben)["threshold"] == str(point["threshold"]))
    assert store.search(analysis_id).view == {}
    open_tab(ben, "Analyses")
    expect(ben.get_by_role("button", name="Delete")).to_be_disabled()
    ben.get_by_role("button", name="Make my own copy").click()
    expect(ben.get_by_text("Copy of Marsh")).to_be_visible()
    assert [analysis.name for analysis in Store(site.home, BEN).analyses()] == ["Copy of Marsh"]

    # Taking it back reaches a tab that is already open.
    ben.goto(link)
    expect(answer(ben)).to_be_visible()
    store.share(analysis_id, False)
    answer(ben).get_by_role("button", name="Undo").click()
    expect(ben.get_by_test_id("stAlert")).to_contain_text("has not been shared with you")
    expect(answer(ben)).to_have_count(0)


def test_a_download_is_served_to_its_own_user_only(site, new_page):
    store = Store(site.home, ADA)
    store.share(searched(store))
    ada, ben = (log_in(new_page(), f"{site.url}/analyses", user) for user in (ADA, BEN))
    with ada.expect_download() as started:
        ready(ada.get_by_role("button", name="Export").first).click()
    assert ada.request.get(started.value.url).ok
    assert new_page().request.get(started.value.url).status == 401
    expect(ben.get_by_role("button", name="Log out")).to_be_visible()
    refused = ben.request.get(started.value.url)
    assert refused.status == 403 and "offered to another user" in refused.text()


def test_downloads_end_when_the_owner_stops_sharing(site, page):
    store = Store(site.home, ADA)
    store.share(analysis_id := searched(store))
    log_in(page, f"{site.url}/apply?analysis={analysis_id}", BEN)
    assert download(page, "Download model").stat().st_size
    store.share(analysis_id, False)
    for refusals, label in enumerate(["Download scored rows", "Download model"], 1):
        button = page.get_by_role("button", name=label)
        button.click()
        expect(page.get_by_text("has not been shared with you")).to_have_count(refusals)
        address = urljoin(site.url, button.get_attribute("data-address"))
        assert page.request.get(address).status == 403


def test_a_logout_in_one_tab_clears_the_others(site, page):
    link = f"{site.url}/front?analysis={searched(Store(site.home, ADA))}&search=1"
    expect(answer(log_in(page, link, ADA))).to_be_visible()
    other = page.context.new_page()
    other.goto(f"{site.url}/analyses")
    ready(other.get_by_role("button", name="Log out")).click()
    for tab in (other, page):
        expect(tab.get_by_role("button", name="Log in")).to_be_visible()

    expect(log_in(other, other.url, ADA).get_by_test_id("stTopNavLink").first).to_be_visible()
    page.get_by_role("button", name="Log in").click()  # needs no second visit to the provider
    expect(answer(page)).to_be_visible()
    assert page.url == link


def test_a_tab_that_missed_the_logout_can_do_nothing(site, page, new_page):
    store, sockets = Store(site.home, ADA), []
    analysis_id = searched(store)
    page.route("**/login-id", lambda route: route.abort())
    page.on("websocket", lambda socket: sockets.append(socket))
    log_in(page, f"{site.url}/analyses?analysis={analysis_id}", ADA)
    export = ready(page.get_by_role("button", name="Export").first).get_attribute("data-address")
    page.get_by_role("button", name="Delete").first.click()
    delete = ready(page.get_by_role("button", name="Delete for good"))
    with_old_cookie = new_page(storage_state=page.context.storage_state())

    other = page.context.new_page()
    other.goto(f"{site.url}/analyses")
    ready(other.get_by_role("button", name="Log out")).click()
    expect(other.get_by_role("button", name="Log in")).to_be_visible()
    expect(log_in(other, f"{site.url}/analyses", BEN).get_by_text(BEN)).to_be_visible()
    with sockets[-1].expect_event("close"):
        delete.click()
    page.unroute("**/login-id")
    expect(page.get_by_text("has not been shared with you")).to_be_visible()  # it is Ben's now
    assert store.get(analysis_id)
    assert page.request.get(urljoin(site.url, export)).status == 403

    site.stop()
    site.start()
    assert with_old_cookie.request.get(urljoin(site.url, export)).status == 401


@pytest.mark.parametrize(
    ("button", "reason"),
    [
        ("Refuse", REFUSAL["error_description"]),
        ("Sign with another key", "could not be verified"),
        (None, "cannot reach the login provider"),
    ],
)
def test_a_failed_login_says_why_and_keeps_the_link(site, page, monkeypatch, button, reason):
    link = f"{site.url}/front?analysis={searched(Store(site.home, ADA))}&search=1"
    monkeypatch.setattr(site.provider, "is_down", button is None)
    page.goto(link)
    page.get_by_role("button", name="Log in").click()
    if button:
        page.get_by_role("button", name=button).click()
    expect(page.get_by_text(reason)).to_be_visible()
    assert page.url == link
    site.provider.is_down = False
    expect(answer(log_in(page, page.url, ADA))).to_be_visible()
    assert page.url == link


@pytest.mark.parametrize(
    ("email", "verified", "reason"),
    [
        ("eve@other.example", True, "not on this server's list"),
        (ADA, False, "does not confirm"),
        ("", True, "in the ID token"),
    ],
)
def test_a_login_alone_is_not_enough(site, page, email, verified, reason):
    assert page.request.get(f"{site.url}/favicon.png").status == 401
    link = f"{site.url}/front?analysis=1"
    log_in(page, link, email, verified)
    expect(page.get_by_text(reason)).to_be_visible()
    assert page.url == link
    assert page.request.get(f"{site.url}/favicon.png").status == 403

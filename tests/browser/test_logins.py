"""Personal logins against a local OpenID Connect provider, on a sub-path."""

import pytest
from playwright.sync_api import expect

from occ_core.store.analyses import Store
from tests.browser.driving import address, answer, click_front, open_tab, settle
from tests.browser.oidc import Provider
from tests.browser.servers import Server, wait_for
from tests.store.scenes import searched

ADA, BEN = "ada@lab.example", "ben@lab.example"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("logins"), base="/occ")
    (secrets := server.folder / ".streamlit" / "secrets.toml").parent.mkdir()
    with Provider() as provider:
        secrets.write_text('OCC_ALLOWED = "lab.example"\n' + provider.secrets_for(server.url))
        with server:
            yield server
    assert "Traceback" not in server.log(), server.log()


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

    open_tab(ada, "Analyses")
    with ada.expect_download() as started:
        ada.get_by_role("button", name="Export").click()
    assert new_page().request.get(started.value.url).status == 401
    ada.get_by_role("button", name="Log out").click()
    expect(ada.get_by_role("button", name="Log in")).to_be_visible()


@pytest.mark.parametrize(
    ("email", "verified", "reason"),
    [("eve@other.example", True, "not on this server's list"), (ADA, False, "does not confirm")],
)
def test_a_login_alone_is_not_enough(site, page, email, verified, reason):
    assert page.request.get(f"{site.url}/favicon.png").status == 401
    log_in(page, f"{site.url}/", email, verified)
    expect(page.get_by_text(reason)).to_be_visible()
    assert page.request.get(f"{site.url}/favicon.png").status == 403

import pytest
from playwright.sync_api import expect

from occ_core.searching.settings import Settings
from tests.browser import driving
from tests.scenes import blobs, source_of


@pytest.fixture
def analysis(store):
    return store.create(source_of(blobs()))


def test_empty_pages_lead_to_the_next_step(page, server, analysis):
    page.goto(f"{server.url}/inspect")
    expect(page.get_by_role("button", name="Go to Data")).to_be_visible()
    page.goto(f"{server.url}/apply?analysis={analysis}")
    page.get_by_role("button", name="Go to Search").click()
    expect(page.get_by_role("button", name="Run search")).to_be_enabled()


def test_an_edited_grid_is_what_gets_searched(page, server, store, analysis):
    page.goto(f"{server.url}/search?analysis={analysis}")
    page.get_by_text("oneClass", exact=True).click()
    expect(page.get_by_text("252 models · 2,520 fits")).to_be_visible()
    page.get_by_text("Methods and settings").click()
    page.get_by_text("Edit grid").click()
    driving.enter(page, "gamma", "-1")
    expect(page.get_by_role("alert")).to_contain_text("gamma must be a number above 0")
    driving.enter(page, "gamma", "0.25")
    driving.enter(page, "Folds", "3")
    expect(page.get_by_text("63 models · 189 fits")).to_be_visible()
    # The last edit is not confirmed with Enter, and must count all the same.
    page.get_by_role("textbox", name="c_multiplier").fill("4")
    page.get_by_role("button", name="Run search").click()
    expect(page.get_by_text("9 models on 3 folds")).to_be_visible()
    assert set(store.result(analysis).models["gamma"]) == {0.25}


def test_a_search_can_be_cancelled(page, server, store):
    analysis = store.create(source_of(blobs(500, 20_000)))
    page.goto(f"{server.url}/search?analysis={analysis}")
    page.get_by_text("Methods and settings").click()
    driving.enter(page, "Folds", "100")  # so that no machine finishes first
    expect(page.get_by_text("fits on 100 folds")).to_be_visible()
    page.get_by_role("button", name="Run search").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("Searching:")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("The search was cancelled.")).to_be_visible()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert store.status(analysis).state == "cancelled"
    page.reload()
    expect(page.get_by_text("fits on 100 folds")).to_be_visible()


def test_a_search_that_ends_while_the_user_is_away_says_so(page, server, store, analysis):
    # The worker takes one search at a time, so ours waits until this one is cancelled.
    blocker = store.create(source_of(blobs(500, 20_000)))
    store.submit(blocker, Settings(folds=100))
    page.goto(f"{server.url}/search?analysis={analysis}")
    page.get_by_text("Quick", exact=True).click()
    driving.ready(page.get_by_role("button", name="Run search")).click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    driving.open_tab(page, "Analyses")
    expect(page.get_by_role("button", name="Go to the search")).to_be_visible()
    store.cancel(blocker)
    expect(page.get_by_text("The search is finished.")).to_be_visible()
    expect(page).to_have_title("Search ended · OCC Workbench")
    page.get_by_role("button", name="See the answer").click()
    expect(driving.answer(page)).to_contain_text("Recommended")


_SLOW_LINK = """() => {
    const send = WebSocket.prototype.send
    window.onTheWay = 0
    WebSocket.prototype.send = function (message) {
        const copy = message.slice()
        window.onTheWay++
        setTimeout(() => (send.call(this, copy), window.onTheWay--), 500)
    }
}"""


def test_the_answer_stays_when_a_request_for_progress_arrives_late(page, server, analysis):
    page.goto(f"{server.url}/search?analysis={analysis}")
    run = driving.ready(page.get_by_role("button", name="Run search"))
    page.evaluate(_SLOW_LINK)
    run.click()
    page.wait_for_url("**/front?*")
    page.wait_for_function("window.onTheWay === 0")
    driving.plot(page, "front-chart")
    driving.settle(page)
    assert "Recommended" in driving.answer(page).inner_text()


def test_the_bar_lists_the_steps_and_a_map_only_if_there_is_one(page, server, store, analysis):
    placed = store.create(source_of(blobs(columns=["a", "b", "lon", "lat"])))
    steps = ["Data", "Search", "Answer", "Check", "Apply"]
    for opened, more in ((analysis, []), (placed, ["Map"])):
        page.goto(f"{server.url}/search?analysis={opened}")
        links = page.get_by_role("navigation").get_by_role("link").locator("p")
        expect(links).to_have_text([*steps, *more, "Analyses"])

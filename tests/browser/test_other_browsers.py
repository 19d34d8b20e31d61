"""Dragging the threshold in Firefox, and with a finger."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import answer, plot, ready
from tests.browser.firefox import firefox_tab
from tests.browser.servers import wait_for
from tests.scenes import searched

DRAWN = """document.querySelector(".st-key-boundary .cartesianlayer")
    && document.querySelector(".st-key-threshold-histogram").textContent.match("Training positives")
    && document.querySelector('[data-test-script-state="notRunning"]') != null"""
CENTRE = 'document.querySelector(".occ-track").scrollIntoView({ block: "center" })'
TRACK = 'document.querySelector(".occ-track").getBoundingClientRect().toJSON()'
LINE = 'document.querySelector(".occ-cut").getBoundingClientRect().x'
THRESHOLD = 'document.querySelector(".occ-readouts b").textContent'
ANSWER = 'document.querySelector(".st-key-answer")?.textContent ?? ""'


@pytest.fixture
def link(server, store):
    analysis, _ = searched(store)
    return f"{server.url}/inspect?analysis={analysis}"


def path_to(page, share):
    """Points from the line to a share of the histogram's width."""
    page.evaluate(CENTRE)
    track, start = page.evaluate(TRACK), page.evaluate(LINE)
    end, y = track["x"] + share * track["width"], round(track["y"] + track["height"] / 2)
    return [{"x": round(start + (end - start) * step / 8), "y": y} for step in range(9)]


def test_the_threshold_follows_the_mouse_in_firefox(tmp_path, link):
    with firefox_tab(tmp_path) as tab:
        tab.goto(link)
        wait_for(lambda: tab.evaluate(DRAWN), pause=0.3)
        path = path_to(tab, 0.85)
        first, *others = ({"type": "pointerMove"} | point for point in path)
        tab.mouse(first, {"type": "pointerDown", "button": 0}, *others)
        assert tab.evaluate(LINE) == pytest.approx(path[-1]["x"], abs=8)
        picked = f"at threshold {tab.evaluate(THRESHOLD)}."
        assert picked not in tab.evaluate(ANSWER)
        tab.mouse({"type": "pointerUp", "button": 0})
        wait_for(lambda: picked in tab.evaluate(ANSWER), pause=0.3)


def test_the_threshold_follows_a_finger_on_a_phone(new_page, link):
    page = new_page(has_touch=True, is_mobile=True)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(link)
    expect(plot(page, "threshold-histogram")).to_contain_text("Training positives")
    ready(plot(page, "boundary"))
    path, screen = path_to(page, 0.1), page.context.new_cdp_session(page)

    def touch(event, *points):
        screen.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": points})

    touch("touchStart", path[0])
    for point in path[1:]:
        touch("touchMove", point)
    page.evaluate("new Promise(requestAnimationFrame)")  # touches arrive with the next frame
    assert page.evaluate(LINE) == pytest.approx(path[-1]["x"], abs=8)
    picked = f"at threshold {page.evaluate(THRESHOLD)}."
    expect(answer(page)).not_to_contain_text(picked)
    touch("touchEnd")
    expect(answer(page)).to_contain_text(picked)

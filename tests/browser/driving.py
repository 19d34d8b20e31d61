"""What a user does on the result pages, for tests, the benchmark and the screenshots."""

from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import TimeoutError as BrowserTimeout

from tests.browser.servers import wait_for

ATTEMPT_MS = 5_000

_FRONT_POINT = """(plot, place) => {
    const trace = plot._fullData.find(trace => trace.name === "Pareto front")
    const { xaxis, yaxis } = plot._fullLayout
    const at = Math.round(place * (trace.x.length - 1))
    return [xaxis._offset + xaxis.l2p(trace.x[at]), yaxis._offset + yaxis.l2p(trace.y[at])]
}"""
# Where points crowd, the one under the mouse may be a neighbour of the one aimed at.
_HOVERED = """([plot, y]) => {
    const [point] = plot._hoverdata ?? []
    if (!point || Math.abs(point.yaxis._offset + point.yaxis.l2p(point.y) - y) > 5) return null
    return { model: point.customdata[0], threshold: point.customdata[1], tpr: point.y }
}"""


def plot(page, key):
    """A chart, once it is drawn."""
    found = page.locator(f".st-key-{key} .js-plotly-plot")
    found.locator(".cartesianlayer .xy").first.wait_for(state="attached")
    return found


def answer(page):
    return page.locator(".st-key-answer")


def address(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def settle(page):
    page.locator('[data-test-script-state="notRunning"]').wait_for()


def tab(page, name):
    """A page's link in the top bar. If it is in the menu, this opens the menu."""
    if name not in ("Inspect", "Models", "Methods"):
        return page.get_by_role("link", name=name, exact=True).first
    page.get_by_role("button", name="Details", exact=True).click()
    return page.get_by_role("menuitem", name=name)


def open_tab(page, name):
    tab(page, name).click()
    page.get_by_role("heading", name=name, exact=True, level=1).wait_for()


def ready(element):
    """The element, once the run that drew it is over and cannot reset it or move it."""
    element.wait_for()
    settle(element.page)
    return element


def attempt(gesture):
    """Repeat a gesture whose opening moves the page may undo, until it goes through."""

    def once():
        with suppress(BrowserTimeout):
            return [gesture()]

    return wait_for(once)[0]


def select(page, label, option):
    box = ready(page.get_by_role("combobox", name=label).first)

    # A list closes when the page scrolls, as it does for the click or while a section opens.
    def choose():
        box.click()
        box.fill("")
        box.fill(option)
        page.get_by_role("option", name=option).first.click(timeout=ATTEMPT_MS)

    attempt(choose)
    page.evaluate("document.activeElement.blur()")  # which closes a list of several choices


def enter(page, label, text):
    field = ready(page.get_by_label(label, exact=True).and_(page.locator("input")))
    field.fill(text)
    field.press("Enter")


def point_at_front(page, place):
    """Hover over a point of the front, from 0 (highest TPR) to 1. Returns what the point is."""
    chart = ready(plot(page, "front-chart"))

    # A chart that is still finding its size moves away from under the mouse.
    def hover():
        chart.scroll_into_view_if_needed()
        (x, y), box = chart.evaluate(_FRONT_POINT, place), chart.bounding_box()
        page.mouse.move(box["x"] + x, box["y"] + y)
        return page.wait_for_function(_HOVERED, arg=[chart.element_handle(), y], timeout=ATTEMPT_MS)

    return attempt(hover).json_value()


def click_front(page, place):
    point = point_at_front(page, place)
    page.mouse.down()
    page.mouse.up()
    return point


def click_row(page, key, row):
    """A table is a canvas, which takes clicks once the cells for screen readers are there."""
    table = page.locator(f".st-key-{key}")
    table.get_by_test_id(f"glide-cell-1-{row}").wait_for(state="attached")
    cells, position = ready(table.locator(".dvn-scroller")), {"x": 120, "y": 50 + 33 * row}
    cells.hover(position=position)
    cells.click(position=position, delay=50)


def drag_threshold(page, to, steps=8):
    """Drag the line to a share of the histogram's width, and keep the button down."""
    line = ready(page.locator(".occ-cut"))
    line.scroll_into_view_if_needed()
    start, track = line.bounding_box(), page.locator(".occ-track").bounding_box()
    height = track["y"] + track["height"] / 2
    page.mouse.move(start["x"], height)
    page.mouse.down()
    page.mouse.move(track["x"] + to * track["width"], height, steps=steps)


def download(page, label):
    """The path of the file that a button gives."""
    button = ready(page.get_by_role("button", name=label))
    with page.expect_download() as started:
        button.click()
    return started.value.path()

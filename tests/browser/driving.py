"""What a user does on the result pages, for tests, the benchmark and the screenshots."""

from urllib.parse import parse_qsl, urlsplit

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


def open_tab(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).first.click()
    page.get_by_role("heading", name=name, exact=True, level=1).wait_for()


def select(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option).first.click()


def enter(page, label, text):
    field = page.get_by_label(label, exact=True).and_(page.locator("input"))
    field.fill(text)
    field.press("Enter")


def point_at_front(page, place):
    """Hover over a point of the front, from 0 (highest TPR) to 1. Returns what the point is."""
    chart = plot(page, "front-chart")
    chart.scroll_into_view_if_needed()
    (x, y), box = chart.evaluate(_FRONT_POINT, place), chart.bounding_box()
    page.mouse.move(box["x"] + x, box["y"] + y)
    return page.wait_for_function(_HOVERED, arg=[chart.element_handle(), y]).json_value()


def click_front(page, place):
    point = point_at_front(page, place)
    page.mouse.down()
    page.mouse.up()
    return point


def drag_threshold(page, to, steps=8):
    """Drag the line to a share of the histogram's width, and keep the button down."""
    line = page.locator(".occ-cut")
    line.scroll_into_view_if_needed()
    start, track = line.bounding_box(), page.locator(".occ-track").bounding_box()
    height = track["y"] + track["height"] / 2
    page.mouse.move(start["x"], height)
    page.mouse.down()
    page.mouse.move(track["x"] + to * track["width"], height, steps=steps)


def download(page, label):
    """The path of the file that a button gives."""
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path()

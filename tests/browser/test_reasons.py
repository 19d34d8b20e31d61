import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser import driving
from tests.browser.test_apply_page import upload
from tests.scenes import MARKUP, searched, source_of

_POINT = """(plot, row) => {
    const [trace] = plot._fullData, { xaxis, yaxis } = plot._fullLayout
    const x = xaxis._offset + xaxis.d2p(trace.x[row])
    return { x, y: yaxis._offset + yaxis.l2p(trace.y[row]) }
}"""


def sensors(seed, count):
    """Good readings, each much like the one before."""
    steps = pd.DataFrame(np.random.default_rng(seed).normal(size=(count, 3)))
    table = steps.ewm(alpha=0.3).mean().round(3).set_axis(["flow", MARKUP, "heat"], axis=1)
    return table.assign(time=pd.date_range("2025-03-01", periods=count, freq="h"))


def test_a_fault_shows_over_time_and_its_reasons_name_the_sensor(page, server, store):
    source = source_of(sensors(0, 400), positives_only=True)
    analysis, _ = searched(store, source, grid={"gauss_dd": {}})
    page.goto(f"{server.url}/apply?analysis={analysis}&goal=recall&target=0.99")
    driving.plot(page, "timeline-own")
    faulty = sensors(1, 120)
    faulty.loc[80:, MARKUP] += 4
    upload(page, "A new file", faulty)
    tab = page.get_by_role("tabpanel", name="A new file")
    expect(tab).to_contain_text("lasts 40 rows from 2025-03-04 08:00")

    chart = driving.ready(driving.plot(page, "timeline-new"))
    chart.scroll_into_view_if_needed()
    chart.click(position=chart.evaluate(_POINT, 100), delay=50, force=True)
    expect(tab).to_contain_text("is not accepted. Why?")
    first = driving.plot(page, "reason-bars-timeline-new").locator(".ytick text").first
    expect(first).to_contain_text(MARKUP[:20])
    expect(first).to_be_in_viewport()

    tab.get_by_text("Add the top reasons").click()
    expect(tab.get_by_role("checkbox", name="Add the top reasons")).to_be_checked()
    driving.settle(page)
    scored = pd.read_csv(driving.download(page, "Download scored file"))
    assert scored["reason_1"][80:].str.startswith(MARKUP).all()


def test_a_clicked_row_shows_its_reasons_and_inspect_draws_response_curves(page, server, store):
    analysis, _ = searched(store)
    page.goto(f"{server.url}/apply?analysis={analysis}")
    driving.click_row(page, "rows-own", 2)
    expect(page.locator(".st-key-reasons-table-own")).to_contain_text("is accepted. Why?")
    expect(driving.plot(page, "reason-bars-table-own").locator(".ytick")).to_have_count(3)

    page.goto(f"{server.url}/inspect?analysis={analysis}")
    driving.plot(page, "boundary")
    driving.ready(page.get_by_text("Response curves")).click()
    expect(driving.plot(page, "response-2").locator(".xtitle")).to_have_text("z")

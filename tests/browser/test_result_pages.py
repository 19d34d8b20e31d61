"""The Answer, Models and Inspect pages."""

import pytest
from playwright.sync_api import expect

from occ_core.models.catalogue import METHODS
from tests.browser import driving
from tests.browser.driving import answer, click_row, plot, ready
from tests.browser.servers import wait_for
from tests.scenes import MARKUP, blobs, searched, source_of

CAPTION = '[data-testid="stCaptionContainer"]'
X_RANGE = "plot => plot._fullLayout.xaxis.range"


@pytest.fixture
def result(page, server, store):
    """The result whose Answer page is open."""
    analysis, result = searched(store, reserve=29)
    page.goto(f"{server.url}/front?analysis={analysis}")
    expect(answer(page)).to_contain_text(result.recommend().sentence)
    return result


def test_a_pick_survives_page_changes_and_a_refresh(page, result):
    point = driving.click_front(page, 0.4)
    sentence = result.choose(point["model"], point["threshold"]).sentence
    for name in ("Models", "Inspect", "Apply", "Answer"):
        expect(answer(page)).to_contain_text(sentence)
        driving.open_tab(page, name)
    page.reload()
    expect(answer(page)).to_contain_text(sentence)
    page.get_by_role("button", name="Undo pick").click()
    expect(answer(page)).to_contain_text(result.recommend().sentence)


def test_zoom_survives_a_click(page, result):
    chart = ready(plot(page, "front-chart"))
    whole, area = chart.evaluate(X_RANGE), chart.locator(".nsewdrag").bounding_box()
    page.mouse.move(area["x"] + 2, area["y"] + 2)
    page.mouse.down()
    page.mouse.move(area["x"] + 0.7 * area["width"], area["y"] + 0.95 * area["height"], steps=4)
    page.mouse.up()
    page.wait_for_function(
        "([plot, end]) => plot._fullLayout.xaxis.range[1] < end",
        arg=[chart.element_handle(), whole[1]],
    )
    zoomed = chart.evaluate(X_RANGE)
    page.wait_for_timeout(400)  # or the drag and the click would make a double click
    ring = chart.locator(".scatterlayer .trace").last.locator(".point")
    ring_at = ring.get_attribute("transform")
    driving.click_front(page, 0.5)
    expect(answer(page)).to_contain_text("Your pick")
    expect(ring).not_to_have_attribute("transform", ring_at)
    assert chart.evaluate(X_RANGE) == zoomed
    page.get_by_role("button", name="Filter").click()
    driving.select(page, "Method", "Nearest neighbours")
    expect(chart.locator(".scatterlayer .trace").nth(3).locator(".point")).to_have_count(2)
    assert chart.evaluate(X_RANGE) == zoomed


def test_a_double_click_picks_nothing_and_undo_goes_back_one_pick(page, result):
    first = driving.click_front(page, 0.2)
    expect(answer(page)).to_contain_text(f"at threshold {first['threshold']:.4g}")
    driving.point_at_front(page, 0.9)
    page.mouse.down()
    page.mouse.up()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(1000)  # for a click that must not come
    second = driving.click_front(page, 0.5)
    expect(answer(page)).to_contain_text(f"at threshold {second['threshold']:.4g}")
    ready(page.get_by_role("button", name="Undo pick")).click()
    expect(answer(page)).not_to_contain_text(f"at threshold {second['threshold']:.4g}")
    assert float(driving.address(page)["threshold"]) == first["threshold"]


def test_the_hover_text_stays_off_the_front(page, result):
    point = driving.point_at_front(page, 0.3)
    box, chart = page.locator(".st-key-front-chart .occ-hover"), plot(page, "front-chart")
    expect(box).to_contain_text(f"Model {point['model']}:")
    expect(chart.locator(".hovertext")).to_be_hidden()
    area = chart.locator(".nsewdrag").bounding_box()
    assert box.bounding_box()["y"] > area["y"] + 0.6 * area["height"]


def test_a_typed_goal_counts_when_the_top_bar_is_clicked_next(page, result):
    driving.select(page, "Goal", "Keep at least")
    driving.enter(page, "Percent", "")
    field = page.get_by_label("Percent", exact=True)
    expect(field).to_have_value("90")
    ready(field).fill("70")
    driving.open_tab(page, "Apply")
    expect(answer(page)).to_contain_text(result.recommend("recall", 0.7).sentence)


def test_the_page_fits_a_phone(page, result):
    driving.click_front(page, 0.4)
    expect(answer(page)).to_contain_text("Your pick")
    page.set_viewport_size({"width": 390, "height": 800})
    captions = page.locator(CAPTION)
    for caption in (captions.first, answer(page).locator(CAPTION).last):
        wait_for(lambda caption=caption: 200 < caption.bounding_box()["width"] < 390, seconds=60)
        assert caption.bounding_box()["height"] < 100


def test_filtering_moves_the_recommendation_and_picks_nothing(page, result):
    page.get_by_role("button", name="Filter").click()
    driving.select(page, "Method", "Nearest neighbours")
    expect(answer(page)).to_contain_text(result.recommend(models=[6, 7]).sentence)
    driving.select(page, "k", "8")
    expect(page.get_by_text("1 of 8 models")).to_be_visible()
    expect(answer(page)).to_contain_text("Recommended (filtered)")
    expect(answer(page)).to_contain_text("Model 7:")


def test_goal_share_and_table_set_the_choice(page, result):
    driving.select(page, "Goal", "Precision of at least")
    driving.enter(page, "Percent", "60")
    expect(answer(page)).to_contain_text(result.recommend("precision", 0.6).sentence)
    driving.enter(page, "Share of positives, if you know it (%)", "12")
    known = result.recommend("precision", 0.6, positive_share=0.12)
    expect(answer(page)).to_contain_text(known.sentence)
    click_row(page, "front-table", 2)
    row = result.front().iloc[2]
    expect(answer(page)).to_contain_text(f"at threshold {row['threshold']:.4g}")
    page.get_by_role("button", name="Undo pick").click()
    expect(answer(page)).to_contain_text("Recommended")
    click_row(page, "front-table", 2)
    expect(answer(page)).to_contain_text("Your pick")


def test_sub_fronts_and_the_guarantee(page, result):
    driving.select(page, "Sub-fronts", "gamma")
    expect(page.get_by_text("leaves 2 of 6 models and saves 20 fits")).to_be_visible()
    expect(plot(page, "front-chart").locator(".legend2 .traces")).to_have_count(3)
    page.get_by_text("Guarantee a recall").click()
    # The edit is not confirmed with Enter, and must count all the same.
    ready(page.get_by_role("button", name="Use this threshold"))
    page.get_by_label("Recall (%)", exact=True).fill("80")
    page.get_by_role("button", name="Use this threshold").click()
    promised = result.recommend(guarantee=0.8)
    assert promised.threshold != result.recommend(guarantee=0.9).threshold
    expect(answer(page)).to_contain_text(f"at threshold {promised.threshold:.4g}")
    driving.open_tab(page, "Apply")
    expect(answer(page)).to_contain_text("the model accepts at least 80% of new positives like")
    report = driving.download(page, "Download report").read_text(encoding="utf-8")
    assert promised.sentence in report and "Picked by hand" not in report


def test_models_can_be_picked_and_the_grid_extended(page, result):
    driving.open_tab(page, "Models")
    plot(page, "heat-map")
    click_row(page, "model-table", 4)
    expect(answer(page)).to_contain_text(f"Model {result.ranked()[4]}:")
    driving.select(page, "Method", "Biased SVM")
    expect(plot(page, "heat-map")).to_contain_text("c_unlabeled")
    cells = ready(plot(page, "heat-map").locator(".nsewdrag"))
    cells.hover(position={"x": 20, "y": 20})
    cells.click(position={"x": 20, "y": 20})
    expect(answer(page)).to_contain_text("gamma=0.02, c_unlabeled=0.3")
    edge = result.edges("biased_svm")[0]
    driving.select(page, "Metric", "puAuc")
    expect(plot(page, "heat-map")).to_contain_text("0.")
    picked = ready(answer(page)).locator(CAPTION).last.inner_text().split(", at")[0]
    page.get_by_role("button", name=f"Extend {edge.parameter}").click()
    extended = result.extend(edge.grid)
    expect(page.get_by_text(f"{len(extended.models)} models on")).to_be_visible()
    expect(page.get_by_text(f"This search added {len(extended.models) - 8} models")).to_be_visible()
    expect(answer(page)).to_contain_text(picked)
    expect(answer(page)).to_contain_text("Your pick")


def test_the_heat_map_and_its_boxes_agree_after_an_extension(page, store, result):
    driving.open_tab(page, "Models")
    second = result.models.loc[result.ranked(), "method"].unique()[1]
    driving.select(page, "Method", METHODS[second].title)
    driving.select(page, "Metric", "puAuc")
    for search in ("2", "3"):
        ready(page.get_by_role("button", name="Refine around the best")).click()
        wait_for(lambda search=search: driving.address(page)["search"] == search)
        expect(page.get_by_text("This search added")).to_be_visible()
        hover = ready(plot(page, "heat-map")).evaluate("plot => plot.data[0].hovertemplate")
        assert "puAuc" in hover
        expect(page.get_by_role("combobox", name="Method")).to_have_value(METHODS[second].title)
        assert [*store.search(driving.address(page)["analysis"]).request["grid"]] == [second]


def test_dragging_the_threshold_needs_no_server(page, result):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(page.url.replace("/front", "/inspect"))
    expect(plot(page, "threshold-histogram")).to_contain_text("Training positives")
    ready(plot(page, "boundary"))
    readouts, before = page.locator(".occ-readouts b"), len(sent)
    driving.drag_threshold(page, 0.0)
    expect(readouts.nth(1)).to_have_text("100%")
    track = page.locator(".occ-track").bounding_box()
    page.mouse.move(track["x"] + 0.8 * track["width"], track["y"] + 50, steps=4)
    expect(readouts.nth(1)).not_to_have_text("100%")
    assert len(sent) == before
    threshold = readouts.first.inner_text()
    page.mouse.up()
    expect(answer(page)).to_contain_text(f"at threshold {threshold}.")


def test_the_slider_and_its_histogram_follow_the_model(page, result):
    page.goto(page.url.replace("/front", "/inspect") + "&model=7")  # its scores are distances
    histogram = plot(page, "threshold-histogram")
    expect(histogram).to_contain_text("Training positives")
    page.get_by_role("button", name="Undo pick").click()
    choice = result.recommend()
    expect(page.locator(".occ-readouts b").first).to_have_text(f"{choice.threshold:.4g}")
    ready(page.get_by_role("slider", name="Threshold")).press("Home")
    expect(answer(page)).to_contain_text("Your pick")
    lowest = float(driving.address(page)["threshold"])
    wait_for(lambda: lowest == pytest.approx(histogram.evaluate(X_RANGE)[0]))
    assert choice.model != 7


def test_inspect_panels(page, result):
    driving.open_tab(page, "Inspect")
    expect(plot(page, "threshold-histogram")).to_contain_text("Training positives")
    page.get_by_text("Which columns matter").click()
    expect(plot(page, "importance").locator(".ytick").last).to_have_text("z")
    page.get_by_text("Compare models side by side").click()
    plot(page, "compare-boundary-1")
    page.get_by_text("Gallery of the front's models").click()
    first = result.front().iloc[0]
    page.locator(f".st-key-gallery-choose-{first['model']:.0f} button").click()
    expect(answer(page)).to_contain_text(f"at threshold {first['threshold']:.4g}")


def test_names_stay_text(page, server, store):
    name = f"{MARKUP} www.x.test a@x.test :smile: :material/home: -> `c` _i_ ~s~ &amp; # |"
    table = blobs(columns=[MARKUP, "y"])
    table[MARKUP] += 50 * table["label"]  # so that a finding quotes the column
    analysis, _ = searched(store, source_of(table))
    store.rename(analysis, name)
    page.goto(f"{server.url}/inspect?analysis={analysis}")
    expect(plot(page, "boundary").locator(".xtitle")).to_have_text(MARKUP)
    expect(page.get_by_role("alert").first).to_contain_text(MARKUP)
    expect(page.get_by_test_id("stCaptionContainer").first).to_contain_text(name)
    expect(page.get_by_test_id("stMain").locator("a, img, .katex")).to_have_count(0)

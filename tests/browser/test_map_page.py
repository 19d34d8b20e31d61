"""From rasters and shapes to a GeoTIFF, as a new user would go."""

import io

import numpy as np
import pandas as pd
import pytest
import rasterio
from PIL import Image
from playwright.sync_api import expect
from sklearn.metrics import f1_score

import occ_core as occ
from occ_core.figures.map import FLAGGED
from occ_core.geo.building import build_source
from occ_core.geo.example import BANDS, example_scene, true_cover
from occ_core.geo.wording import area_text
from tests.browser import driving
from tests.browser.servers import Server, wait_for
from tests.geo.files import square, write_raster, write_shapes

_PIXELS_OF = """(canvas, hex) => {
    const wanted = [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16))
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    let count = 0
    for (let at = 0; at < data.length; at += 4)
        count += wanted.every((value, part) => data[at + part] === value)
    return count
}"""


@pytest.fixture
def page(new_page):
    page, errors = new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert not errors


def drawn_map(page):
    canvas = page.locator(".occ-map canvas")
    expect(canvas).not_to_have_attribute("data-step", "")
    driving.ready(page.locator(".occ-map canvas[data-step]"))
    page.get_by_label("Opacity").fill("100")
    return canvas


def open_map(page, server, store, source):
    analysis = store.create(source)
    store.save_result(analysis, occ.search(source.dataset(), methods=["gauss_dd"]))
    page.goto(f"{server.url}/map?analysis={analysis}")
    return drawn_map(page)


def bands_of(path):
    with rasterio.open(path) as file:
        return file.read()


def test_the_example_scene_from_upload_to_geotiff(page, server, tmp_path):
    occ.write_example_scene(tmp_path)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server.url)
    driving.ready(page.get_by_role("tab", name="Rasters and shapes")).click()
    uploads = page.get_by_role("tabpanel", name="Rasters and shapes").locator("input[type=file]")
    uploads.first.set_input_files(tmp_path / "lakeside.tif")
    driving.ready(page.get_by_text("Now add your positives"))
    uploads.last.set_input_files(tmp_path / "lakeside.geojson")
    driving.select(page, "Class column", "cover")
    driving.select(page, "Positive value", "wetland")
    expect(page.get_by_text("pixels from 12 polygons")).to_be_visible()
    driving.ready(page.get_by_role("button", name="Continue to Search")).click()
    page.get_by_text("Quick", exact=True).click()
    page.get_by_role("button", name="Run search").click()
    expect(driving.answer(page)).to_contain_text("Recommended")

    driving.open_tab(page, "Map")
    canvas, amount = drawn_map(page), page.locator(".occ-map .amount b")
    accepted = bands_of(driving.download(page, "Download GeoTIFF"))[2]
    has_data = ~np.isnan(accepted)
    assert f1_score(true_cover()[has_data] == 1, accepted[has_data] > 0) > 0.75
    assert amount.inner_text() == area_text(np.nansum(accepted) * 0.04)

    # While the slider is held, the map and the hectares follow without the server.
    orange, before = wait_for(lambda: canvas.evaluate(_PIXELS_OF, FLAGGED)), amount.inner_text()
    slider = page.get_by_role("slider", name="Threshold")
    slider.scroll_into_view_if_needed()
    box, asked = slider.bounding_box(), len(requests)
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    wait_for(lambda: canvas.evaluate(_PIXELS_OF, FLAGGED) > 2 * orange)
    shown = amount.inner_text()
    assert shown != before and len(requests) == asked and "threshold" not in driving.address(page)
    page.mouse.up()
    expect(driving.answer(page)).to_contain_text("Your pick")
    accepted = bands_of(driving.download(page, "Download GeoTIFF"))[2]
    assert shown == amount.inner_text() == area_text(np.nansum(accepted) * 0.04)

    canvas.click()
    expect(page.get_by_text("The pixel at 4032")).to_be_visible()
    assert all(url.startswith((server.url, "data:", "blob:")) for url in requests)


def test_another_scene_needs_its_bands_confirmed(page, server, store, tmp_path):
    open_map(page, server, store, build_source(example_scene()))
    own = bands_of(driving.download(page, "Download GeoTIFF"))
    stored = bands_of(io.BytesIO(example_scene().rasters[0].data))
    write_raster(tmp_path / "july.tif", stored[:, :100], nodata=0, scales=[1e-4] * len(BANDS))
    page.get_by_text("Map another scene").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "july.tif")
    expect(page.get_by_text("Say which band is which")).to_be_visible()
    driving.ready(page.get_by_role("button", name="Map this scene")).click()
    expect(page.get_by_text("This is another scene")).to_be_visible()
    expect(page.locator(".occ-map .amount small")).to_contain_text("of 312 ha")
    other = bands_of(driving.download(page, "Download GeoTIFF"))
    np.testing.assert_array_equal(other, own[:, :100])


def test_a_large_scene_zooms_down_to_its_pixels(page, server, store, tmp_path):
    values = np.random.default_rng(0).integers(1, 100, (2, 1500, 1500), np.uint8)
    values[:, :300] += 80
    shapes = write_shapes(tmp_path / "s.gpkg", [square(100 * n, 50 * n, 6) for n in range(5)])
    source = occ.sample_scene(shapes, write_raster(tmp_path / "a.tif", values))
    canvas = open_map(page, server, store, source)
    expect(canvas).to_have_attribute("data-step", "2")
    expect(page.locator(".occ-map .amount b")).to_contain_text("about")
    page.get_by_role("button", name="Zoom in").click(click_count=3)
    expect(canvas).to_have_attribute("data-step", "1")


def test_a_table_is_shown_as_points_and_web_tiles_wait_to_be_asked(page, server, store):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"lon": rng.uniform(14, 15, 400), "lat": rng.uniform(50, 51, 400)})
    table = table.assign(label=np.arange(400) % 8 == 0, wet=rng.normal(size=400))
    table["wet"] += 2 * table["label"]
    Image.new("RGB", (256, 256), "#00ff00").save(tile := io.BytesIO(), "PNG")
    tiles = []

    def stand_in(route):
        tiles.append(route.request.url)
        route.fulfill(body=tile.getvalue(), content_type="image/png")

    page.route("**/tile.openstreetmap.org/**", stand_in)
    source = occ.Source(occ.File("plots.csv", table.to_csv(index=False).encode()))
    canvas = open_map(page, server, store, source)
    expect(page.locator(".occ-map .amount small")).to_contain_text("of 350 rows")
    wait_for(lambda: canvas.evaluate(_PIXELS_OF, FLAGGED))
    assert not tiles
    page.get_by_text("Web map").click()
    wait_for(
        lambda: page.wait_for_timeout(50) or any(url.endswith("/10/553/345.png") for url in tiles)
    )


def test_pixels_are_checked_in_their_surroundings(page, server, store):
    source = build_source(example_scene())
    open_map(page, server, store, source)
    driving.open_tab(page, "Check")
    driving.ready(page.get_by_role("button", name="Start a round")).click()
    expect(page.locator(".surroundings img")).to_have_count(2)
    expect(page.locator(".surroundings")).to_contain_text("Latitude and longitude: 53.2")
    driving.ready(page.get_by_role("button", name="As points")).click()
    points = driving.download(page, "GPX, for a GPS").read_text()
    assert points.count("<wpt") == 25


def test_a_shared_server_takes_no_path(page, tmp_path):
    with Server(tmp_path, env={"OCC_ACCESS_KEY": "a key for this test"}) as shared:
        page.goto(shared.url)
        page.get_by_label("Access key").fill("a key for this test")
        page.keyboard.press("Enter")
        driving.ready(page.get_by_role("tab", name="Rasters and shapes")).click()
        driving.ready(page.get_by_text("Your positives, as points or polygons"))
        expect(page.get_by_text("one path on each line")).to_have_count(0)


def test_a_raster_given_as_a_table_opens_its_own_tab(page, server, tmp_path):
    occ.write_example_scene(tmp_path)
    page.goto(server.url)
    driving.ready(page.get_by_role("button", name="Lakeside", exact=True))
    page.locator("input[type=file]").first.set_input_files(tmp_path / "lakeside.tif")
    driving.ready(page.get_by_text("Now add your positives"))
    expect(page.get_by_role("tab", selected=True)).to_have_text("Rasters and shapes")
    tab = driving.ready(page.get_by_role("tabpanel", name="Rasters and shapes"))
    tab.locator("input[type=file]").last.set_input_files(tmp_path / "lakeside.geojson")
    driving.select(page, "Class column", "cover")
    driving.select(page, "Positive value", "wetland")
    expect(page.get_by_text("pixels from 12 polygons")).to_be_visible()


def test_a_doubtful_class_column_is_asked_for(page, server, tmp_path):
    values = np.random.default_rng(0).integers(1, 100, (2, 60, 60), np.uint8)
    squares = [square(7 * n, 7 * n, 4) for n in range(8)]
    columns = {"surveyor": ["Ann", "Bo"] * 4, "soil": ["peat"] * 4 + ["clay"] * 4}
    page.goto(server.url)
    driving.ready(page.get_by_role("tab", name="Rasters and shapes")).click()
    uploads = page.get_by_role("tabpanel", name="Rasters and shapes").locator("input[type=file]")
    uploads.first.set_input_files(write_raster(tmp_path / "a.tif", values))
    driving.ready(page.get_by_text("Now add your positives"))
    uploads.last.set_input_files(write_shapes(tmp_path / "s.gpkg", squares, **columns))
    driving.ready(page.get_by_text("Which column holds the class?"))
    expect(page.get_by_role("button", name="Continue to Search")).to_have_count(0)
    driving.select(page, "Class column", "None")
    expect(page.get_by_text("pixels from 8 polygons")).to_be_visible()
    driving.select(page, "Class column", "soil")
    driving.select(page, "Positive value", "peat")
    expect(page.get_by_text("pixels from 4 polygons")).to_be_visible()

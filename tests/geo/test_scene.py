import numpy as np
import pytest
import rasterio
from rasterio.crs import CRS
from rasterio.transform import from_origin
from rasterio.warp import transform
from rasterio.windows import Window

from occ_core.errors import OccError
from occ_core.geo.building import rasters_at
from occ_core.geo.grid import Grid, rows_and_columns
from occ_core.geo.scene import Scene
from occ_core.geo.source import Raster
from tests.geo.files import NORTH, UTM, WEST, numbered, write_raster


def scene_and_values(*paths):
    scene = Scene.of(rasters_at(paths))
    return scene, scene.read(scene.grid.whole)


def test_a_coarse_layer_is_aligned_to_the_finest_without_new_values(tmp_path):
    codes = np.random.default_rng(0).choice([1, 7, 255], (10, 10)).astype(np.uint8)
    scene, values = scene_and_values(
        write_raster(tmp_path / "soil.tif", codes, pixel=40, nodata=255),
        write_raster(tmp_path / "fine.tif", numbered()),
    )
    expected = np.kron(np.where(codes == 255, np.nan, codes), np.ones((4, 4)))
    np.testing.assert_array_equal(values[0, :, :40], expected)
    assert np.isnan(values[0, :, 40:]).all()
    np.testing.assert_array_equal(values[1], numbered())
    assert "Aligned to the finest grid: 'soil.tif'" in scene.notes[1]


def test_a_layer_in_degrees_gives_the_cell_under_each_centre_in_any_window(tmp_path):
    coarse = write_raster(
        tmp_path / "b.tif", numbered(), pixel=0.0004, west=14.995, north=45.158, crs="EPSG:4326"
    )
    scene, values = scene_and_values(coarse, write_raster(tmp_path / "a.tif", numbered()))
    rows, columns = np.indices((40, 50)).reshape(2, -1)
    points = transform(UTM, "EPSG:4326", WEST + 10 * columns + 5, NORTH - 10 * rows - 5)
    with rasterio.open(coarse) as file:
        expected = np.ravel(list(file.sample(zip(*points, strict=True))))
    np.testing.assert_array_equal(values[0].ravel(), expected)
    np.testing.assert_array_equal(scene.read(Window(7, 3, 11, 9)), values[:, 3:12, 7:18])
    np.testing.assert_array_equal(
        scene.read_every(3, Window(7, 3, 30, 9)), values[:, 3:12:3, 7:37:3]
    )


def test_rounding_in_the_last_digit_is_the_same_grid(tmp_path):
    pixel, west = np.nextafter(10, 0), np.nextafter(WEST, 0)
    scene, values = scene_and_values(
        write_raster(tmp_path / "a.tif", numbered()),
        write_raster(tmp_path / "b.tif", numbered(), pixel=pixel, west=west),
    )
    np.testing.assert_array_equal(values[0], values[1])
    assert len(scene.notes) == 1


@pytest.mark.parametrize("pixel", [10, 20])
def test_scales_offsets_and_each_bands_no_data(tmp_path, pixel):
    stored = np.full((2, 40, 50), 300, np.int16)
    stored[0, 0, 0] = -1
    scaling = {"scales": [0.1, 2], "offsets": [-5, 0], "nodata": -1, "pixel": pixel}
    _, values = scene_and_values(
        write_raster(tmp_path / "a.tif", stored, **scaling),
        write_raster(tmp_path / "b.tif", numbered()),
    )
    np.testing.assert_array_equal(values[:2, 0, 0], [np.nan, 600])
    np.testing.assert_array_equal(values[:2, 5, 5], [25, 600])


def test_undeclared_fill_values_are_no_data(tmp_path):
    stored = numbered()
    stored[0, :3] = -9999, -3.4e38, np.inf
    _, values = scene_and_values(write_raster(tmp_path / "a.tif", stored))
    assert np.isnan(values).sum() == np.isnan(values[0, 0, :3]).sum() == 3


def test_a_fourth_byte_band_is_transparency_only_if_it_looks_so(tmp_path):
    stored = np.random.default_rng(0).integers(0, 200, (4, 40, 50), np.uint8)
    np.testing.assert_array_equal(
        scene_and_values(write_raster(tmp_path / "a.tif", stored))[1], stored
    )
    stored[3] = np.where(np.arange(50) < 10, 0, 255)
    _, values = scene_and_values(write_raster(tmp_path / "b.tif", stored))
    assert values.shape == (3, 40, 50) and np.isnan(values).sum() == 3 * 400


def test_bands_are_named_by_description_or_by_file(tmp_path):
    two = np.stack([numbered()] * 2)
    scene, _ = scene_and_values(
        write_raster(tmp_path / "a.tif", two, descriptions=["red", "label"]),
        write_raster(tmp_path / "june.tif", two),
        write_raster(tmp_path / "slope.tif", numbered(), descriptions=["Band 1"]),
    )
    assert scene.names == ["red", "label_2", "june_1", "june_2", "slope"]


def test_areas_are_those_on_the_ground():
    def hectares(grid):
        return grid.areas(*rows_and_columns(grid.whole))

    world = Grid(CRS.from_epsg(4326), from_origin(-180, 90, 0.5, 0.5), 720, 360)
    assert hectares(world).sum() / 100 == pytest.approx(510_065_622, rel=1e-4)  # WGS 84, in km²
    sixty_north = Grid(CRS.from_epsg(3857), from_origin(0, 8_399_738, 100, 100), 10, 10)
    assert hectares(sixty_north) == pytest.approx(0.25, rel=0.01)
    in_feet = Grid(CRS.from_epsg(2264), from_origin(2e6, 7e5, 100, 100), 10, 10)
    assert hectares(in_feet) == pytest.approx(0.0929034, rel=1e-5)


@pytest.mark.parametrize(("side", "bands"), [(100_000, 1), (10, 501)])
def test_a_scene_past_the_limits_is_refused_by_its_header(tmp_path, side, bands):
    path, place = tmp_path / "a.tif", from_origin(0, 0, 2, 2)
    rasterio.open(
        path, "w", "GTiff", side, side, bands, UTM, place, "uint8", tiled=True, sparse_ok=True
    ).close()
    with pytest.raises(OccError, match="limit"):
        Scene.of(rasters_at(path))


def test_a_raster_that_points_to_another_file_is_refused(tmp_path):
    other = write_raster(tmp_path / "other.tif", numbered())
    virtual = f"""<VRTDataset rasterXSize="50" rasterYSize="40"><VRTRasterBand dataType="Float32">
        <SimpleSource><SourceFilename>{other}</SourceFilename></SimpleSource>
        </VRTRasterBand></VRTDataset>"""
    with pytest.raises(OccError, match="not a GeoTIFF"):
        Scene.of([Raster("a.tif", virtual.encode())])
    with rasterio.open(path := write_raster(tmp_path / "a.tif", numbered()), "r+") as file:
        file.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=str(other))
    with pytest.raises(OccError, match="refers to another file"):
        Scene.of([Raster("a.tif", path.read_bytes())])


@pytest.mark.parametrize("kept", [0, 5, 3000])
def test_a_cut_off_file_is_named(tmp_path, kept):
    data = write_raster(tmp_path / "a.tif", numbered()).read_bytes()[:kept]
    with pytest.raises(OccError, match=r"'a\.tif' is not a GeoTIFF, or it is damaged"):
        Scene.of([Raster("a.tif", data)]).read(Window(0, 0, 50, 40))


def test_a_replaced_file_is_noticed(tmp_path):
    rasters = rasters_at(write_raster(tmp_path / "a.tif", numbered()))
    write_raster(tmp_path / "a.tif", numbered() + 1)
    with pytest.raises(OccError, match="has changed"):
        Scene.of(rasters)

import io
import json
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
import shapely

import occ_core as occ
from occ_core.applying.maps import Mapper
from occ_core.applying.preview import FlaggedSizes, Patch, ScoredPlaces
from occ_core.archive import read_archive, write_archive
from occ_core.checking.points import write_round_points
from occ_core.checking.sheets import Reply
from occ_core.cli import main
from occ_core.geo.wording import area_text
from occ_core.reporting.report import report
from occ_core.reporting.snippet import snippet
from occ_core.selection.criteria import Criteria
from occ_core.store.analyses import Store
from occ_core.store.transfer import export_analysis, import_analysis
from tests.geo.files import NORTH, UTM, in_degrees, square, write_raster, write_shapes

METHODS = ["gauss_dd", "logistic"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A marsh in the top half, two bands with holes, and a coarse layer of soil codes."""
    folder, rng = tmp_path_factory.mktemp("study"), np.random.default_rng(0)
    bands = rng.normal(size=(2, 40, 50)).astype(np.float32)
    bands[:, :20] += 3
    bands[0, 35:, :5] = bands[1, 0, 49] = -9999
    soil = rng.choice([1, 5, 9], (20, 25)).astype(np.uint8)
    rasters = [
        write_raster(folder / "a.tif", bands, nodata=-9999, descriptions=["red", "nir"]),
        write_raster(folder / "soil_type.tif", soil, pixel=20),
    ]
    polygons = [*(square(8 * n, 3 * n, 4) for n in range(5)), square(10, 10, 20)]
    shapes = write_shapes(folder / "s.gpkg", polygons, cover=["marsh"] * 5 + ["park"])
    source = occ.sample_scene(shapes, rasters, positive="marsh")
    result = occ.search(source.dataset(), methods=METHODS, n_jobs=1)
    return SimpleNamespace(**locals(), model=result.fit())


def read(path):
    with rasterio.open(path) as file:
        return file.read()


@pytest.mark.parametrize("block_size", [None, 17])
def test_a_map_equals_its_pixels_scored_as_a_table(study, tmp_path, block_size):
    summary = occ.write_map(study.model, study.rasters, tmp_path / "m.tif", block_size=block_size)
    found, has_data = read(tmp_path / "m.tif"), (study.bands != -9999).all(axis=0)
    red, nir = study.bands[:, has_data]
    soil = study.soil.repeat(2, 0).repeat(2, 1)[has_data]
    expected = study.model.apply(pd.DataFrame({"nir": nir, "red": red, "soil_type": soil}))
    expected["status"] = expected["status"].cat.codes
    np.testing.assert_allclose(found[:2, has_data], expected.to_numpy().T[:2], rtol=1e-6, atol=1e-9)
    np.testing.assert_array_equal(found[2:, has_data], expected.to_numpy().T[2:])
    assert np.isnan(found[:, ~has_data]).all()
    assert study.source.dataset().X["soil_type"].dtype == "category"
    assert summary.accepted_hectares == pytest.approx(expected["accepted"].sum() / 100)
    assert np.nanmean(found[2, :20]) > 0.8 and np.nanmean(found[2, 20:]) < 0.1


def test_the_file_is_tiled_on_the_inputs_grid_and_names_its_model(study, tmp_path):
    occ.write_map(study.model, study.source, tmp_path / "m.tif")
    with rasterio.open(tmp_path / "m.tif") as made, rasterio.open(study.rasters[0]) as given:
        assert (made.crs, made.transform, made.shape) == (given.crs, given.transform, given.shape)
        assert made.descriptions == ("score", "probability", "accepted", "status")
        assert made.profile["tiled"] and made.compression and np.isnan(made.nodata)
        assert float(made.tags()["OCC_THRESHOLD"]) == study.model.threshold
        assert json.loads(made.tags()["OCC_PROVENANCE"])["positives"] == 80


def test_bands_of_other_names_need_a_mapping(study, tmp_path):
    other = write_raster(tmp_path / "july.tif", study.bands[::-1], nodata=-9999)
    rasters, out = [study.rasters[1], other], tmp_path / "m.tif"
    with pytest.raises(occ.OccError, match="'red' = 'july_1', 'nir' = 'july_2'"):
        occ.write_map(study.model, rasters, out)
    occ.write_map(study.model, rasters, out, bands={"red": "july_2", "nir": "july_1"})
    occ.write_map(study.model, study.rasters, tmp_path / "same.tif")
    np.testing.assert_array_equal(read(out), read(tmp_path / "same.tif"))


def test_a_scene_in_other_units_is_outside_what_the_model_has_seen(study, tmp_path):
    other = write_raster(tmp_path / "b.tif", 100 + study.bands.clip(0), descriptions=["red", "nir"])
    summary = occ.write_map(study.model, [other, study.rasters[1]], tmp_path / "m.tif")
    assert (read(tmp_path / "m.tif")[3] == 2).all()
    assert "Check the units" in " ".join(summary.notes)


def test_a_cancelled_map_leaves_the_old_file(study, tmp_path):
    def cancel(share):
        raise KeyboardInterrupt

    (out := tmp_path / "m.tif").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        occ.write_map(study.model, study.rasters, out, block_size=10, progress=cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_preview_counts_the_hectares_of_the_written_map(study, tmp_path):
    source = occ.sample_scene(study.shapes, study.rasters, positive="marsh", area="park")
    summary = occ.write_map(study.model, source, tmp_path / "m.tif")
    mapper = Mapper.of(study.model, source)
    scored = ScoredPlaces.of(mapper, Patch.of(mapper.backdrop))
    assert summary.hectares == pytest.approx(4) == scored.total
    stops, place = (tally := FlaggedSizes.of(scored)).stops(study.model.threshold)
    assert tally.flagged(stops)[place] == pytest.approx(summary.accepted_hectares)


def test_the_command_line_searches_and_maps(study, tmp_path, capsys):
    rasters, model = list(map(str, study.rasters)), str(tmp_path / "m.occ")
    search = ["search", str(study.shapes), "--rasters", *rasters, "--methods", ",".join(METHODS)]
    assert main(search) == 2
    assert "--positive" in capsys.readouterr().err
    outputs = ["--map", str(tmp_path / "a.tif"), "--model", model, "--json"]
    assert main([*search, "--positive", "marsh", *outputs]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert main(["predict", model, *rasters[::-1], "--out", str(tmp_path / "b.tif")]) == 0
    np.testing.assert_array_equal(read(tmp_path / "a.tif"), read(tmp_path / "b.tif"))
    assert figures["map"]["accepted"] == np.nansum(read(tmp_path / "a.tif")[2])
    assert figures["tss"] > 0.3
    assert (
        Store().source(figures["analysis"]).given.rasters[0].data == study.rasters[0].read_bytes()
    )


def test_a_path_is_neither_exported_nor_imported(study):
    store = Store()
    analysis = store.create(study.source)
    assert store.source(analysis) == study.source
    export_analysis(store, analysis, exported := io.BytesIO())
    assert str(study.folder).encode() not in exported.getvalue()

    state = read_archive(exported.getvalue(), "analysis") | {"source": study.source.state()}
    write_archive(with_paths := io.BytesIO(), "analysis", state)
    imported = store.source(import_analysis(store, with_paths.getvalue()))
    pd.testing.assert_frame_equal(imported.rows(), study.source.rows())
    with pytest.raises(occ.OccError, match="was not exported"):
        Mapper.of(study.model, imported)


def test_the_snippet_repeats_the_map(study, tmp_path, monkeypatch):
    store = Store()
    analysis = store.create(study.source)
    store.save_result(analysis, study.result)
    monkeypatch.chdir(study.folder)
    exec(snippet(store, store.search(analysis), Criteria()), {})
    occ.write_map(study.model, study.rasters, tmp_path / "m.tif")
    np.testing.assert_array_equal(read("map.tif"), read(tmp_path / "m.tif"))


@pytest.mark.slow
def test_tables_need_no_gdal():
    code = (
        "import sys, app, occ_core.commands.search, occ_core.commands.predict;"
        "sys.exit(bool({'rasterio', 'pyogrio', 'shapely'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_round_goes_to_a_gis_and_its_answers_measure_the_area(study, tmp_path, capsys):
    store, todo = Store(), tmp_path / "todo.gpkg"
    analysis = store.create(study.source)
    store.save_result(analysis, study.result)
    assert main(["check", analysis, "--draw", "60", "--out", str(todo)]) == 0
    about, _, points, columns = pyogrio.raw.read(todo)
    assert about["crs"] == UTM
    in_marsh = shapely.get_y(shapely.from_wkb(points)) > NORTH - 200
    columns[1][:] = np.where(in_marsh, "yes", "no")
    pyogrio.raw.write(
        todo, points, columns, about["fields"], layer="checks", crs=UTM, geometry_type="Point"
    )
    assert main(["check", analysis, "--draw", "5", "--out", str(todo)]) == 2  # not saved yet
    capsys.readouterr()
    assert main(["check", analysis, "--answers", str(todo), "--json"]) == 0
    area = json.loads(capsys.readouterr().out)["area"]
    assert 8 < area["hectares"]["low"] < 9.99 < area["hectares"]["high"] < 12
    assert area["users_accuracy"]["value"] > 0.85 and area["producers_accuracy"]["value"] > 0.7


def test_a_gps_gets_named_points_in_degrees(study, tmp_path):
    dataset, rows = study.result.dataset, [100, 1500]
    write_round_points(
        tmp_path / "a.gpx", study.source, dataset, [Reply(row, None) for row in rows]
    )
    points = ElementTree.parse(tmp_path / "a.gpx").findall("{*}wpt")
    assert [point.findtext("{*}name") for point in points] == ["101", "1501"]
    expected = shapely.get_coordinates(in_degrees(shapely.points(dataset.coordinates[rows])))
    found = [[float(point.get(axis)) for axis in ("lon", "lat")] for point in points]
    np.testing.assert_allclose(found, expected, atol=1e-7)


def test_no_area_is_claimed_without_checks(study):
    with pytest.raises(occ.OccError, match="Check a few"):
        occ.measure_map(study.source, study.result)


def test_the_report_holds_the_map_and_its_area(study, tmp_path):
    summary = occ.write_map(study.model, study.source, tmp_path / "m.tif")
    page = report(study.result, source=study.source)
    assert '<img src="data:image/png' in page and "Boyce index" in page
    assert f"The map flags {area_text(summary.accepted_hectares)} of" in page

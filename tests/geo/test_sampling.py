import json
import sqlite3
import zipfile
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import shapely

from occ_core.errors import OccError
from occ_core.geo.building import sample_scene
from occ_core.geo.projection import crs_from_file
from occ_core.geo.sampling import POLYGON_PIXELS
from tests.geo.files import centre, in_degrees, numbered, square, write_raster, write_shapes

SQUARES = [square(2, 3, 2), square(20, 10, 3), square(30, 30, 2)]
COVERS = ["marsh", "marsh", "field"]
MARSH = [302, 303, 402, 403, *(100 * row + col for row in (10, 11, 12) for col in (20, 21, 22))]


@pytest.fixture
def raster(tmp_path):
    values = numbered()
    values[0] = -1
    return write_raster(tmp_path / "v.tif", values, nodata=-1)


def values_of(source, label="positive"):
    rows = source.rows()
    return sorted(rows["v"][rows["label"] == label])


def points_table(path, points, names=("x", "y"), **columns):
    pd.DataFrame(shapely.get_coordinates(points), columns=names).assign(**columns).to_csv(path)
    return path


@pytest.mark.parametrize("name", ["s.gpkg", "s.geojson", "s.shp", "s.zip"])
@pytest.mark.parametrize("crs", ["EPSG:32633", "EPSG:4326"])
def test_every_format_gives_the_polygons_pixels(tmp_path, raster, name, crs):
    geometries = in_degrees(SQUARES) if crs == "EPSG:4326" else SQUARES
    write_shapes(tmp_path / name.replace("zip", "shp"), geometries, crs, cover=COVERS)
    if name == "s.zip":
        parts = list(tmp_path.glob("s.*"))
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("__MACOSX/folder/._s.shp", "")
            for part in parts:
                archive.write(part, f"folder/{part.name}")
    source = sample_scene(tmp_path / name, raster, positive="marsh", negative="field")
    assert values_of(source) == MARSH
    assert values_of(source, "negative") == [3030, 3031, 3130, 3131]
    dataset = source.dataset()
    assert dataset.features == ["v"]
    assert sorted(np.unique(dataset.groups[dataset.y > 0], return_counts=True)[1]) == [4, 9]
    np.testing.assert_array_equal(dataset.coordinates[0], [500_025, 4_999_965])
    assert source.hectares == pytest.approx(39 * 50 / 100)


def test_every_point_is_accounted_for(tmp_path, raster):
    points = [centre(c, r) for c, r in [(1, 1), (1, 1), (9, 9), (40, 30), (5, 0), (70, 5)]]
    path = points_table(tmp_path / "p.csv", in_degrees(points), ("decimalLongitude", "lat"))
    path.write_text(path.read_text() + "6,0,0\n7,,45.1\n8,15.0,451.5\n")
    source = sample_scene(path, raster)
    assert values_of(source) == [101, 909, 3040]
    assert (
        "Positive: 3 pixels from 3 points. Left out: 1 without coordinates, 1 at 0, 0, "
        "2 outside the scene, 1 on no-data, 1 in the same pixel as another."
    ) in source.notes


@pytest.mark.parametrize(
    ("degrees", "names", "cause"),
    [
        (True, ("lat", "lon"), "swapped"),
        (False, ("y", "x"), "swapped"),
        (True, ("x", "y"), "is missing, but they would fit as EPSG:4326"),
        (False, ("lon", "lat"), "would fit as EPSG:32633"),
    ],
)
def test_the_cause_is_named_when_all_points_miss(tmp_path, raster, degrees, names, cause):
    points = [centre(n, n) for n in range(5, 20)]
    path = points_table(tmp_path / "p.csv", in_degrees(points) if degrees else points, names)
    with pytest.raises(OccError, match=cause):
        sample_scene(path, raster)


def test_a_stated_coordinate_system_is_used(tmp_path, raster):
    path = points_table(tmp_path / "p.csv", in_degrees([centre(3, 4), centre(30, 7)]))
    assert values_of(sample_scene(path, raster, crs="4326")) == [403, 730]


def test_pixels_are_drawn_by_area_on_a_grid_in_degrees(tmp_path):
    place = {"pixel": 0.25, "west": 200, "north": 80, "crs": "EPSG:4326"}
    raster = write_raster(tmp_path / "v.tif", numbered(320, 200), **place)
    points = shapely.points([(-150, 10), (-140, 50), (-130, 70)])
    source = sample_scene(points_table(tmp_path / "p.csv", points, ("lon", "lat")), raster)
    rows = source.rows()
    assert len(values_of(source)) == 3
    southern = (rows["y"][rows["label"] == "unlabeled"] < 40).mean()
    assert southern == pytest.approx(np.sin(np.radians(40)) / np.sin(np.radians(80)), abs=0.015)


def test_other_species_are_offered_as_the_background(tmp_path, raster):
    points = [centre(n % 50, 1 + n // 50) for n in [*range(150), 0, 149]]
    species = ["Aus bus"] * 20 + ["Cus dus"] * 132
    path = points_table(tmp_path / "p.csv", points, species=species)
    with pytest.raises(OccError, match="Say which value is positive"):
        sample_scene(path, raster)
    assert "background 'records'" in " ".join(sample_scene(path, raster, positive="Aus bus").notes)
    source = sample_scene(path, raster, positive="Aus bus", background="records")
    assert values_of(source, "unlabeled") == numbered()[1:4].ravel().tolist()


def test_spellings_of_one_species_are_positives_and_absences_are_not(tmp_path, raster):
    path = points_table(
        tmp_path / "p.csv",
        [centre(n, n) for n in (1, 12, 23, 34)],
        species=["Aus bus", "aus bus L.", "Aus bus subsp. cus", "Aus bus"],
        country=["PE", "PE", "BO", "BO"],
        occurrenceStatus=["PRESENT"] * 3 + ["ABSENT"],
    )
    assert values_of(sample_scene(path, raster)) == [101, 1212, 2323]


def test_an_area_of_interest_bounds_the_unlabeled_pixels(tmp_path, raster):
    path = write_shapes(tmp_path / "s.gpkg", SQUARES, cover=COVERS)
    source = sample_scene(path, raster, positive="marsh", area="field")
    assert values_of(source, "unlabeled") == [3030, 3031, 3130, 3131]
    assert source.pixels == 4


def test_a_huge_polygon_does_not_drown_small_ones(tmp_path):
    raster = write_raster(tmp_path / "v.tif", numbered(400, 90))
    shapes = [
        square(0, 220, 80),
        square(5, 5, 3),
        centre(50, 50).buffer(1) - centre(50, 50).buffer(0.5),
    ]
    rows = sample_scene(write_shapes(tmp_path / "s.gpkg", shapes), raster).rows()
    counts = rows["shape"][rows["label"] == "positive"].value_counts().to_dict()
    assert counts == {1: POLYGON_PIXELS - 9, 2: 9, 3: 1}


def test_one_of_several_layers_must_be_named(tmp_path, raster):
    write_shapes(tmp_path / "s.gpkg", SQUARES[:2], layer="marsh")
    path = write_shapes(tmp_path / "s.gpkg", SQUARES[2:], layer="field")
    with pytest.raises(OccError, match="Say which layer"):
        sample_scene(path, raster)
    assert values_of(sample_scene(path, raster, layer="marsh")) == MARSH


def test_a_lone_shp_asks_for_its_parts(tmp_path, raster):
    path = write_shapes(tmp_path / "s.shp", SQUARES, cover=COVERS)
    path.with_suffix(".dbf").unlink()
    with pytest.raises(OccError, match=r"without its \.dbf"):
        sample_scene(path, raster)


@pytest.mark.parametrize("name", ["a.gpkg", "a.geojson", "a.shp", "a.vrt", "a.csv", "a.zip"])
def test_shapes_that_point_to_another_file_are_refused(tmp_path, raster, name):
    other = write_shapes(tmp_path / "other.gpkg", SQUARES)
    for path in (name, "a.shx", "a.dbf"):
        (tmp_path / path).write_text(
            f'<OGRVRTDataSource><OGRVRTLayer name="other"><SrcDataSource>{other}</SrcDataSource>'
            "</OGRVRTLayer></OGRVRTDataSource>"
        )
    with pytest.raises(OccError):
        sample_scene(tmp_path / name, raster)


def test_views_and_linked_coordinate_systems_are_refused(tmp_path, raster):
    path = write_shapes(tmp_path / "s.gpkg", SQUARES)
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE VIEW more AS SELECT * FROM s")
    with pytest.raises(OccError, match="views"):
        sample_scene(path, raster)
    link = {"type": "link", "properties": {"href": str(tmp_path / "crs.wkt")}}
    (path := tmp_path / "s.geojson").write_text(json.dumps({"features": [], "crs": link}))
    with pytest.raises(OccError, match="not a known coordinate system"):
        sample_scene(path, raster)
    with pytest.raises(OccError, match="refers to another file"):
        crs_from_file(f'GEOGCS["a",EXTENSION["PROJ4","+nadgrids={tmp_path}/a.gsb"]]', "s.shp")

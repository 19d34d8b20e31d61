"""Maps: a land-cover scene with and without checks, and a very large scene."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any

import numpy as np
import psutil
import rasterio
from rasterio.windows import Window
from sklearn.metrics import f1_score

import occ_core as occ
from benchmarks.timing import print_table
from occ_core.applying.model import Model
from occ_core.geo.source import MapSource

COVERS = {"developed": 1, "herbaceous": 3, "forest": 5, "water": 6}
ROUNDS, ROUND = 4, 25


def run(data: Path, quick: bool) -> None:
    with TemporaryDirectory() as folder:
        scratch, scene = Path(folder), data / "north_carolina"
        model = land_cover(scene, scratch, quick)
        large_scene(model, scene, scratch, 2000 if quick else 7000)


def land_cover(scene: Path, scratch: Path, quick: bool) -> Model:
    """Answers are simulated from the complete land-cover map. Returns the largest model."""
    with rasterio.open(scene / "strata.tif") as file:
        strata, to_place = file.read(1), ~file.transform
    draws, table = 5 if quick else 25, list[list[Any]]()
    models = []
    for cover, code in list(COVERS.items())[-1:] if quick else COVERS.items():
        source = occ.sample_scene(scene / "landsat96_polygons.shp", _bands(scene), positive=cover)
        result = occ.search(source.dataset())
        columns, rows = to_place @ tuple(source.rows()[["x", "y"]].to_numpy(float).T)
        answers = np.where(strata[rows.astype(int), columns.astype(int)] == code, 1, -1)
        models.append(model := result.fit())
        before, share = _map_f1(model, source, strata == code, scratch)
        held, widths = [], []
        for seed in range(draws):
            review = result.review(random_state=seed)
            for _ in range(ROUNDS):
                drawn = review.draw(ROUND)
                review.answer(drawn, answers[drawn])
            area = occ.measure_map(source, review.result).share
            held.append(area.low <= share <= area.high)
            widths.append((area.high - area.low) / share)
        after = _map_f1(review.learn().fit(), source, strata == code, scratch)[0]
        table.append([cover, before, after, float(np.mean(held)), float(np.mean(widths))])
    means = np.mean([row[1:] for row in table], axis=0).tolist()
    print(f"North Carolina, with default settings; {draws} draws of 100 checks for the area.\n")
    header = ["class", "F1", "F1 after 100 checks", "area's interval held", "its width ÷ the area"]
    print_table(header, [*table, ["mean", *means]])
    return max(models, key=lambda model: len(model.members))


def _bands(scene: Path) -> list[Path]:
    return sorted(scene.glob("lsat7_*.tif"))


def _map_f1(
    model: Model, source: MapSource, truth: np.ndarray, scratch: Path
) -> tuple[float, float]:
    """The written map's F1, and the class's true share of its pixels."""
    occ.write_map(model, source, scratch / "map.tif")
    with rasterio.open(scratch / "map.tif") as file:
        accepted = file.read(3)
    mapped = ~np.isnan(accepted)
    return float(f1_score(truth[mapped], accepted[mapped] > 0)), float(truth[mapped].mean())


def large_scene(model: Model, scene: Path, scratch: Path, side: int) -> None:
    """The real scene's bands, repeated to fill `side` × `side` pixels without a gap."""
    _write_repeated(scene, scratch / "large.tif", side)
    model.save(scratch / "model.occ")
    command = [sys.executable, "-m", "occ_core.cli", "predict", str(scratch / "model.occ")]
    command += [str(scratch / "large.tif"), "--out", str(scratch / "large-map.tif")]
    start, peak = perf_counter(), 0
    process = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        sleep(0.05)
    seconds = perf_counter() - start
    assert process.returncode == 0
    print(f"`occ predict` from file to file, with the model {model.provenance['label']}.\n")
    row = [f"{side:,} × {side:,} × 6", seconds, side**2 / seconds, peak / 2**30]
    print_table(["scene", "seconds", "pixels a second", "peak memory, GB"], [row])


def _write_repeated(scene: Path, path: Path, side: int) -> None:
    bands = []
    for band in _bands(scene):
        with rasterio.open(band) as file:
            bands.append(file.read(1, window=Window(100, 80, 300, 300)).clip(1).astype(np.uint16))
            place = {"crs": file.crs, "transform": file.transform}
    layout = {"tiled": True, "compress": "deflate", "zlevel": 1, "dtype": "uint16", "nodata": 0}
    with rasterio.open(path, "w", "GTiff", side, side, len(bands), **place, **layout) as file:
        file.descriptions = [band.stem for band in _bands(scene)]
        for _, window in file.block_windows():
            rows, columns = (np.arange(*span) % 300 for span in window.toranges())
            file.write(np.array([band[np.ix_(rows, columns)] for band in bands]), window=window)

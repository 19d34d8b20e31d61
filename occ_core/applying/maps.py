"""Applying a model to a scene. Pixels go through `Model.apply`, as the rows of a table do."""

import json
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from rasterio.windows import Window

from occ_core import __version__
from occ_core.applying.bands import BandMapping, match_bands
from occ_core.applying.drift import Drift
from occ_core.applying.model import Model
from occ_core.applying.verdicts import COLUMNS, OUTSIDE, STATUSES
from occ_core.arrays import Bools, Floats
from occ_core.data.reading.numbers import codes_among
from occ_core.data.wording import quoted
from occ_core.errors import OccError
from occ_core.geo.building import Paths, area_of_interest, rasters_at, scene_of
from occ_core.geo.grid import rows_and_columns
from occ_core.geo.placing import Outlines
from occ_core.geo.scene import Scene
from occ_core.geo.source import MapSource, Raster
from occ_core.geo.wording import area_text
from occ_core.geo.writing import map_writer
from occ_core.numerics.cluster import await_workers, connected, prepare_workers
from occ_core.numerics.threads import cores, one_blas_thread, single_core

PART_VALUES = 1_000_000  # scored in one call: 8 MB, below the size at which Dask warns
MOST_THREADS = 8  # each holds a block, which takes up to 300 MB
DRIFT_PIXELS = 20_000  # compared with the training data

# Takes parts of pixels × bands, and gives for each the map's bands × pixels.
ScoreParts = Callable[[list[Floats]], list[Floats]]


@dataclass(frozen=True)
class MapSummary:
    """Pixels with data, and their hectares (None without a coordinate system)."""

    pixels: int
    accepted: int
    outside: int  # of the training data
    hectares: float | None
    accepted_hectares: float | None
    notes: list[str]

    @property
    def sentence(self) -> str:
        flagged = f"Flagged {self.accepted:,} of {self.pixels:,} pixels"
        if self.hectares is None or self.accepted_hectares is None:
            return f"{flagged}."
        return f"{flagged}: {area_text(self.accepted_hectares)} of {area_text(self.hectares)}."


@dataclass(frozen=True, eq=False)
class Mapper:
    """A model, and a scene whose bands are the model's columns."""

    model: Model
    scene: Scene
    backdrop: Scene  # all of its bands, under their own names
    matched: dict[str, str]  # the backdrop's band for each of the model's columns
    interest: Outlines | None

    @classmethod
    def of(
        cls, model: Model, scene: MapSource | Sequence[Raster], bands: BandMapping = None
    ) -> Self:
        if isinstance(scene, MapSource):
            stack = scene_of(scene.given)
            interest = area_of_interest(scene.given, stack.grid)
        else:
            codes = codes_among(model.profile["options"]["missing"] or ())
            stack, interest = Scene.of(scene, codes), None
        if "date" in model.encoder.kinds:
            raise OccError("This model uses a column of dates, which a raster cannot hold.")
        matched = match_bands(model.features, stack.names, bands)
        notes = [f"Band {quoted(v)} stands for {quoted(k)}." for k, v in matched.items() if k != v]
        needed = replace(stack.renamed(matched), notes=stack.notes + notes)
        return cls(model, needed, stack, matched, interest)

    def covered(self, values: Floats, window: Window, step: int = 1) -> Bools:
        """Which of a window's pixels get a score."""
        has_data = np.asarray(~np.isnan(values).any(axis=0))
        if self.interest is None:
            return has_data
        return has_data & (self.interest.burn(window, step) >= 0)

    def write(
        self,
        out: str | Path,
        progress: Callable[[float], None] | None = None,
        scheduler: str | None = None,
        block_size: int | None = None,
    ) -> MapSummary:
        grid, totals, samples = self.scene.grid, np.zeros(5), []
        windows = grid.blocks(len(self.scene.bands), block_size)
        with (
            _scoring(self.model, scheduler) as score,
            map_writer(out, grid, COLUMNS, self._tags()) as write,
            closing(self._scored_blocks(windows, score)) as blocks,
        ):
            for done, (window, block) in enumerate(zip(windows, blocks, strict=True), start=1):
                write(window, block.bands)
                totals += block.totals
                samples.append(block.sample)
                if progress:
                    progress(done / len(windows))
            if not totals[0]:
                raise OccError("No pixel of the scene has data in every band that the model needs.")
        pixels, accepted, outside = map(int, totals[:3])
        notes = [*self.scene.notes, *self._drift_notes(np.concatenate(samples))]
        if outside:
            notes.append(
                f"{outside:,} pixels ({outside / pixels:.1%}) are outside what the model has seen. "
                f"Their status is {OUTSIDE}."
            )
        area, accepted_area = totals[3:].tolist() if grid.crs else (None, None)
        return MapSummary(pixels, accepted, outside, area, accepted_area, notes)

    def _scored_blocks(
        self, windows: list[Window], score: ScoreParts
    ) -> Generator["_Block", None, None]:
        """In order, with only as many under way as there are threads."""
        threads, running = min(cores(), MOST_THREADS), deque[Future[_Block]]()
        pool = ThreadPoolExecutor(threads)
        try:
            with one_blas_thread():
                for window in windows:
                    running.append(pool.submit(self._score_block, window, score))
                    if len(running) > threads:
                        yield running.popleft().result()
                while running:
                    yield running.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _score_block(self, window: Window, score: ScoreParts) -> "_Block":
        grid, values = self.scene.grid, self.scene.read(window)
        covered = self.covered(values, window)
        pixels = (values.reshape(len(values), -1) if covered.all() else values[:, covered]).T
        del values
        step = 1 + PART_VALUES // pixels.shape[1]
        with single_core():
            parts = score([pixels[start : start + step] for start in range(0, len(pixels), step)])
        verdicts = np.hstack([np.empty((len(COLUMNS), 0), np.float32), *parts])
        bands = np.full((len(COLUMNS), *covered.shape), np.nan, np.float32)
        for band, found in zip(bands, verdicts, strict=True):
            band[covered] = found
        areas = grid.areas(*rows_and_columns(window))[covered]
        accepted, outside = verdicts[2] > 0, verdicts[3] == OUTSIDE
        totals = [len(pixels), accepted.sum(), outside.sum(), areas.sum(), areas[accepted].sum()]
        sample = pixels[:: 1 + grid.width * grid.height // DRIFT_PIXELS].copy()
        return _Block(bands, np.array(totals), sample)

    def _drift_notes(self, sample: Floats) -> list[str]:
        table, drift = pd.DataFrame(sample, columns=self.model.features), Drift(self.model)
        drift.add(table, self.model.apply(table))
        return drift.shift_notes()

    def _tags(self) -> dict[str, str]:
        bands = {
            name: {"file": layer.raster.name, "band": band.number}
            for name, (layer, band) in self.scene.bands.items()
        }
        return {
            "TIFFTAG_SOFTWARE": f"OCC Workbench {__version__}",
            "OCC_MODEL": str(self.model.provenance.get("label")),
            "OCC_THRESHOLD": repr(self.model.threshold),
            "OCC_STATUS_CODES": json.dumps(dict(enumerate(STATUSES))),
            "OCC_BANDS": json.dumps(bands),
            "OCC_PROVENANCE": json.dumps(self.model.provenance, default=str),
        }


@dataclass(frozen=True)
class _Block:
    bands: np.ndarray
    totals: Floats  # pixels, accepted, outside, area, accepted area
    sample: Floats


def write_map(
    model: Model,
    rasters: Paths | MapSource,
    out: str | Path,
    *,
    bands: BandMapping = None,
    scheduler: str | None = None,
    block_size: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> MapSummary:
    """Write a GeoTIFF with the bands `score`, `probability`, `accepted` and `status`.

    Parameters
    ----------
    rasters : path, paths, or what `sample_scene` returned
        The last also limits the map to its area of interest.
    bands : dict or "in order", optional
        The scene's band for each of the model's, where their names differ.
    scheduler : str, optional
        The address of a Dask scheduler. Its workers need no access to the files.
    block_size : int, optional
        The side of the blocks that are scored at a time. The map does not depend on it.
    progress : callable, optional
        Called with the share that is done. If it raises, the work stops and no file is left.
    """
    scene = rasters if isinstance(rasters, MapSource) else rasters_at(rasters)
    inputs = scene.given.rasters if isinstance(scene, MapSource) else scene
    if str(Path(out).resolve()) in {raster.path for raster in inputs}:
        raise OccError(f"Writing '{out}' would replace a raster of the scene.")
    if block_size is not None and block_size < 1:
        raise OccError("A block needs a side of at least one pixel.", "block_size")
    return Mapper.of(model, scene, bands).write(out, progress, scheduler, block_size)


def score_pixels(model: Model, pixels: Floats, dtype: type = np.float32) -> Floats:
    """The map's bands × pixels."""
    verdicts = model.apply(pd.DataFrame(pixels, columns=model.features, copy=False))
    verdicts["status"] = verdicts["status"].cat.codes
    return np.array([verdicts[name].to_numpy() for name in COLUMNS], dtype)


@contextmanager
def _scoring(model: Model, scheduler: str | None) -> Iterator[ScoreParts]:
    if scheduler is None:
        yield lambda parts: [score_pixels(model, part) for part in parts]
        return
    with connected(scheduler) as client:
        prepare_workers(client, __name__, __version__)
        # A task, and not scattered data, so that Dask can make it again when a worker dies.
        shared = client.submit(Model.from_state, model.state(), pure=False)

        def score(parts: list[Floats]) -> list[Floats]:
            futures = [client.submit(score_pixels, shared, part, pure=False) for part in parts]
            scored: list[Floats] = []
            while len(scored) < len(futures):
                try:
                    scored.append(futures[len(scored)].result(timeout=5))
                except TimeoutError:
                    await_workers(client)
                except CancelledError as error:
                    raise OccError("The Dask cluster has dropped the map's blocks.") from error
            return scored

        yield score

"""From rasters and shapes to a table of pixels, with an account of what was left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from occ_core.data.levels import as_text
from occ_core.data.names import words_of
from occ_core.data.options import ReadOptions
from occ_core.data.roles import Roles
from occ_core.data.source import File
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError
from occ_core.geo.classes import Kinds
from occ_core.geo.grid import Grid
from occ_core.geo.placing import Outlines, Placed, why_all_miss
from occ_core.geo.sampling import Found, Pixels, sample
from occ_core.geo.scene import Scene
from occ_core.geo.shapes import Shapes, files_at, read_shapes
from occ_core.geo.source import LABEL, SHAPE, MapInput, MapOptions, MapSource, Raster, X, Y

Paths = str | Path | Sequence[str | Path]

CODE_WORDS = {"biome", "biomes", "landcover", "landuse", "lulc", "nlcd", "corine", "worldcover"}
CODE_WORDS |= {"ecoreg", "ecoregion", "ecoregions", "geology", "lithology", "soiltype", "strata"}
CODE_WORDS |= {"class", "classes", "type", "category", "zone", "code"}
FEW_VALUES = 20  # a band of so few whole numbers may hold codes
FEWEST_OTHER_RECORDS = 100  # fewer sites would be too thin a background
RECORDS_OFFER = (
    "Records gather where people look: near roads, towns and reserves. Against pixels from the "
    "whole area, a model learns that pattern along with the habitat. The sites of other species' "
    "records share the pattern, so with them as the background it cancels out."
)


def sample_scene(
    shapes: str | Path, rasters: Paths, *, reading: ReadOptions | None = None, **options: Any
) -> MapSource:
    """Sample the pixels under points or polygons, and unlabeled pixels from the whole scene.

    Search the result's `dataset()`. Its `rows()` are the same pixels with `x` and `y`.

    Parameters
    ----------
    shapes : path
        A GeoPackage, GeoJSON, a shapefile (zipped or not), or a table with coordinates.
    rasters : path or paths
        GeoTIFFs. They are aligned to the finest of their grids.
    label, positive, negative, area : optional
        A column of the shapes, and its values that mark positives, known negatives and the
        polygons of an area of interest.
    background : "area" or "records"
        Unlabeled pixels from the whole area, or from the sites of all records.
    positives_only, layer, coordinates, crs, categorical, ignore, nodata, block_size, seed
        See the manual's page on maps.
    """
    for name in ("positive", "negative", "area", "coordinates", "categorical", "ignore"):
        if (value := options.get(name)) is not None:
            options[name] = tuple(map(as_text, [value] if np.isscalar(value) else value))
    return build_source(given_files(shapes, rasters, MapOptions(**options), reading))


def given_files(
    shapes: str | Path, rasters: Paths, options: MapOptions, reading: ReadOptions | None = None
) -> MapInput:
    files = tuple(File.from_path(path, reading) for path in files_at(shapes))
    return MapInput(rasters_at(rasters), files, options)


def rasters_at(paths: Paths) -> tuple[Raster, ...]:
    return tuple(map(Raster.from_path, [paths] if isinstance(paths, str | Path) else paths))


def scene_of(given: MapInput) -> Scene:
    """Without the bands that the user leaves out."""
    nodata = given.options.nodata
    scene = Scene.of(given.rasters, () if nodata is None else (nodata,))
    ignored = scene.find(given.options.ignore, "ignore")
    if len(set(ignored)) == len(scene.bands):
        raise OccError("No band is left to learn from.", "ignore")
    return scene.renamed({name: name for name in scene.names if name not in ignored})


def area_of_interest(given: MapInput, grid: Grid) -> Outlines | None:
    if not given.options.area:
        return None
    shapes = read_shapes(given.shapes, given.options)
    return _interest(shapes, Kinds.of(shapes.attributes, given.options), grid)


def offers_records(shapes: Shapes, kinds: Kinds) -> bool:
    """Whether there are enough points of other species to serve as the background."""
    points = shapely.get_dimensions(shapes.geometries[kinds.other]) == 0
    return bool(points.sum() >= FEWEST_OTHER_RECORDS)


def build_source(given: MapInput, progress: Callable[[float], object] | None = None) -> MapSource:
    scene, shapes = scene_of(given), read_shapes(given.shapes, given.options)
    kinds, grid = Kinds.of(shapes.attributes, given.options), scene.grid
    options = kinds.options
    by_records = options.background == "records"
    if by_records and not kinds.other.any():
        raise OccError("There are no other records to use as the background.", "background")
    masks = [kinds.positive, kinds.negative, (kinds.other | kinds.positive) & by_records]
    placed = [Placed.of(shapes, mask, grid) for mask in masks]
    if not len(placed[0].pixels):
        raise why_all_miss(shapes, kinds.positive, grid)
    sampled = sample(scene, placed, _interest(shapes, kinds, grid), options.seed, progress)
    if not sampled.pixels:
        raise OccError(
            "No pixel of the area has data in every band. The layers must cover the same place; "
            "join neighbouring tiles into one file first."
        )

    notes = [*scene.notes, *shapes.notes, *kinds.notes]
    if shapes.crs is None and grid.crs:
        notes.append(f"{quoted(shapes.name)} states no coordinate system, so the scene's is used.")
    (positive, account), (negative, negative_account), (sites, _) = map(
        _labeled, placed, sampled.found
    )
    if not len(positive):
        raise OccError(f"No positive lies on a pixel with data in every band. {account}")
    which = f"{listed(options.positive)} in {quoted(options.label)}, " if options.label else ""
    notes.append(f"Positive: {which}{account}")
    if options.negative:
        notes.append(f"Known negative: {listed(options.negative)}, {negative_account}")
    if (both := np.isin(negative.codes, positive.codes)).any():
        notes.append(f"Counted as positive: {counted(both.sum(), 'pixel')} marked as both.")
    unlabeled = sites if by_records else sampled.unlabeled.distinct()
    notes += _background_notes(options, len(unlabeled), sampled.pixels, shapes, kinds)

    parts = {"positive": positive, "negative": negative.take(~both), "unlabeled": unlabeled}
    frame = _table(scene, parts)
    categorical, band_notes = _categorical(scene, frame, options)
    options = replace(options, categorical=categorical)
    missing = None if options.nodata is None else (as_text(float(options.nodata)),)
    return MapSource(
        File("pixels.parquet", frame.to_parquet(index=False), ReadOptions(missing=missing)),
        roles=_roles(frame, scene, options),
        given=replace(given, options=options),
        notes=(*notes, *band_notes),
        pixels=sampled.pixels,
        crs=grid.crs and grid.crs.to_wkt(),
        hectares=sampled.area if grid.crs else None,
    )


def _interest(shapes: Shapes, kinds: Kinds, grid: Grid) -> Outlines | None:
    if not kinds.options.area:
        return None
    outlines = Placed.of(shapes, kinds.area, grid).outlines
    if not shapely.area(outlines.geometries).any():
        raise OccError("The area of interest must be a polygon that overlaps the scene.", "area")
    return outlines


def _labeled(placed: Placed, found: Found) -> tuple[Pixels, str]:
    """The pixels of one kind of shape, and a sentence that accounts for every shape."""
    is_point = found.spots.shapes < 0
    # A polygon too small to hold a pixel's centre gets the pixel that it lies in.
    small = found.spots.take(~is_point & ~np.isin(found.spots.shapes, list(found.covering)))
    points = found.spots.take(is_point)
    of_polygons = found.inside.plus(small).distinct()
    pixels = of_polygons.plus(points).distinct()
    polygons = len(found.covering | set(small.shapes.tolist()))
    on_no_data = placed.is_point.sum() - len(points) + len(set(placed.outlines.numbers)) - polygons
    repeats = len(of_polygons) + len(points) - len(pixels)
    missed = placed.missed | {"on no-data": on_no_data, "in the same pixel as another": repeats}

    used = {"polygon": polygons, "point": len(points) - repeats}
    origin = " and ".join(counted(count, noun) for noun, count in used.items() if count)
    sentence = f"{counted(len(pixels), 'pixel')} from {origin}" if origin else "0 pixels"
    if found.covered > len(found.inside):
        sentence += f" (a sample of their {found.covered:,})"
    left_out = ", ".join(f"{count:,} {reason}" for reason, count in missed.items() if count)
    return pixels, f"{sentence}. Left out: {left_out}." if left_out else f"{sentence}."


def _background_notes(
    options: MapOptions, drawn: int, pixels: int, shapes: Shapes, kinds: Kinds
) -> list[str]:
    if options.background == "records":
        return [f"Unlabeled: the {counted(drawn, 'pixel')} that hold a record of any species."]
    where = "in the area of interest" if options.area else "with data in every band"
    notes = [f"Unlabeled: {drawn:,} of the {counted(pixels, 'pixel')} {where}, drawn by area."]
    if offers_records(shapes, kinds):
        notes.append(
            f"If the {kinds.other.sum():,} other records are of other species, consider the "
            f"background 'records'. {RECORDS_OFFER}"
        )
    return notes


def _table(scene: Scene, parts: dict[str, Pixels]) -> pd.DataFrame:
    frames = []
    for label, pixels in parts.items():
        x, y = scene.grid.coordinates(pixels.places.astype(np.float64) + 0.5).T
        shape = pd.Series(pixels.shapes + 1, dtype="Int64").mask(pixels.shapes < 0)
        place = pd.DataFrame({X: x, Y: y, LABEL: label, SHAPE: shape})
        frames.append(place.join(pd.DataFrame(pixels.values, columns=scene.names)))
    frame = pd.concat(frames, ignore_index=True)
    return frame if frame[SHAPE].notna().any() else frame.drop(columns=SHAPE)


def _categorical(
    scene: Scene, frame: pd.DataFrame, options: MapOptions
) -> tuple[tuple[str, ...], list[str]]:
    """The bands that hold codes, and notes on the bands."""
    bands, notes = frame[scene.names], []
    whole = [name for name in scene.names if (bands[name] % 1 == 0).all()]
    if options.categorical is None:
        codes = [name for name in whole if _is_marked_as_codes(scene, name)]
        unsure = [n for n in whole if n not in codes and 2 < bands[n].nunique() <= FEW_VALUES]
        if unsure:
            notes.append(
                f"Few whole numbers, used as measurements: {listed(unsure)}. "
                "If they are codes of classes, mark the band as categorical."
            )
    else:
        codes = scene.find(
            [n for n in options.categorical if n not in options.ignore], "categorical"
        )
    if codes:
        notes.append(f"Used as categories: {listed(codes)}.")
    if len(scene.names) > 2 and (zeros := (bands == 0).all(axis=1).mean()) > 0.01:
        notes.append(
            f"{zeros:.0%} of the pixels are 0 in every band. If that is a border, say that 0 means "
            "no data."
        )
    return tuple(codes), notes


def _is_marked_as_codes(scene: Scene, name: str) -> bool:
    words = words_of(name)
    by_name = CODE_WORDS.intersection([*words, *map("".join, pairwise(words))])
    return scene.bands[name][1].colour == "palette" or bool(by_name)


def _roles(frame: pd.DataFrame, scene: Scene, options: MapOptions) -> Roles:
    # One polygon cannot be split among folds, so it gets map blocks as points do.
    by_polygon = SHAPE in frame and frame.loc[frame[LABEL] == "positive", SHAPE].nunique() > 1
    by_polygon = by_polygon and options.block_size is None
    return Roles(
        label=LABEL,
        positive=("positive",),
        negative=("negative",) if (frame[LABEL] == "negative").any() else (),
        keep=tuple(name for name in scene.names if frame[name].nunique() > 1),
        categorical=options.categorical or (),
        ignore=(SHAPE,) if SHAPE in frame and not by_polygon else (),
        group=SHAPE if by_polygon else None,
        coordinates=(X, Y),
        block_size=options.block_size,
    )

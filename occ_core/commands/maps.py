"""What the commands do for rasters. Loading this loads GDAL."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from occ_core.applying.bands import BandMapping
from occ_core.applying.maps import MapSummary, write_map
from occ_core.applying.model import Model
from occ_core.checking.area import measure_map
from occ_core.commands.terminal import progress_line, read_options, tell
from occ_core.errors import OccError
from occ_core.geo.building import build_source, given_files
from occ_core.geo.source import MapOptions, MapSource, is_raster_name
from occ_core.reporting.maps import area_measures, habitat_measures
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice

ONLY_FOR_TABLES = (
    *("unlabeled", "keep", "dissimilarities"),
    *("fold_column", "group_column", "time_column", "time_order", "random_folds"),
)


def scene_source(args: Namespace) -> MapSource:
    for name in ONLY_FOR_TABLES:
        if getattr(args, name):
            raise OccError(f"--{name.replace('_', '-')} cannot be used with --rasters.")
    _check_name(args.map)
    options = MapOptions(
        label=args.label,
        positive=tuple(args.positive or ()),
        negative=tuple(args.negative or ()),
        area=tuple(args.area or ()),
        positives_only=args.positives_only,
        background=args.background or "area",
        layer=args.layer,
        coordinates=args.coordinates and tuple(args.coordinates),
        crs=args.crs,
        categorical=None if args.categorical is None else tuple(args.categorical),
        ignore=tuple(args.ignore),
        nodata=args.nodata,
        block_size=args.block_size,
        seed=args.seed,
    )
    given = given_files(args.file, args.rasters, options, read_options(args))
    return build_source(given, progress_line("Reading the scene")).with_small_scene()


def report_map(
    source: MapSource,
    result: SearchResult,
    choice: Choice,
    out: str | None,
    scheduler: str | None = None,
) -> tuple[list[str], dict[str, Any]]:
    """Write the map if one is wanted. Returns lines for the terminal, and the same for JSON."""
    habitat, (area, remark) = (
        habitat_measures(result, choice),
        area_measures(source, result, choice),
    )
    lines = [f"{each.title}: {each.text} ({each.detail})" for each in habitat + area]
    figures: dict[str, Any] = {each.name: each.value for each in habitat}
    figures["area"] = asdict(measure_map(source, result, choice)) if area else None
    if out:
        summary = _write(result.fit(choice), source, out, None, scheduler)
        tell(*(note for note in summary.notes if note not in source.notes))
        lines.append(summary.sentence)
        figures["map"] = asdict(summary)
    return [*lines, remark], figures


def predict_map(args: Namespace, model: Model) -> None:
    _check_name(args.out)
    summary = _write(model, args.files, args.out, _mapping(args), args.scheduler)
    tell(*filter(None, [*summary.notes, model.probability_note, summary.sentence]))


def _write(
    model: Model, scene: MapSource | list[str], out: str, bands: BandMapping, scheduler: str | None
) -> MapSummary:
    progress = progress_line("Writing the map")
    return write_map(model, scene, out, bands=bands, scheduler=scheduler, progress=progress)


def _check_name(name: str | None) -> None:
    if name and not is_raster_name(name):
        raise OccError(f"A map is a GeoTIFF, so '{name}' must end in .tif.")


def _mapping(args: Namespace) -> BandMapping:
    if args.bands_in_order:
        return "in order"
    if not all("=" in pair for pair in args.bands):
        raise OccError("--bands takes pairs such as red=B04: the model's band, then the scene's.")
    return dict(pair.split("=", 1) for pair in args.bands)

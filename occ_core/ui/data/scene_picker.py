"""Where a map's data comes from: the user's rasters and shapes, or the example."""

from dataclasses import replace

import streamlit as st

from occ_core.data.source import File
from occ_core.geo.source import MapInput, Raster
from occ_core.ui.data.draft import current_draft, start_scene_draft
from occ_core.ui.held_files import held_file_line
from occ_core.ui.rasters import rasters_input

SCENE_DESCRIPTION = (
    "A map: a small satellite scene, with twelve polygons of wetland. Find the rest of the "
    "wetland, and measure its area."
)


def scene_uploads(key: str) -> None:
    draft = current_draft()
    given = (draft and draft.scene) or MapInput((), ())

    def use_rasters(rasters: tuple[Raster, ...]) -> None:
        options = replace(given.options, categorical=None, ignore=())
        start_scene_draft(MapInput(rasters, given.shapes, options))

    def use_shapes() -> None:
        files = st.session_state[f"{key}-shapes"] or []
        start_scene_draft(MapInput(given.rasters, tuple(File(f.name, f.getvalue()) for f in files)))

    rasters_input("Your rasters (GeoTIFF)", key, given.rasters, use_rasters)
    uploaded = st.file_uploader(
        "Your positives, as points or polygons",
        accept_multiple_files=True,
        key=f"{key}-shapes",
        on_change=use_shapes,
        help="A GeoPackage, GeoJSON, a shapefile (zipped, or all its parts), or a table with "
        "coordinates, such as a GBIF download.",
    )
    if given.shapes and not uploaded:
        held_file_line(", ".join(file.name for file in given.shapes))


def use_example_scene() -> None:
    from occ_core.geo.example import example_scene  # here, since it loads GDAL

    start_scene_draft(example_scene(), "Generated data.")

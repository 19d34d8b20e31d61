"""Asking for GeoTIFFs: as uploads, or on the user's own computer by their paths."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from occ_core.data.names import natural_order
from occ_core.errors import OccError
from occ_core.geo.source import Raster
from occ_core.hosting.access import LocalAccess, current_access
from occ_core.ui.held_files import held_file_line
from occ_core.ui.text import message

# A GIS leaves these beside a GeoTIFF, and they get selected along with it.
SIDE_FILES = (".aux.xml", ".ovr", ".tfw")


def rasters_input(
    label: str, key: str, held: tuple[Raster, ...], change: Callable[[tuple[Raster, ...]], None]
) -> None:
    """`held` are those in use. A visit to another page empties the uploader, but not them."""
    uploaded = tuple(raster for raster in held if raster.path is None)
    named = tuple(raster for raster in held if raster.path)

    def use_uploads() -> None:
        # They arrive in no certain order. This one puts B2 before B10.
        files = sorted(
            st.session_state[f"{key}-files"] or [], key=lambda file: natural_order(file.name)
        )
        files = [file for file in files if not file.name.lower().endswith(SIDE_FILES)]
        change((*(Raster(file.name, file.getvalue()) for file in files), *named))

    def use_paths() -> None:
        # Windows puts quotes around a copied path.
        lines = [line.strip().strip('"') for line in st.session_state[f"{key}-paths"].splitlines()]
        try:
            found = [Raster.from_path(Path(line).expanduser()) for line in lines if line]
        except (OccError, RuntimeError) as error:  # the second is for an unknown ~user
            st.session_state[f"{key}-refusal"] = message(OccError(str(error)))
        else:
            change((*uploaded, *found))

    files = st.file_uploader(
        label,
        accept_multiple_files=True,
        key=f"{key}-files",
        on_change=use_uploads,
        help="One file with several bands, or several files. They may differ in coordinate system, "
        "resolution and extent.",
    )
    if uploaded and not files:
        held_file_line(", ".join(raster.name for raster in uploaded))
    # On a shared server, a path would let any visitor read the server's files.
    if isinstance(current_access(), LocalAccess):
        st.text_area(
            "Or name large rasters on this computer, one path on each line",
            "\n".join(str(raster.path) for raster in named),
            height="content",
            key=f"{key}-paths",
            on_change=use_paths,
            help="They are read where they lie and not copied, so leave them there.",
        )
        if refusal := st.session_state.pop(f"{key}-refusal", None):
            st.error(refusal)

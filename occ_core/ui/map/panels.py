"""What stands around the map: its colours, the clicked pixel, its figures and its download."""

import os

import pandas as pd
import streamlit as st

from occ_core.applying.preview import pixel_row
from occ_core.geo.colours import composites
from occ_core.selection.choice import percent
from occ_core.ui.downloads import download_button
from occ_core.ui.map import payloads
from occ_core.ui.map.subject import OtherScene, PointMap, SceneMap
from occ_core.ui.reasons import row_reasons
from occ_core.ui.text import file_stem

OWN_CHOICE = "Choose the bands"
NOTABLE_OUTSIDE = 0.01  # of the map; less is only marked on it, with no warning


def colours_input(subject: SceneMap) -> list[str]:
    """The bands that are shown as red, green and blue."""
    scene = subject.mapper.backdrop
    usual = composites(scene)
    title = st.selectbox(
        "Colours", [*usual, OWN_CHOICE], key="map-colours", width=240, persist_state="session"
    )
    if title in usual:
        return usual[title]
    return [
        st.selectbox(colour, scene.names, scene.names.index(band), width=150)
        for colour, band in zip(("Red", "Green", "Blue"), next(iter(usual.values())), strict=True)
    ]


def web_tiles_input(subject: SceneMap | PointMap) -> bool:
    return bool(subject.grid.crs) and st.toggle(
        "Web map",
        key=f"map-tiles-{subject.current.search.analysis}",
        help="Show OpenStreetMap underneath. Your browser then asks its servers for this place, "
        "which tells them where your study area is. Nothing else on this page needs a network.",
    )


def map_download(subject: SceneMap) -> None:
    other = subject.scene if isinstance(subject.scene, OtherScene) else None
    name = other.rasters[0].name if other else subject.current.name
    download_button(
        "Download GeoTIFF",
        payloads.geotiff,
        f"{file_stem(name.removesuffix('.tif'))}-map.tif",
        held=other,
        primary=True,
        help="Every pixel's score, probability, verdict and status, on the scene's grid.",
        scheduler=os.environ.get("OCC_SCHEDULER"),
    )


def chosen_panel(subject: SceneMap | PointMap, chosen: list[int]) -> None:
    """The clicked pixel or point."""
    current = subject.current
    if isinstance(subject, PointMap):
        row, verdict = current.rows().iloc[chosen], current.scored.iloc[chosen]
        title, features = f"Row {chosen[0] + 1:,}", current.result.dataset.X.iloc[chosen]
    else:
        found = pixel_row(subject.mapper, *chosen)
        if found is None:
            st.caption("There is no data at that pixel.")
            return
        (x, y), row = found
        features = row
        verdict, title = current.model().apply(row), f"The pixel at {x:.8g}, {y:.8g}"
    st.markdown(f"**{title}**")
    table = pd.concat([verdict.astype({"accepted": bool}), row], axis=1)
    table = table.loc[:, ~table.columns.duplicated()]
    st.dataframe(table, hide_index=True, placeholder="", alt="The clicked place's values")
    row_reasons(current.model(), features, "Why it scores as it does", "map")


def outside_note(subject: SceneMap | PointMap) -> None:
    scored = subject.scored
    if scored.outside > NOTABLE_OUTSIDE * scored.total:
        st.warning(
            f"{percent(scored.outside / scored.total)} of this map is outside what the model has "
            "seen, so the scores there are extrapolated. If that is unexpected, check the bands' "
            "order and units.",
            icon=":material/warning:",
        )

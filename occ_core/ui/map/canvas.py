"""The map itself, with its threshold slider."""

from typing import Any

import numpy as np
import streamlit as st

from occ_core.applying.preview import positive_places
from occ_core.figures.map import FLAGGED, OUTSIDE, RAMP
from occ_core.figures.theme import POSITIVE, UNLABELED
from occ_core.geo.wording import area_text
from occ_core.selection.choice import percent
from occ_core.ui.charts import web_file
from occ_core.ui.downloads import address_of
from occ_core.ui.map import payloads
from occ_core.ui.map.subject import OtherScene, PointMap, SceneMap
from occ_core.ui.picks import pick

KEY = "map-canvas"
WEB_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"


def canvas(subject: SceneMap | PointMap, colours: list[str], with_web_tiles: bool) -> list[int]:
    """Returns what was last clicked: a pixel's column and row, a table's row, or nothing."""
    current, grid, tally = subject.current, subject.grid, subject.tally
    has_pixels = isinstance(subject, SceneMap)
    scene = subject.scene if isinstance(subject, SceneMap) else None
    other = scene if isinstance(scene, OtherScene) else None
    frame = f"{current.search.analysis}-{other and other.token}"

    def released() -> None:
        if (threshold := st.session_state[KEY].threshold) is not None:
            pick(current.choice.model, threshold)

    def clicked() -> None:
        if (chosen := st.session_state[KEY].chosen) is not None:
            st.session_state[f"map-chosen-{frame}"] = [int(number) for number in chosen]

    chosen: list[int] = st.session_state.get(f"map-chosen-{frame}", [])
    tiles = {
        "address": address_of(payloads.web_tiles, "tiles.gz", held=other),
        "pattern": WEB_TILES,
    }
    what = "pixel" if has_pixels else "point"
    data = {
        "address": address_of(payloads.map_content, "map.gz", held=other, colours=colours),
        "frame": frame,
        "content": repr((subject.content, colours)),
        "hasPixels": has_pixels,
        "width": grid.width,
        "height": grid.height,
        "metres": 100 * np.sqrt(grid.typical_area) if grid.crs and grid.crs.is_projected else None,
        "stops": _stops(subject),
        "range": tally.colour_range,
        "positives": [] if other else positive_places(current.result.dataset, grid).tolist(),
        "chosen": _place_of(subject, chosen),
        "webTiles": tiles if with_web_tiles else None,
        "hint": f"Drag to move. Click a {what} for its values and reasons; the wheel then zooms.",
        "colours": {
            "flagged": FLAGGED,
            "outside": OUTSIDE,
            "positive": POSITIVE,
            "plain": UNLABELED,
            "ramp": RAMP,
        },
    }
    script = web_file("map_layers.js") + web_file("map.js")
    mount = st.components.v2.component(
        "occ_map", html=web_file("map.html"), css=web_file("map.css"), js=script
    )
    mount(key=KEY, data=data, on_threshold_change=released, on_chosen_change=clicked)
    return chosen


def _stops(subject: SceneMap | PointMap) -> dict[str, Any]:
    """Every stop's readout comes with the page, so moving the slider asks the server nothing."""
    tally = subject.tally
    thresholds, current = tally.stops(subject.current.choice.threshold)
    flagged = tally.flagged(thresholds)
    is_scene = isinstance(subject, SceneMap)
    about = "about " if isinstance(subject, SceneMap) and subject.overview.step > 1 else ""

    def written(size: float) -> str:
        if is_scene and subject.grid.crs:
            return area_text(size)
        return f"{size:,.0f} {'pixels' if is_scene else 'rows'}"

    total = written(tally.total)
    return {
        "thresholds": thresholds.tolist(),
        "current": current,
        "amounts": [about + written(size) for size in flagged],
        "shares": [f"{percent(size / (tally.total or 1))} of {about}{total}" for size in flagged],
    }


def _place_of(subject: SceneMap | PointMap, chosen: list[int]) -> list[float] | None:
    if not chosen:
        return None
    if isinstance(subject, SceneMap):
        return [chosen[0] + 0.5, chosen[1] + 0.5]
    return subject.points.places[subject.points.rows == chosen[0]].ravel().tolist() or None

"""Applying the model to another date, place or scenario."""

import secrets

import streamlit as st

from occ_core.applying.bands import match_bands, suggest_bands
from occ_core.data.names import match_columns
from occ_core.geo.scene import Scene
from occ_core.geo.source import Raster
from occ_core.ui.current import CurrentResult
from occ_core.ui.map.subject import OtherScene
from occ_core.ui.rasters import rasters_input
from occ_core.ui.text import plain, showing_refusals


def held_scene(current: CurrentResult) -> OtherScene | None:
    """The scene that this session shows in place of the analysis's own."""
    other: OtherScene | None = st.session_state.get(_key(current, "shown"))
    return other


def other_scene_line(current: CurrentResult, other: OtherScene) -> None:
    names = ", ".join(raster.name for raster in other.rasters)
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(
            f":material/swap_horiz: This is another scene: {plain(names)}. The figures above were "
            "estimated on your own data, and may not hold here.",
            width="stretch",
        )
        st.button("Close it", on_click=_show, args=(current, None))


@showing_refusals()
def other_scene_panel(current: CurrentResult) -> None:
    st.markdown("Apply the model to another date, place or climate scenario.")

    def hold(rasters: tuple[Raster, ...]) -> None:
        st.session_state[_key(current, "given")] = rasters, secrets.token_hex(8)

    rasters, token = st.session_state.get(_key(current, "given"), ((), ""))
    rasters_input("Its rasters (GeoTIFF)", "other-scene", rasters, hold)
    if not rasters:
        return
    needed, present = current.model().features, Scene.of(rasters).names
    bands, guess = match_columns(needed, present), suggest_bands(needed, present)
    if missing := [name for name in needed if name not in bands]:
        st.markdown("These of the model's bands have no namesake here. Say which band is which.")
        free = [name for name in present if name not in bands.values()]
        with st.container(horizontal=True):
            for name in missing:
                place = free.index(guess[name]) if name in guess else None
                key = f"band-{token}-{name}"
                if band := st.selectbox(plain(name), free, place, key=key, width=220):
                    bands[name] = band
    else:
        st.caption("Every band of the model was found by its name.")
    if st.button("Map this scene", type="primary", disabled=len(bands) < len(needed)):
        _show(current, OtherScene(rasters, match_bands(needed, present, bands), token))
        st.rerun()


def _show(current: CurrentResult, other: OtherScene | None) -> None:
    st.session_state[_key(current, "shown")] = other


def _key(current: CurrentResult, part: str) -> str:
    return f"other-scene-{part}-{current.search.analysis}"

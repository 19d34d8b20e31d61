"""The choice on a map."""

import streamlit as st

from occ_core.ui.answer import answer_bar, result_page
from occ_core.ui.map import panels
from occ_core.ui.map.canvas import canvas
from occ_core.ui.map.other_scene import held_scene, other_scene_line, other_scene_panel
from occ_core.ui.map.subject import SceneMap, subject_of
from occ_core.ui.map_figures import area_panel, habitat_panel
from occ_core.ui.text import showing_refusals

current = result_page("Map")
answer_bar(current)

other = held_scene(current)
subject = subject_of(current, other)
with st.container():
    if other:
        other_scene_line(current, other)
with st.container(), showing_refusals():
    if subject is None:
        st.info(
            "This table has no coordinates. For a map, start on Data from rasters and shapes, or "
            "name the table's coordinates there under Folds. If its columns are the bands of a "
            "scene, you can map that scene below."
        )
    else:
        with st.container(), st.spinner("Fitting the model and scoring the map"):
            panels.outside_note(subject)
        map_place = st.container()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            colours = panels.colours_input(subject) if isinstance(subject, SceneMap) else []
            with_web_tiles = panels.web_tiles_input(subject)
            st.space("stretch")
            if isinstance(subject, SceneMap):
                panels.map_download(subject)
        with map_place:
            if chosen := canvas(subject, colours, with_web_tiles):
                panels.chosen_panel(subject, chosen)
with st.container():
    if not other:
        area_panel(current)
        habitat_panel(current)
with st.expander("Map another scene", icon=":material/add_photo_alternate:"):
    other_scene_panel(current)

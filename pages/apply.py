"""Using the choice: on the user's rows, on new files, and elsewhere."""

import streamlit as st

from occ_core.geo.source import MapSource
from occ_core.ui import session
from occ_core.ui.answer import answer_bar, go_button, result_page
from occ_core.ui.apply import new_file_panel, own_rows_panel
from occ_core.ui.evaluation import evaluation_panel
from occ_core.ui.take_away import take_away_panel

current = result_page("Apply")
answer_bar(current)
if isinstance(session.source(), MapSource):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("The rows here are the sampled pixels. The whole GeoTIFF is on Map.")
        go_button("Go to the map", "map", "primary")

own, new, test = st.tabs(["Your rows", "A new file", "Test against labels"])
with own:
    own_rows_panel(current)
with new:
    new_file_panel(current)
with test:
    evaluation = evaluation_panel(current)

st.subheader("Take it with you", anchor=False)
take_away_panel(current, evaluation)

"""Which models to try, and the button that tries them."""

import streamlit as st

from occ_core.errors import OccError
from occ_core.reporting.summary import data_line
from occ_core.ui import session
from occ_core.ui.answer import go_button, page_heading
from occ_core.ui.progress import AWAITED, ending, progress, require_analysis
from occ_core.ui.search import outline_of, preset_input, settings_form
from occ_core.ui.text import plain

heading = page_heading("Search")
analysis = require_analysis()
dataset = session.store().dataset(analysis.id)
heading.caption(plain(f"{analysis.name} · {data_line(dataset)}"))

status = session.status()
if status and status.active:
    progress()
    st.caption("The search goes on if you leave this page or close the tab.")
    st.stop()
if status and status.state != "done":
    ending(status)
elif status and st.session_state.get(AWAITED) == analysis.id:
    session.go("front")

start = st.container(border=True)
with start:
    st.markdown("Try many models on your data, and compare them on rows they were not trained on.")
    preset = preset_input()

try:
    with st.expander("Methods and settings", icon=":material/tune:"):
        settings = settings_form(analysis.id, dataset, preset)
    with start:
        outline = outline_of(analysis.id, dataset, settings)
except OccError as error:
    start.error(plain(error))
    st.stop()

with start, st.container(horizontal=True, vertical_alignment="center"):
    # Not a callback, which would get the settings from before the last edit.
    locked = not analysis.may_change
    if st.button(
        "Run search", "run", type="primary", icon=":material/play_arrow:", disabled=locked
    ):
        session.submit(settings)
        st.session_state[AWAITED] = analysis.id
        st.rerun()
    st.caption(outline.cost, width="stretch")
    if (last := session.search()) and last.models:
        go_button("See the last result", "front")

for note in outline.notes:
    st.caption(f":material/info: {plain(note)}")

"""Which models to try, and the button that tries them."""

import streamlit as st

from occ_core.data.wording import counted
from occ_core.errors import OccError
from occ_core.reporting.summary import data_line
from occ_core.ui import session
from occ_core.ui.answer import go_button
from occ_core.ui.data.draft import take_up_draft
from occ_core.ui.progress import ending, require_analysis, wait_here
from occ_core.ui.search import last_settings, outline_of, preset_input, settings_form
from occ_core.ui.search_watch import await_search, is_awaited
from occ_core.ui.text import plain

st.title("Search", anchor=False)
take_up_draft()
analysis = require_analysis()
dataset = session.store().dataset(analysis.id)
st.caption(plain(f"{analysis.name} · {data_line(dataset)}"))

status, last = session.status(), session.search()
if status and status.active:
    wait_here()
if status and status.state != "done":
    ending(status)
elif is_awaited(last):
    session.go("front")
if last and last.models:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Search {last.number} has ended, with {counted(last.models, 'model')}.")
        go_button("See the answer", "front")

form_key, settings = f"{analysis.id}-{last and last.number}", last_settings(last)
start = st.container(border=True)
with start:
    st.markdown("Try many models on your data, and compare them on rows they were not trained on.")
    settings = preset_input(settings, form_key)

try:
    with st.expander("Methods and settings", icon=":material/tune:"):
        settings = settings_form(analysis.id, dataset, settings, form_key)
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
        await_search()
        st.rerun()
    st.caption(outline.cost(settings), width="stretch")

for note in outline.notes:
    st.caption(f":material/info: {plain(note)}")

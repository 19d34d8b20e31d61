"""Every saved analysis, and taking one to or from another server."""

import streamlit as st

from occ_core.store.transfer import SUFFIX, import_analysis
from occ_core.ui import session
from occ_core.ui.analyses import visit
from occ_core.ui.analysis_card import analysis_card
from occ_core.ui.text import plain, showing_refusals

SHOWN = 20

store, opened = session.store(), session.analysis()

st.title("Analyses", anchor=False)
st.caption("Data, results and choices are saved as you go.")

with st.container(horizontal=True, vertical_alignment="center"):
    wanted = st.text_input(
        "Find", placeholder="Find by name", icon=":material/search:", label_visibility="collapsed"
    )
    with st.popover("Import", icon=":material/upload:"):
        file = st.file_uploader(f"An exported analysis ({SUFFIX})", type=SUFFIX, width=360)
    if store.user:
        st.button(f"Log out {plain(store.user)}", on_click=st.logout, type="tertiary")

# The open analysis comes first, even when it is someone else's.
analyses = [opened] if opened else []
analyses += [analysis for analysis in store.analyses() if analysis != opened]
found = [analysis for analysis in analyses if wanted.casefold() in analysis.name.casefold()]

if file:
    with st.spinner("Importing"), showing_refusals():
        visit(import_analysis(store, file.getvalue()))
if not analyses:
    st.info("There is nothing here yet. Start from a table or an example, or import an analysis.")
    if st.button("Go to Data", type="primary"):
        session.go("data")
elif not found:
    st.info("No analysis has that in its name.")

first = 0
cards = st.container()
if len(found) > SHOWN:
    first = (st.pagination(-(-len(found) // SHOWN)) - 1) * SHOWN
with cards:
    for analysis in found[first : first + SHOWN]:
        analysis_card(analysis, is_open=analysis == opened)

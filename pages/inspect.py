"""The chosen model up close."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from occ_core.ui import inspect
from occ_core.ui.answer import answer_bar, result_page
from occ_core.ui.current import CurrentResult
from occ_core.ui.reasons import responses_panel

current = result_page("Inspect")
answer_bar(current)

model = current.search.key, current.choice.model
refitted = st.session_state.get("refitted") == model

scores, boundary = st.columns([6, 5], gap="medium")
with scores:
    inspect.histogram_panel(current, refitted)
with boundary, st.container(horizontal=True, vertical_alignment="center"):
    st.subheader("Decision boundary", anchor=False, width="content")
    columns = inspect.plane_input(current)

panels: dict[str, Callable[[CurrentResult], None]] = {
    "Rows nearest the threshold": inspect.nearest_panel,
    "Response curves": responses_panel,
    "Which columns matter": inspect.importance_panel,
    "Compare models side by side": partial(inspect.compare_panel, columns=columns),
    "Gallery of the front's models": inspect.gallery_panel,
}
expanders = [
    st.expander(title, key=f"panel-{place}", on_change="rerun")
    for place, title in enumerate(panels)
]

# The refit can be slow, so the page is first drawn without the training scores that need it.
with boundary:
    inspect.boundary_panel(current, columns)
if not refitted:
    st.session_state["refitted"] = model
    st.rerun()

for expander, panel in zip(expanders, panels.values(), strict=True):
    if expander.open:
        with expander:
            panel(current)

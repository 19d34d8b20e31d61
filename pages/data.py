import streamlit as st

from occ_core.ui.analyses import recent_analyses
from occ_core.ui.data import picker
from occ_core.ui.data.draft import current_draft
from occ_core.ui.data.review import review

st.title("Data", anchor=False)
st.markdown(
    "You have some examples of one class, and many rows that nobody has labeled. "
    "OCC Workbench finds the other rows of that class, and shows how far to trust the result."
)
left, right = st.columns(2, gap="large")
with left:
    picker.uploads()
with right:
    picker.examples()
with st.container():
    if (draft := current_draft()) and draft.scene:
        from occ_core.ui.map.data_review import review_scene  # here, since it loads GDAL

        review_scene(draft)
    elif draft:
        review(draft)
recent_analyses()

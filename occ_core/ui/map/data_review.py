"""On the Data page: from rasters and shapes to an analysis."""

import numpy as np
import streamlit as st

from occ_core.applying.preview import Patch, positive_places
from occ_core.data.dataset import Dataset
from occ_core.errors import OccError
from occ_core.figures.map import scene_image
from occ_core.geo.building import build_source, scene_of
from occ_core.geo.colours import colour_limits, composites, picture
from occ_core.geo.source import MapInput, MapSource
from occ_core.ui.data import preview
from occ_core.ui.data.draft import Draft
from occ_core.ui.map import data_questions as questions
from occ_core.ui.text import message, plain


def review_scene(draft: Draft) -> None:
    given, draft.is_complete = draft.scene, False
    assert given is not None
    if not (given.rasters and given.shapes):
        st.info(f"Now add your {'positives' if given.rasters else 'rasters'}, above.")
        return
    st.subheader("Check the data", anchor=False)
    st.caption(plain(draft.credit))
    # The outcome stands above the details that it depends on, so each part gets its place first.
    question, outcome, pictures = st.container(), st.container(), st.container()
    bands = st.expander("Bands and folds", icon=":material/layers:")
    reading = st.expander("How the shapes are read", icon=":material/tune:")
    try:
        with reading:
            questions.ask_reading(draft)
        with question:
            is_answered = questions.ask_classes(draft)
        with outcome:
            source = _sampled(draft) if is_answered else None
            dataset = source and draft.dataset()
    except OccError as error:
        outcome.error(message(error), icon=":material/error:")
        outcome.caption("The settings are below, under Bands and How the shapes are read.")
        source = dataset = None
    with bands:
        questions.ask_bands(draft, source)
    if source and dataset:
        draft.is_complete = True
        with outcome:
            _summary(draft, dataset)
        with pictures:
            _pictures(draft, source, dataset)


def _sampled(draft: Draft) -> MapSource:
    given = draft.scene
    assert given is not None

    def sample() -> MapSource:
        if isinstance(draft.saved, MapSource) and draft.saved.given == given:
            return draft.saved
        bar = st.progress(0.0, "Reading the scene…")
        try:
            return build_source(given, lambda share: bar.progress(share, "Reading the scene…"))
        finally:
            bar.empty()

    draft.source = source = draft.remember("pixels", given, sample)
    return source


def _summary(draft: Draft, dataset: Dataset) -> None:
    preview.counts_and_continue(draft, dataset)
    notes = filter(None, [*dataset.notes, dataset.fold_note])
    st.markdown("\n".join(f"- {plain(note)}" for note in notes))


def _pictures(draft: Draft, source: MapSource, dataset: Dataset) -> None:
    left, right = st.columns(2, gap="large")
    with right:
        rows = draft.remember("table", source.file, lambda: source.file.table().frame)
        st.dataframe(rows[: preview.PREVIEW_ROWS], hide_index=True, height=420, placeholder="")
        st.caption(f"Each sampled pixel is a row. These are the first of {len(rows):,}.")
    with left, st.spinner("Drawing the scene…"):
        try:
            image = draft.remember("picture", source, lambda: _picture(source.given, dataset))
        except OccError as error:
            st.warning(message(error))
            return
        st.html(f'<img src="{image}" alt="The scene" style="max-width:100%;max-height:420px">')
        st.caption("The scene, with the positives as blue dots.")


def _picture(given: MapInput, dataset: Dataset) -> str:
    scene = scene_of(given)
    three = next(iter(composites(scene).values()))
    patch = Patch.of(scene.renamed(dict(zip("rgb", three, strict=True))))
    nothing = np.zeros(patch.values.shape[1:], bool)
    places = positive_places(dataset, scene.grid) / patch.step
    return scene_image(picture(patch.values, colour_limits(patch.values)), nothing, nothing, places)

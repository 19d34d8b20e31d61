"""The parts of the Inspect page."""

import streamlit as st

from occ_core import figures
from occ_core.reporting import summary
from occ_core.reporting.tables import heading, nearest_rows
from occ_core.selection.choice import percent
from occ_core.ui.charts import chart
from occ_core.ui.current import CurrentResult
from occ_core.ui.picks import pick
from occ_core.ui.reasons import own_rows, rows_table
from occ_core.ui.text import help_for, plain
from occ_core.ui.threshold import threshold_histogram

COMPARED = 3  # beside the choice in use
GALLERY_PAGE = 6
NEAREST_ROWS = 50


def histogram_panel(current: CurrentResult, refitted: bool) -> None:
    choice = current.choice
    # A new widget for each threshold, so that a value from before a drag cannot return as an edit.
    # It is not `bound`, or the end of the refit would wipe what the user is typing.
    key = f"exact-{choice.model}-{choice.threshold}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Scores", anchor=False, help=help_for("score"), width="stretch")
        st.markdown("Set the threshold", help=help_for("threshold"), width="content")
        st.number_input(
            "Exact threshold",
            value=choice.threshold,
            format="%.6g",
            label_visibility="collapsed",
            width=110,
            key=key,
            on_change=lambda: pick(choice.model, st.session_state[key]),
        )
    threshold_histogram(current.scores(training=refitted), choice, current.outlook())
    caption = "Rows right of the line are flagged."
    if choice.background.hides_positives:
        caption += " Look for a dip that parts a bump under the positives from the other rows."
    st.caption(caption, help=help_for("held_out"))


def plane_input(current: CurrentResult) -> tuple[str, ...]:
    """The columns to draw the boundary on; none stands for the default plane."""
    features = current.result.dataset.features
    if len(features) <= 2:
        return ()
    columns = st.multiselect(
        "Columns to draw",
        features,
        max_selections=2,
        placeholder="Overview, or pick two columns",
        label_visibility="collapsed",
        key=f"plane-{current.search.analysis}",
        persist_state="session",
    )
    return tuple(columns)


def boundary_chart(current: CurrentResult, columns: tuple[str, ...], key: str, height: int) -> None:
    with st.spinner("Refitting the model on all rows", show_time=True):
        plane, surface = current.plane(columns), current.surface(columns)
    chart(
        figures.boundary_figure(plane, surface, current.choice.threshold, height=height),
        "The model's scores and decision boundary, with the rows",
        key=key,
        view=f"{current.search.analysis} {columns}",
    )


def boundary_panel(current: CurrentResult, columns: tuple[str, ...]) -> None:
    boundary_chart(current, columns, "boundary", 450)
    plane, surface = current.plane(columns), current.surface(columns)
    st.caption(plain(summary.boundary_line(plane, surface, current.choice.threshold)))


def compare_panel(current: CurrentResult, columns: tuple[str, ...]) -> None:
    result = current.result
    models = st.multiselect(
        f"Compare the choice in use with up to {COMPARED} models",
        range(len(result.matrix.specs)),
        current.criteria.rivals(result.advisor),
        format_func=lambda model: summary.model_line(result, model),
        max_selections=COMPARED,
        key=f"compared-{current.search.key}",
        persist_state="session",
    )
    compared = current.comparisons(models)
    cards = st.columns(max(len(compared), 2))
    for place, (role, other) in enumerate(compared):
        with cards[place].container(key=f"compare-card-{place}"):
            st.badge(role, color="orange" if place == 0 else "gray")
            _model_card(other, current, f"compare-{place}")
            boundary_chart(other, columns, f"compare-boundary-{place}", 340)


def gallery_panel(current: CurrentResult) -> None:
    """The front's models, from the highest TPR down, each at its best point of the front."""
    points = current.candidates.front.drop_duplicates("model")
    pages = -(-len(points) // GALLERY_PAGE)
    st.caption("Each model is cut at its highest point on the front.")
    cards = st.grid(3)
    start = GALLERY_PAGE * (st.pagination(pages) - 1) if pages > 1 else 0
    for point in points.iloc[start : start + GALLERY_PAGE].itertuples():
        with cards.container(border=True):
            _model_card(current.at(int(point.model), float(point.threshold)), current, "gallery")


def nearest_panel(current: CurrentResult) -> None:
    st.caption("These are the most doubtful rows. If you can check a few by hand, check these.")
    with st.spinner("Reading the rows"):
        rows, scored = current.rows(), current.scored
    nearest = nearest_rows(current.result.dataset.y, scored, current.choice.threshold, NEAREST_ROWS)
    rows_table(own_rows(current, "nearest", rows), nearest, "The rows nearest the threshold")


def importance_panel(current: CurrentResult) -> None:
    positives_only = not current.choice.background.is_real
    st.caption(help_for("noticed" if positives_only else "importance"))
    with st.spinner("Refitting each fold and changing its columns", show_time=True):
        importance = current.importance()
    figure = figures.importance_figure(importance, positives_only)
    chart(figure, "Importance of each column", key="importance")


def _model_card(card: CurrentResult, in_use: CurrentResult, section: str) -> None:
    choice = card.choice
    st.markdown(plain(summary.model_line(card.result, choice.model)), wrap=False)
    chart(
        figures.histogram_figure(card.scores(), choice.threshold, height=200).update_layout(
            showlegend=False, margin_t=4
        ),
        f"Histogram of the scores of model {choice.model}",
        key=f"{section}-histogram-{choice.model}",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        flagged, _ = heading("ppp", choice.background)
        rates = f"TPR {percent(choice.tpr)} · {flagged} {percent(choice.ppp)}"
        st.caption(f"Threshold {choice.threshold:.4g}  \n{rates}", width="stretch")
        st.button(
            "Choose",
            disabled=(choice.model, choice.threshold)
            == (in_use.choice.model, in_use.choice.threshold),
            key=f"{section}-choose-{choice.model}",
            on_click=pick,
            args=(choice.model, choice.threshold),
        )

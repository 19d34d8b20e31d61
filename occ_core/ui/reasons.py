"""Why a row scores as it does: tables and charts whose rows open their reasons."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from occ_core import figures
from occ_core.applying.model import Model
from occ_core.applying.reason_tables import reasons_of_row
from occ_core.applying.reasons import CAUTION
from occ_core.applying.timeline import timeline_of, times_of
from occ_core.arrays import Ints
from occ_core.reporting.alarms import alarms_line
from occ_core.reporting.tables import with_scores
from occ_core.ui.charts import chart
from occ_core.ui.current import CurrentResult
from occ_core.ui.text import help_for, plain

REASONS_IN_DOWNLOADS = 3


@dataclass(frozen=True)
class Listed:
    """Scored rows in one section of a page."""

    section: str
    version: str  # changes whenever the rows do
    rows: pd.DataFrame  # as they are shown, with their identifiers
    features: pd.DataFrame  # as the model reads them
    verdicts: pd.DataFrame
    model: Callable[[], Model]  # called only once a row is clicked


def own_rows(current: CurrentResult, section: str, rows: pd.DataFrame) -> Listed:
    dataset, version = current.result.dataset, current.search.analysis
    return Listed(section, version, rows, dataset.X, current.scored, current.model)


def rows_table(listed: Listed, numbers: Ints, alt: str) -> None:
    """Some of the rows. Clicking one shows its reasons."""
    clicked = st.container(key=f"rows-{listed.section}").dataframe(
        with_scores(listed.rows, listed.verdicts, numbers),
        height=min(320, 38 + 35 * len(numbers)),
        hide_index=True,
        placeholder="",
        # A selection is a place in the table, so it must not outlive the table's rows.
        key=f"selected-{listed.section}-{hash((listed.version, numbers.tobytes()))}",
        on_select="rerun",
        selection_mode="single-cell",
        alt=alt,
    )
    if cells := clicked["selection"]["cells"]:
        _listed_row_reasons(listed, int(numbers[cells[0][0]]), "table")
    else:
        st.caption("Click a row to see why it scores as it does.")


def timeline_panel(listed: Listed, current: CurrentResult) -> None:
    """The score over time. Clicking a point shows its reasons."""
    choice, state = current.choice, f"moment-{listed.section}-{listed.version}"
    times, axis = times_of(listed.rows, current.result.dataset.roles.time)
    timeline = timeline_of(
        listed.verdicts, times, choice.threshold, choice.background.hides_positives
    )
    if not len(timeline.rows):
        return
    st.markdown(plain(alarms_line(timeline)))
    chart(
        figures.timeline_figure(timeline, axis),
        "The score over time, with the threshold and the runs of alarms",
        key=f"timeline-{listed.section}",
        view=f"{listed.version} {choice.model}",
        on_click=lambda point: st.session_state.update({state: int(point[0])}),
    )
    if (row := st.session_state.get(state)) is not None:
        _listed_row_reasons(listed, row, "timeline")
    else:
        st.caption("Click a point to see why it scores as it does.")


def row_reasons(model: Model, row: pd.DataFrame, title: str, key: str) -> None:
    """`row` is a table of one row, with the model's columns."""
    with st.container(border=True, key=f"reasons-{key}"):
        st.markdown(f"**{plain(title)}**", help=help_for("reasons"))
        reasons = reasons_of_row(model, row)
        if reasons.empty:
            st.markdown("It has too many gaps to judge, so it is not accepted.")
            return
        # The reasons of a newly clicked row often lie below the edge of the window.
        state, content = f"explained-{key}", row.to_csv()
        is_new, st.session_state[state] = st.session_state.get(state) != content, content
        figure = figures.reasons_figure(reasons)
        chart(figure, "What each column adds", key=f"reason-bars-{key}", reveal=is_new)
        st.caption(CAUTION)


def reasons_input(key: str) -> int:
    """How many reasons a download is to give for each row."""
    wanted = st.checkbox(
        "Add the top reasons",
        key=f"with-reasons-{key}",
        help=f"The {REASONS_IN_DOWNLOADS} columns that weigh most in each row's verdict. "
        f"This takes some seconds for every thousand rows. {CAUTION}",
    )
    return REASONS_IN_DOWNLOADS if wanted else 0


def responses_panel(current: CurrentResult) -> None:
    st.caption(help_for("responses"))
    with st.spinner("Varying each column", show_time=True):
        responses = current.responses()
    choice, grid = current.choice, st.grid(3)
    others = choice.background.wording.rows.capitalize()
    for place, figure in enumerate(figures.response_figures(responses, choice.threshold, others)):
        with grid.container():
            alt = f"How the score depends on {responses[place].column}"
            chart(figure, alt, key=f"response-{place}", view=str(choice.model))


def _listed_row_reasons(listed: Listed, row: int, place: str) -> None:
    verdict = "accepted" if listed.verdicts["accepted"].iloc[row] else "not accepted"
    with st.spinner("Finding the reasons"):
        model = listed.model()
    key = f"{place}-{listed.section}"
    row_reasons(model, listed.features.iloc[[row]], f"Row {row + 1:,} is {verdict}. Why?", key)

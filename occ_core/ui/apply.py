"""Scoring rows with the choice, and everything that can be taken away."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from occ_core.applying.export import safe_csv
from occ_core.applying.output import write_scored
from occ_core.applying.scoring import Summary, score_file
from occ_core.applying.verdicts import RANK_NOTE
from occ_core.reporting.report import report
from occ_core.reporting.snippet import snippet
from occ_core.reporting.summary import flagged_line
from occ_core.reporting.tables import top_rows, with_scores
from occ_core.selection.choice import percent
from occ_core.selection.evaluation import Evaluation
from occ_core.ui.current import CurrentResult
from occ_core.ui.text import file_stem, help_for, plain, showing_refusals
from occ_core.ui.uploads import remembered, upload

PREVIEW_ROWS = 100
QUICK_CELLS = 500_000  # a file up to this size is read again without a noticeable wait


@dataclass(frozen=True)
class ScoredFile:
    summary: Summary
    csv: bytes


def own_rows_panel(current: CurrentResult) -> None:
    """The rows of the analysis itself."""
    result, choice = current.result, current.choice
    with st.spinner("Scoring every row"):
        scored = current.scored

    def csv(wanted: np.ndarray | slice) -> bytes:
        write_scored(out := io.BytesIO(), current.rows()[wanted], scored[wanted])
        return out.getvalue()

    def flagged_csv() -> bytes:
        return csv((result.dataset.y == 0) & scored["accepted"].to_numpy(bool))

    if result.dataset.unlabeled:
        st.markdown(f"**{flagged_line(result, choice)}**")
    st.markdown(
        "The download has every row and column of your data, in order, plus `score`, "
        "`probability`, `accepted` (1 or 0) and `status`. Rows that the search used get their "
        "held-out score.",
        help=help_for("held_out"),
    )
    if not choice.background.is_real:
        st.caption(RANK_NOTE)
    with st.container(horizontal=True):
        _download(current, "Download scored rows", lambda: csv(slice(None)), "scored.csv", True)
        if result.dataset.unlabeled:
            _download(current, "Only the flagged unlabeled rows", flagged_csv, "flagged.csv")
    top = top_rows(result.dataset.y, scored, PREVIEW_ROWS)
    which = "unlabeled rows" if result.dataset.unlabeled else "rows"
    st.caption(f"The {len(top)} {which} with the highest scores:")
    # Only the file itself has the identifiers, which tell the user what a row is.
    rows = current.rows() if result.dataset.X.size <= QUICK_CELLS else result.dataset.X
    st.dataframe(
        with_scores(rows, scored, top),
        height=320,
        hide_index=True,
        placeholder="",
        alt="The rows with the highest scores",
    )


@showing_refusals()
def new_file_panel(current: CurrentResult) -> None:
    st.markdown("Score a file with the same columns. They are matched by name, in any order.")
    file, identity = upload("File to score", "new")
    if file is None:
        return

    def score() -> ScoredFile:
        out, bar = io.BytesIO(), st.progress(0.0, "Fitting the model and scoring the rows")
        try:
            summary = score_file(
                current.model(), file.data, out, file.options, bar.progress, name=file.name
            )
        finally:
            bar.empty()
        return ScoredFile(summary, out.getvalue())

    choice = current.choice
    scored = remembered(
        "new", (identity, current.search.key, choice.model, choice.threshold), score
    )
    summary = scored.summary
    share = percent(summary.accepted / summary.rows)
    st.markdown(f"**{summary.accepted:,} of {summary.rows:,} rows are accepted ({share}).**")
    for note in summary.notes:
        st.warning(plain(note))
    st.download_button(
        "Download scored file",
        lambda: scored.csv,
        f"{file_stem(file.name)}-scored.csv",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )


def take_away_panel(current: CurrentResult, evaluation: Evaluation | None) -> None:
    result, title = current.result, current.store.get(current.search.analysis).name

    def code() -> str:
        return snippet(current.store, current.search, current.criteria)

    def page() -> str:
        return report(
            result,
            current.choice,
            title=title,
            model=current.model(),
            candidates=current.candidates,
            importance=current.importance() if with_importance else None,
            evaluation=evaluation,
            code=code(),
        )

    def model_file() -> bytes:
        current.model().save(out := io.BytesIO())
        return out.getvalue()

    def labeled(table: pd.DataFrame) -> bytes:
        return safe_csv(table.join(result.matrix.parameters, on="model"))

    first, second, third = st.columns(3, border=True)
    with first:
        st.markdown("**Report**")
        tested = ", your test" * bool(evaluation)
        st.caption(
            f"One HTML file with the answer, the charts{tested} and the code. It opens offline."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            _download(current, "Download report", page, "report.html")
            with_importance = st.checkbox(
                "Importance", help="Add which columns matter. It is slower."
            )
    with second:
        st.markdown("**Model**")
        st.caption(
            "To score files later, with `occ predict` or `occ.load`. It may hold training rows."
        )
        _download(current, "Download model", model_file, "model.occ")
    with third:
        st.markdown("**Tables**")
        st.caption("Two CSV files: every model with its metrics, and every point of the front.")
        with st.container(horizontal=True):
            _download(
                current, "Models", lambda: safe_csv(result.models.reset_index()), "models.csv"
            )
            _download(current, "Front", lambda: labeled(current.candidates.front), "front.csv")
    label = "Python code that repeats this analysis"
    expander = st.expander(label, key="code", icon=":material/code:", on_change="rerun")
    if expander.open:
        with expander:
            st.code(code(), "python", wrap_lines=True)
            _download(current, "Download code", code, "analysis.py")


def _download(
    current: CurrentResult,
    label: str,
    make: Callable[[], bytes | str],
    ending: str,
    primary: bool = False,
) -> None:
    """`make` runs only on a click."""
    st.download_button(
        label,
        make,
        f"{file_stem(current.store.get(current.search.analysis).name)}-{ending}",
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )

"""Scoring rows with the choice: the analysis's own, and those of a new file."""

import numpy as np
import streamlit as st

from occ_core.applying.output import with_known_positives, write_scored
from occ_core.applying.reason_tables import with_reasons
from occ_core.applying.scoring import Scored, score_file, score_table
from occ_core.applying.verdicts import RANK_NOTE
from occ_core.arrays import Ints
from occ_core.reporting.summary import flagged_line
from occ_core.reporting.tables import top_rows
from occ_core.selection.choice import percent
from occ_core.ui.current import CurrentResult
from occ_core.ui.downloads import Download, download_button, downloadable
from occ_core.ui.reasons import Listed, own_rows, reasons_input, rows_table, timeline_panel
from occ_core.ui.text import file_stem, help_for, plain, showing_refusals
from occ_core.ui.uploads import remembered, upload

PREVIEW_ROWS = 100
QUICK_CELLS = 500_000  # a file up to this size is read again without a noticeable wait


def own_rows_panel(current: CurrentResult) -> None:
    """The rows of the analysis itself."""
    result, choice = current.result, current.choice
    with st.spinner("Scoring every row"):
        # Only the file itself has the identifiers, which tell the user what a row is.
        rows = current.rows() if result.dataset.X.size <= QUICK_CELLS else result.dataset.X
        listed = own_rows(current, "own", rows)

    if result.dataset.unlabeled:
        st.markdown(f"**{flagged_line(result, choice)}**")
    st.markdown(
        "The download has every row and column of your data, in order, plus `score`, "
        "`probability`, `accepted` (1 or 0) and `status`. Rows that the search used get their "
        "held-out score.",
        help=help_for("held_out"),
    )
    if any(answer.is_decided for answer in result.answers):
        st.caption("Checked rows keep your answer as `accepted`, with a `probability` of 1 or 0.")
    if not choice.background.is_real:
        st.caption(RANK_NOTE)
    stem = file_stem(current.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        ending = _choose_format("own", result.dataset.options.delimiter)
        buttons, reasons = st.container(horizontal=True, width="content"), reasons_input("own")
    with buttons:
        name = f"{stem}-scored{ending}"
        download_button("Download scored rows", _scored_rows, name, primary=True, reasons=reasons)
        if result.dataset.unlabeled:
            label, name = "Only the flagged unlabeled rows", f"{stem}-flagged{ending}"
            download_button(label, _scored_rows, name, only_flagged=True, reasons=reasons)
    _preview(listed, result.dataset.y, current)


@showing_refusals()
def new_file_panel(current: CurrentResult) -> None:
    st.markdown("Score a file with the same columns. They are matched by name, in any order.")
    file, identity = upload("File to score", "new")
    if file is None:
        return

    def score() -> Scored:
        with st.spinner("Fitting the model and scoring the rows", show_time=True):
            return score_table(current.model(), file.data, file.options, file.name)

    scored = remembered("new", (identity, current.search.key, current.choice), score)
    accepted = scored.verdicts["accepted"]
    counts = f"{accepted.sum():,} of {len(accepted):,} rows"
    st.markdown(f"**{counts} are accepted ({percent(accepted.mean())}).**")
    for note in scored.notes:
        st.warning(plain(note))
    with st.container(horizontal=True, vertical_alignment="center"):
        name = f"{file_stem(file.name)}-scored{_choose_format('new', scored.options.delimiter)}"
        button, reasons = st.container(width="content"), reasons_input("new")
    with button:
        label = "Download scored file"
        download_button(label, _scored_file, name, held=file, primary=True, reasons=reasons)
    version = str(hash(identity))
    listed = Listed("new", version, scored.rows, scored.features, scored.verdicts, current.model)
    _preview(listed, np.zeros(len(accepted), int), current)


def _preview(listed: Listed, y: Ints, current: CurrentResult) -> None:
    """The rows that stand out, and all rows over time if they are a series."""
    dataset = current.result.dataset
    is_series, key = dataset.times is not None, f"{listed.section}-{current.search.analysis}"
    hint = "For rows in time order. It marks the runs of alarms."
    if st.toggle("Show over time", is_series, key=f"over-time-{key}", help=hint):
        timeline_panel(listed, current)
    # Where the positives are good rows, it is the unusual ones that are looked for.
    highest = current.choice.background.is_real
    top = top_rows(y, listed.verdicts, PREVIEW_ROWS, highest)
    which = "unlabeled rows" if listed.section == "own" and dataset.unlabeled else "rows"
    st.caption(f"The {len(top)} {which} with the {'highest' if highest else 'lowest'} scores:")
    rows_table(listed, top, "The rows that stand out most")


def _choose_format(key: str, delimiter: str | None) -> str:
    """The ending of the file to download."""
    chosen = st.segmented_control(
        "Format",
        ["CSV", "xlsx", "Parquet"],
        default="CSV",
        required=True,
        key=f"format-{key}",
        label_visibility="collapsed",
    )
    return ".tsv" if chosen == "CSV" and delimiter == "\t" else f".{str(chosen).lower()}"


@downloadable
def _scored_rows(download: Download, reasons: int, only_flagged: bool = False) -> None:
    current, dataset = download.current, download.current.result.dataset
    rows, X, scored = current.rows(), dataset.X, with_known_positives(current.scored, dataset)
    if only_flagged:
        flagged = (dataset.y == 0) & scored["accepted"].to_numpy(bool)
        rows, X, scored = rows[flagged], X[flagged], scored[flagged]
    if reasons:
        scored = with_reasons(scored, current.model(), X, reasons, download.progress)
    write_scored(download.path, rows, scored)


@downloadable
def _scored_file(download: Download, reasons: int) -> None:
    model, file, path = download.current.model(), download.held, download.path
    score_file(
        model, file.data, path, file.options, download.progress, name=file.name, reasons=reasons
    )

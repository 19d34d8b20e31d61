"""Scoring rows with the choice: the analysis's own, and those of a new file."""

import io
from dataclasses import dataclass

import streamlit as st

from occ_core.applying.model import Model
from occ_core.applying.output import TYPED, ending_of, with_known_positives, write_scored
from occ_core.applying.scoring import Summary, score_file
from occ_core.applying.verdicts import RANK_NOTE
from occ_core.data.source import File
from occ_core.reporting.summary import flagged_line
from occ_core.reporting.tables import top_rows, with_scores
from occ_core.selection.choice import percent
from occ_core.ui.current import CurrentResult
from occ_core.ui.downloads import Download, download_button, downloadable
from occ_core.ui.text import file_stem, help_for, plain, showing_refusals
from occ_core.ui.uploads import remembered, upload

PREVIEW_ROWS = 100
QUICK_CELLS = 500_000  # a file up to this size is read again without a noticeable wait


@dataclass(frozen=True)
class ScoredFile:
    summary: Summary
    csv: bytes
    model: Model  # these two make the other formats, once they are asked for
    file: File


def own_rows_panel(current: CurrentResult) -> None:
    """The rows of the analysis itself."""
    result, choice = current.result, current.choice
    with st.spinner("Scoring every row"):
        scored = current.scored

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
        download_button(
            "Download scored rows", _scored_rows, f"{stem}-scored{ending}", primary=True
        )
        if result.dataset.unlabeled:
            label, name = "Only the flagged unlabeled rows", f"{stem}-flagged{ending}"
            download_button(label, _scored_rows, name, only_flagged=True)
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
        return ScoredFile(summary, out.getvalue(), current.model(), file)

    choice = current.choice
    scored = remembered(
        "new",
        (identity, current.search.key, current.answers_key, choice.model, choice.threshold),
        score,
    )
    summary = scored.summary
    share = percent(summary.accepted / summary.rows)
    st.markdown(f"**{summary.accepted:,} of {summary.rows:,} rows are accepted ({share}).**")
    for note in summary.notes:
        st.warning(plain(note))
    with st.container(horizontal=True, vertical_alignment="center"):
        name = f"{file_stem(file.name)}-scored{_choose_format('new', summary.options.delimiter)}"
        download_button("Download scored file", _scored_file, name, held=scored, primary=True)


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
def _scored_rows(download: Download, only_flagged: bool = False) -> None:
    current = download.current
    rows, scored = current.rows(), with_known_positives(current.scored, current.result.dataset)
    if only_flagged:
        flagged = (current.result.dataset.y == 0) & scored["accepted"].to_numpy(bool)
        rows, scored = rows[flagged], scored[flagged]
    write_scored(download.path, rows, scored)


@downloadable
def _scored_file(download: Download) -> None:
    scored, file = download.held, download.held.file
    if ending_of(download.path) in TYPED:
        progress = download.progress
        score_file(scored.model, file.data, download.path, file.options, progress, name=file.name)
    else:
        download.path.write_bytes(scored.csv)

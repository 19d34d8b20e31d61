"""The answers so far, to look through, correct and download."""

import pandas as pd
import streamlit as st

from occ_core.applying.output import scored_header, write_scored
from occ_core.checking.sheets import WORDS, Reply
from occ_core.reporting.tables import COLUMNS_SHOWN
from occ_core.store.records import SavedAnswer
from occ_core.store.sql_rows import MAX_NOTE
from occ_core.ui.current import CurrentResult
from occ_core.ui.downloads import Download, download_button, downloadable
from occ_core.ui.text import file_stem, showing_refusals

ANSWERS_SHOWN = 1000
_VERDICTS = {word: verdict for verdict, word in WORDS.items()}
_CORRECTIONS = "answer-corrections"


def answers_panel(current: CurrentResult, may_answer: bool) -> None:
    """The latest first."""
    saved = _answered(current)[::-1][:ANSWERS_SHOWN]
    if not saved:
        st.caption("No row has been checked yet.")
        return
    # An edit names its line by number, so other lines make another table.
    lines = hash(tuple(saved))
    key = f"answer-list-{lines}-{st.session_state.get(_CORRECTIONS, 0)}"

    @showing_refusals()
    def correct() -> None:
        st.session_state[_CORRECTIONS] = st.session_state.get(_CORRECTIONS, 0) + 1
        edits = st.session_state[key]["edited_rows"].items()
        replies = [_corrected(saved[line], cells) for line, cells in edits]
        if current.answer_log.save(replies, clear_notes=True)["refused"]:
            st.toast("Someone else gave this answer, so only they or the owner can change it.")

    table = _answer_table(saved)
    own = current.rows().iloc[[each.answer.row for each in saved], :COLUMNS_SHOWN]
    names = scored_header(own.columns.tolist(), table.columns.tolist())[: own.shape[1]]
    table = table.join(own.set_axis(names, axis="columns").reset_index(drop=True))
    st.data_editor(
        table,
        height=320,
        hide_index=True,
        placeholder="",
        disabled=not may_answer or table.columns.drop(["answer", "note"]).tolist(),
        column_config={
            "answer": st.column_config.SelectboxColumn(options=list(_VERDICTS), required=True),
            "note": st.column_config.TextColumn(max_chars=MAX_NOTE),
        },
        key=key,
        on_change=correct,
        alt="The answers so far",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        download_button("Download answers", _all_answers, f"{file_stem(current.name)}-answers.csv")
        if may_answer:
            st.caption("Double-click an answer or a note to correct it.")


def _corrected(saved: SavedAnswer, cells: dict[str, str]) -> Reply:
    verdict = _VERDICTS.get(cells.get("answer", ""), saved.answer.verdict)
    return Reply(saved.answer.row, verdict, cells.get("note", saved.note) or "")


@downloadable
def _all_answers(download: Download) -> None:
    saved = _answered(download.current)
    rows = download.current.rows().iloc[[each.answer.row for each in saved]]
    write_scored(download.path, rows, _answer_table(saved))


def _answered(current: CurrentResult) -> list[SavedAnswer]:
    return [each for each in current.answer_log.saved() if each.answer.verdict is not None]


def _answer_table(saved: list[SavedAnswer]) -> pd.DataFrame:
    when = pd.to_datetime([each.answered for each in saved], unit="s")
    table = {
        "row": [each.answer.row + 1 for each in saved],
        "answer": [WORDS[each.answer.verdict or 0] for each in saved],
        "note": [each.note for each in saved],
        "round": [each.answer.round for each in saved],
        "chosen": ["drawn" if each.answer.is_drawn else "picked" for each in saved],
        "chance_per_draw": [each.answer.chance for each in saved],
        "answered_by": [each.who for each in saved],
        "answered_utc": when.strftime("%Y-%m-%d %H:%M"),
    }
    return pd.DataFrame(table).dropna(axis="columns", how="all")

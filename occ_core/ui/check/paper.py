"""Rounds as spreadsheets, for field or lab work."""

import streamlit as st

from occ_core.checking.sheets import read_sheet, write_sheet
from occ_core.data.source import File
from occ_core.errors import OccError
from occ_core.reporting.checks import saved_line
from occ_core.store.rounds import replies_of
from occ_core.ui.current import CurrentResult
from occ_core.ui.downloads import Download, download_button, downloadable
from occ_core.ui.text import file_stem, message, plain

_UPLOADS, _RECEIPT = "sheet-uploads", "sheet-receipt"


def sheet_button(current: CurrentResult, number: int, label: str) -> None:
    ending = "xlsx" if current.result.dataset.options.sheet else "csv"
    name = f"{file_stem(current.name)}-round-{number}.{ending}"
    hint = "A spreadsheet for field or lab work. Fill in its column “answer”, and upload it here."
    download_button(label, _sheet, name, help=hint, number=number)


def points_buttons(current: CurrentResult, number: int) -> None:
    if current.result.dataset.coordinates is None:
        return
    stem = f"{file_stem(current.name)}-round-{number}"
    with st.popover("As points", icon=":material/pin_drop:"):
        hint = "Fill in its column “answer” in your GIS, and upload it here."
        download_button("GeoPackage, for a GIS", _points, f"{stem}.gpkg", help=hint, number=number)
        hint = "Each point is named by its row in the round's spreadsheet."
        download_button("GPX, for a GPS", _points, f"{stem}.gpx", help=hint, number=number)


@downloadable
def _points(download: Download, number: int) -> None:
    from occ_core.checking.points import write_round_points  # here, since it loads GDAL

    current, source = download.current, download.store.source(download.analysis)
    replies = replies_of(current.answer_log, number)
    write_round_points(download.path, source, current.result.dataset, replies)
    current.answer_log.release(number)


@downloadable
def _sheet(download: Download, number: int) -> None:
    log = download.current.answer_log
    write_sheet(download.path, download.current.rows(), replies_of(log, number))
    log.release(number)


def upload_panel(current: CurrentResult) -> None:
    key = f"sheet-{st.session_state.get(_UPLOADS, 0)}"

    def save() -> None:
        if (uploaded := st.session_state[key]) is None:
            return
        # A new key empties the uploader, so that the same file can be given again once corrected.
        st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1
        file = File(uploaded.name, uploaded.getvalue())
        try:
            sheet = read_sheet(file, current.result.dataset, current.rows())
            line = saved_line(current.answer_log.save(sheet.replies))
            receipt = True, plain(" ".join([line, *sheet.notes]))
        except OccError as error:
            receipt = False, message(error)
        st.session_state[_RECEIPT] = current.search.analysis, *receipt

    st.file_uploader(
        "Upload answers: a downloaded round, or any of your rows with a column “answer”",
        key=key,
        on_change=save,
        help="Write yes, no or cannot tell. Lines may be left blank, deleted or sorted. A sheet of "
        "your own needs a column of your table that identifies each row.",
    )
    analysis, is_saved, text = st.session_state.get(_RECEIPT, (None, False, ""))
    if analysis == current.search.analysis:
        (st.success if is_saved else st.error)(text)

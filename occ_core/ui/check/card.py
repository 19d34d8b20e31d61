"""One row at a time, with all of its own columns and nothing of the model's verdict."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from occ_core.applying.export import columns_of
from occ_core.data.labels import POSITIVE
from occ_core.data.levels import loose
from occ_core.data.reading.columns import as_strings
from occ_core.geo.source import MapSource
from occ_core.store.records import SavedAnswer
from occ_core.store.sql_rows import MAX_NOTE
from occ_core.ui.charts import web_file
from occ_core.ui.check.saving import saving_address
from occ_core.ui.current import CurrentResult


def row_card(current: CurrentResult, number: int) -> None:
    """The browser gets the whole round, and saves each answer by itself."""
    store, analysis = current.store, current.search.analysis
    revision = store.get(analysis).answers_revision  # first, so the rows are at least this new
    saved = current.answer_log.saved(number)
    positions = [each.answer.row for each in saved]
    displays = current.kept(("round", positions), lambda: _displays(current, positions), fixed=True)
    data = {
        "id": f"{analysis}/{number}",
        "number": number,
        "revision": revision,
        "address": saving_address(analysis, store.user),
        "question": _question(current),
        "columns": [str(name) for name in current.rows().columns],
        "rows": [
            _row(each, store.user) | shown for each, shown in zip(saved, displays, strict=True)
        ],
        "longestNote": MAX_NOTE,
    }
    html, css, js = (web_file(f"check.{ending}") for ending in ("html", "css", "js"))
    card = st.components.v2.component("occ_check", html=html, css=css, js=js)
    card(key="check-card", data=data, on_rested_change=lambda: None)


def _displays(current: CurrentResult, positions: Sequence[int]) -> list[dict[str, Any]]:
    """For each row, what `showRow` in check.js draws of it."""
    columns = [as_strings(each).to_pylist() for each in columns_of(current.rows().iloc[positions])]
    displays = [{"cells": [cell or "" for cell in cells]} for cells in zip(*columns, strict=True)]
    source = current.store.source(current.search.analysis)
    if not isinstance(source, MapSource):
        return displays
    from occ_core.reporting.map_pictures import surroundings  # here, since it loads GDAL

    around = surroundings(source, current.result.dataset, positions)
    return [cells | pictures for cells, pictures in zip(displays, around, strict=True)]


def _row(saved: SavedAnswer, user: str | None) -> dict[str, Any]:
    answer = saved.answer
    return {
        "row": answer.row,
        "verdict": answer.verdict,
        "note": saved.note,
        "own": saved.who == user,
    }


def _question(current: CurrentResult) -> str:
    """In the user's word for the class, unless that is only 1 or yes."""
    source = current.store.source(current.search.analysis)
    what, values = "row", current.result.dataset.roles.positive
    if isinstance(source, MapSource):
        what, values = "pixel", source.given.options.positive
    names = " or ".join(f"“{value}”" for value in values if loose(value) not in POSITIVE)
    return f"Is this {what} a positive ({names})?" if names else f"Is this {what} a positive?"

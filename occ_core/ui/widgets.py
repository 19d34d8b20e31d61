"""Small pieces that the result pages share."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from occ_core.reporting.tables import heading
from occ_core.selection.background import Background
from occ_core.ui.text import help_for

_FORMATS = {
    **dict.fromkeys(["tpr", "recall", "ppp", "pooled_ppp", "precision"], "percent"),
    **dict.fromkeys(["f1", "puAuc", "puP", "puF1"], "%.3f"),
    **dict.fromkeys(["puF", "pn"], "%.2f"),
    **dict.fromkeys(["threshold", "own"], "%.4g"),
}


def bound(key: str, value: Any, change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and hand edits to `change`.

    The address is the only state, so a widget follows it when a link or a click moves it.
    """
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: change(st.session_state[key])}


def result_table(
    table: pd.DataFrame,
    alt: str,
    *,
    background: Background,
    key: str,
    current: pd.Series,
    on_pick: Callable[[pd.Series], None],
    height: int = 360,
    measured: bool = False,
) -> None:
    """A sortable table of candidates or models. `current` marks the chosen row."""

    # The selection only reports clicks. Set from here to show the choice, it would be echoed
    # back later and taken for a click.
    def picked() -> None:
        for row, _ in st.session_state[key]["selection"]["cells"]:
            on_pick(table.iloc[row])

    # A click on a cell that is still selected would not be reported.
    cells = st.session_state.get(key, {}).get("selection", {}).get("cells", ())
    if any(row >= len(table) or not current.iloc[row] for row, _ in cells):
        st.session_state[key] = {"selection": {"cells": []}}

    mark = st.column_config.TextColumn(" ", width=80, help="The current choice.", pinned=True)
    st.dataframe(
        table.assign(chosen=current.map({True: "▶ Choice", False: ""})),
        height=min(height, 36 + 33 * len(table)),
        hide_index=True,
        column_config={name: _column(name, background, measured) for name in table}
        | {"chosen": mark},
        placeholder="",
        key=key,
        on_select=picked,
        selection_mode="single-cell",
        alt=alt,
    )


def _column(name: str, background: Background, measured: bool) -> Any:
    metric = name.removesuffix("SD")
    title, term = heading(metric, background, measured)
    if metric != name:
        return st.column_config.NumberColumn(
            f"{title} SD", help="Standard deviation over the folds.", format="%.3f"
        )
    hint = help_for(term) if term else None
    if name in _FORMATS:
        return st.column_config.NumberColumn(title, help=hint, format=_FORMATS[name])
    return st.column_config.Column(title, help=hint)

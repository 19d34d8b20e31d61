"""The report, the model, the tables and the code: what a user takes away from a choice."""

import streamlit as st

from occ_core.applying.export import safe_csv
from occ_core.reporting.report import report
from occ_core.reporting.snippet import snippet
from occ_core.reporting.tables import naming_pooled
from occ_core.selection.evaluation import Evaluation
from occ_core.ui.current import CurrentResult
from occ_core.ui.downloads import Download, download_button, downloadable
from occ_core.ui.text import file_stem


def take_away_panel(current: CurrentResult, evaluation: Evaluation | None) -> None:
    stem = file_stem(current.name)
    first, second, third = st.columns(3, border=True)
    with first:
        st.markdown("**Report**")
        tested = ", your test" if evaluation else ""
        st.caption(
            f"One HTML file with the answer, the charts{tested} and the code. It opens offline."
        )
        row = st.container(horizontal=True, vertical_alignment="center")
        button_place = row.container(width="content")
        importance = row.checkbox("Importance", help="Add which columns matter. It is slower.")
        with button_place:
            name = f"{stem}-report.html"
            download_button(
                "Download report", _report, name, held=evaluation, importance=importance
            )
    with second:
        st.markdown("**Model**")
        st.caption(
            "To score files later, with `occ predict` or `occ.load`. It may hold training rows."
        )
        download_button("Download model", _model_file, f"{stem}-model.occ")
    with third:
        st.markdown("**Tables**")
        st.caption("Two CSV files: every model with its metrics, and every point of the front.")
        with st.container(horizontal=True):
            download_button("Models", _models_table, f"{stem}-models.csv")
            download_button("Front", _front_table, f"{stem}-front.csv")
    label = "Python code that repeats this analysis"
    expander = st.expander(label, key="code", icon=":material/code:", on_change="rerun")
    if expander.open:
        with expander:
            st.code(_code(current), "python", wrap_lines=True)
            download_button("Download code", _code_file, f"{stem}-analysis.py")


def _code(current: CurrentResult) -> str:
    return snippet(current.store, current.search, current.criteria)


@downloadable
def _report(download: Download, importance: bool) -> None:
    current = download.current
    page = report(
        current.result,
        current.choice,
        title=current.name,
        model=current.model(),
        candidates=current.candidates,
        importance=current.importance() if importance else None,
        evaluation=download.held,
        code=_code(current),
        source=current.store.source(current.search.analysis),
    )
    download.path.write_text(page, encoding="utf-8")


@downloadable
def _model_file(download: Download) -> None:
    download.current.model().save(download.path)


@downloadable
def _models_table(download: Download) -> None:
    result = download.current.result
    table = naming_pooled(result.models.reset_index(), result.matrix.conventions.pooled)
    download.path.write_bytes(safe_csv(table))


@downloadable
def _front_table(download: Download) -> None:
    current = download.current
    table = current.candidates.front.join(current.result.matrix.parameters, on="model")
    download.path.write_bytes(safe_csv(naming_pooled(table, current.criteria.pooled)))


@downloadable
def _code_file(download: Download) -> None:
    download.path.write_text(_code(download.current), encoding="utf-8")

"""The parts of the Models page."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import streamlit as st

from occ_core import figures
from occ_core.errors import OccError
from occ_core.figures.parameters import method_title, ranked_models, scalings
from occ_core.models.catalogue.entry import SCALING, Grid
from occ_core.models.spec import ENSEMBLE
from occ_core.reporting.tables import heading, model_table
from occ_core.searching.plan import extension_plan
from occ_core.searching.result import SearchResult
from occ_core.selection.parameters import varied_parameters
from occ_core.ui import session
from occ_core.ui.charts import chart
from occ_core.ui.controls import filter_button
from occ_core.ui.current import CurrentResult
from occ_core.ui.picks import pick, pick_point
from occ_core.ui.text import help_for, plain
from occ_core.ui.widgets import bound, result_table

MAPPED = ("rank", "puAuc", "puF", "puF1", "puP", "tpr", "ppp")


def models_panel(current: CurrentResult) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("All models", anchor=False, width="stretch")
        spread = st.toggle("Spread over folds", key="spread", persist_state="session")
        filter_button(current)
    table = current.kept(
        ("models", current.criteria.filters, current.criteria.pooled, spread),
        lambda: model_table(current.result, current.candidates, spread),
    )
    result_table(
        table,
        "Every model with its metrics",
        background=current.result.matrix.background,
        key="model-table",
        current=table["model"] == current.choice.model,
        on_pick=lambda row: pick(row["model"]),
    )
    st.caption(
        "Click a row to choose that model; your goal then sets its threshold. The metrics are "
        "means over the folds, at each model's own threshold.",
        help=help_for("own"),
    )
    if len(members := current.result.members(current.choice.model)) > 1:
        st.caption(f"The chosen ensemble blends models {', '.join(map(str, sorted(members)))}.")


def parameters_panel(current: CurrentResult) -> None:
    """One method's grid as a heat map, and ways to search on from its best model."""
    result = current.result
    ranked = ranked_models(result)["method"].unique()
    methods = [method for method in ranked if method != ENSEMBLE]
    st.subheader("Parameters", anchor=False)
    inputs = st.container(horizontal=True)
    with inputs:
        method = _map_input("Method", methods, method_title)
    varied = varied_parameters(result.matrix, method)
    if not varied:
        st.caption("Only one setting of this method was tried.")
        return
    with inputs:
        x = _map_input("Across", varied)
        y = _map_input("Up", [name for name in varied if name != x]) if len(varied) > 1 else None
        others, scaling = set(varied) - {x, y}, None
        if SCALING.name in others:
            scaling = _map_input("Scaling", scalings(result, method), help=plain(SCALING.help))
        metric = _map_input("Metric", MAPPED, partial(_metric_title, result))
    heat_map, further = st.columns([2, 1], gap="medium")
    with heat_map:
        grid = figures.parameter_grid(result, method, x, y, metric, scaling)
        chart(
            figures.heat_map_figure(grid, current.choice.model, _metric_title(result, metric)),
            f"Heat map of {metric} over the parameters",
            key="heat-map",
            on_click=pick_point,
        )
        caption = "Greener is better. Click a cell to choose its model."
        if others - {SCALING.name}:
            caption += " A cell shows the best over the other parameters."
        st.caption(caption)
    with further:
        _search_on(current, method)


def failures_panel(current: CurrentResult) -> None:
    if failed := current.result.record.failed:
        with st.expander(
            f"Models that could not be fitted: {len(failed):,}", icon=":material/error:"
        ):
            rows = [{"Model": failure.spec.label, "Reason": failure.reason} for failure in failed]
            st.dataframe(rows, alt="The models that failed, and why")


def _map_input(
    label: str, options: Sequence[str], title: Callable[[str], str] = str, help: str | None = None
) -> str:
    """One setting of the heat map. It is part of the view, and so outlasts an extension."""
    name = f"map-{label.lower()}"
    wanted = session.view().get(name)
    value = wanted if wanted in options else options[0]
    shown = bound(name, value, lambda chosen: session.set_view(**{name: chosen}))
    return st.selectbox(label, options, format_func=title, help=help, **shown)


def _metric_title(result: SearchResult, metric: str) -> str:
    is_pooled = metric == "ppp" and result.matrix.conventions.pooled
    return heading("pooled_ppp" if is_pooled else metric, result.matrix.background)[0]


def _search_on(current: CurrentResult, method: str) -> None:
    edges = current.result.edges(method)
    for edge in edges:
        with st.container(border=True):
            st.markdown(
                f":material/arrow_outward: This method's best model has the **{edge.side} "
                f"{plain(edge.parameter)}** tried ({edge.value:g}). A better one may lie beyond."
            )
            _extend_button(current, f"Extend {plain(edge.parameter)}", edge.grid)
    if not edges:
        st.markdown(":material/check: Nothing suggests looking beyond this method's grid.")
    _extend_button(current, "Refine around the best", current.result.refined_grid(method))
    st.caption("Only the new models are fitted, on the same folds.")


def _extend_button(current: CurrentResult, label: str, grid: Mapping[str, Grid]) -> None:
    if st.button(label, disabled=not session.may_change()):
        try:
            extension_plan(current.result.record, grid)  # refuses here, and not as a failed search
            session.extend(dict(grid))
        except OccError as error:
            st.info(plain(error))
        else:
            st.rerun()

"""Inputs for the criteria: the goal, the share of positives, and which models take part."""

from functools import partial

import streamlit as st

from occ_core.figures.parameters import method_title
from occ_core.models.spec import ENSEMBLE
from occ_core.reporting.summary import NO_BALANCE
from occ_core.selection.criteria import Criteria
from occ_core.selection.goals import GOALS
from occ_core.selection.parameters import parameter_values, varied_parameters
from occ_core.ui import session
from occ_core.ui.current import CurrentResult
from occ_core.ui.picks import pick
from occ_core.ui.text import help_for, plain
from occ_core.ui.widgets import bound

# By the kind of a goal's number: its label, least and largest value, and what to multiply it by.
_TARGETS = {
    "share": ("Percent", 0.01, 100.0, 100),
    "count": ("Rows", 1.0, None, 1),
    "ratio": ("A miss costs as many false alarms", 0.001, None, 1),
}


def goal_inputs(current: CurrentResult) -> None:
    goal = current.criteria.goal
    kind = GOALS[goal.name]

    def aim(name: str, target: float | None = None) -> None:
        pick(None)
        session.set_view(goal=name, target=target)

    st.selectbox(
        _goal_label(current.criteria),
        current.result.advisor.goals,
        format_func=_goal_title,
        help=plain(kind.help),
        **bound("goal", goal.name, aim),
    )
    if goal.is_balance and not current.result.matrix.background.is_real:
        st.caption(NO_BALANCE)
    if kind.value:
        label, least, most, scale = _TARGETS[kind.value]

        def enter(number: float | None) -> None:
            if number is not None:  # an emptied box is filled again with the number in use
                aim(goal.name, round(number / scale, 10))

        shown = bound(f"target-{goal.name}", max(goal.target * scale, least), enter)
        st.number_input(label, least, most, value=None, step=1.0, format="%g", **shown)


def share_input(current: CurrentResult) -> None:
    if current.result.share is None:
        return
    if current.choice.measured:
        st.caption("The share of positives is measured on your checked rows, and goals use it.")
        return

    def enter(percent: float | None) -> None:
        session.set_view(share=percent and round(percent / 100, 10))

    known, estimate = current.criteria.share, f"Estimated: {current.result.share.value * 100:.3g}"
    st.number_input(
        "Share of positives, if you know it (%)",
        0.001,
        99.9,
        value=None,
        step=1.0,
        format="%g",
        placeholder=estimate if current.choice.has_figures else "Unknown",
        help=help_for("share"),
        **bound("share", known and min(max(known * 100, 0.001), 99.9), enter),
    )


def filter_button(current: CurrentResult) -> None:
    """Which models the front, the tables and the recommendation draw on."""
    filters, result = current.criteria.filters, current.result
    # A changing label would close the popover, so the count stands beside it.
    count = st.empty()
    if filters:
        count.badge(f"{len(current.candidates.own):,} of {len(result.matrix.specs):,} models")
    popover = st.popover("Filter", icon=":material/filter_list:", key="filter", on_change="rerun")
    if not popover.open:
        return
    # The parameters of all methods together would make a long list of bare letters.
    tried = [*{spec.method for spec in result.matrix.specs} - {ENSEMBLE}]
    methods = filters.get("method", tried if len(tried) == 1 else [])
    varied = [name for method in methods for name in varied_parameters(result.matrix, method)]
    with popover, st.container(width=380):
        for name in dict.fromkeys(["method", *varied, *filters]):
            values = parameter_values(result.matrix, name)
            if name != "method" and methods:
                values = values[result.matrix.parameters["method"].isin(methods)]
            allowed = filters.get(name, [])
            st.multiselect(
                "Method" if name == "method" else plain(name),
                list(dict.fromkeys([*values.sort_values(), *allowed])),
                format_func=method_title if name == "method" else str,
                placeholder="Any",
                **bound(f"only-{name}", allowed, partial(_allow, current, name)),
            )
        if not methods:
            st.caption("Choose a method to filter by its parameters.")
        st.toggle(
            "Pooled PPP",
            help=help_for("pooled"),
            **bound("pooled", current.criteria.pooled, lambda on: session.set_view(pooled=on)),
        )


def _goal_label(criteria: Criteria) -> str:
    if criteria.guarantee:
        return "Goal (overruled by the guarantee)"
    return "Goal" if criteria.threshold is None else "Goal (overruled by your pick)"


def _goal_title(name: str) -> str:
    kind = GOALS[name]
    return f"Rule: {kind.title}" if kind.customary else kind.title


def _allow(current: CurrentResult, name: str, values: list[str]) -> None:
    # Not `current`'s filters, which lack any change made since the page was drawn.
    before = Criteria.from_view(session.view(), current.result.advisor).filters
    filters = {key: allowed for key, allowed in (before | {name: values}).items() if allowed}
    if len(Criteria(filters=filters).models(current.result.matrix)):
        session.set_view(only=filters or None)
    else:
        st.toast("No model has all of these values, so that filter was not applied.")

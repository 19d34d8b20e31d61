"""The class's area, the map's accuracy and the ecologists' measures."""

import streamlit as st

from occ_core.geo.source import MapSource
from occ_core.reporting.maps import Measure, area_measures, habitat_measures
from occ_core.ui.current import CurrentResult
from occ_core.ui.text import plain


def area_panel(current: CurrentResult) -> None:
    source = current.store.source(current.search.analysis)
    if isinstance(source, MapSource):
        st.subheader("Area and accuracy", anchor=False)
        measures, remark = area_measures(source, current.result, current.choice)
        _row(measures)
        st.caption(plain(remark))


def habitat_panel(current: CurrentResult) -> None:
    if current.result.dataset.coordinates is None:
        return
    if measures := habitat_measures(current.result, current.choice):
        st.subheader("As a model of habitat", anchor=False)
        _row(measures)


def _row(measures: list[Measure]) -> None:
    if measures:
        with st.container(horizontal=True, border=True):
            for each in measures:
                st.metric(
                    each.title,
                    each.text,
                    help=each.help,
                    delta_description=each.detail,
                    width="stretch",
                )

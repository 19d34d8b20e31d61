"""Which rows must share a fold."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from occ_core.data.dataset import Dataset
from occ_core.data.roles import FOLD_ROLES
from occ_core.ui.data.draft import Draft
from occ_core.ui.text import help_for, plain

AUTOMATIC = "automatic"
WAYS = {
    AUTOMATIC: ("Automatically", "By whatever makes rows depend on each other."),
    "random": ("At random", "Rows are independent of each other."),
    "group": ("By group", "Rows of one site or patient stay together."),
    "coordinates": ("By map block", "Neighbouring rows stay together."),
    "time": ("By time", "Rows of one period stay together."),
    "order": ("By row order", "The rows are a series, with no time column."),
    "fold": ("From a column", "The table already says each row’s fold."),
}
NO_FOLD_ROLES: dict[str, Any] = dict.fromkeys([*FOLD_ROLES, "block_size", "folds_by"])


def choose_folds(draft: Draft) -> bool:
    """Set the draft's fold roles, and say whether they are complete."""
    roles = draft.source.roles
    current = roles.folds_follow or AUTOMATIC
    way = st.radio(
        "Make the folds",
        WAYS,
        list(WAYS).index(current),
        format_func=lambda way: WAYS[way][0],
        captions=[caption for _, caption in WAYS.values()],
        horizontal=True,
        key=draft.key("folds"),
        help=help_for("folds") + " If similar rows sit on both sides, the estimates are too good.",
    )
    chosen = _choose_columns(draft, way)
    is_complete = way not in FOLD_ROLES or chosen[way] is not None
    # Roles that the controls already show stay whole, so that a saved analysis is not changed.
    if way != current or any(getattr(roles, role) != value for role, value in chosen.items()):
        folds_by = way if is_complete and way != AUTOMATIC else None
        draft.set_roles(**NO_FOLD_ROLES | chosen | {"folds_by": folds_by})
    return is_complete


def fold_summary(draft: Draft, dataset: Dataset) -> None:
    """What the folds follow, and the way back to random ones."""
    if dataset.groups is None:
        st.caption(plain(dataset.fold_note or "Folds are random."))
        return

    def use_random_folds() -> None:
        st.session_state[draft.key("folds")] = "random"

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(f":material/grid_view: {plain(dataset.fold_note)}", width="stretch")
        st.button(
            "Use random folds",
            on_click=use_random_folds,
            help="Only if rows that lie close together are no more alike than others. "
            "Otherwise every estimate will be too good.",
        )


def _choose_columns(draft: Draft, way: str) -> dict[str, Any]:
    """The roles that this way of folding needs."""
    frame, roles = draft.joined().frame, draft.source.roles
    names = [name for name in frame if name != roles.label]
    places = iter(st.columns(3))

    def column(label: str, given: str | None, options: Sequence[str], help: str) -> str | None:
        index = options.index(given) if given in options else None
        key = draft.key(way, label, *options)
        return next(places).selectbox(label, options, index, key=key, help=help)

    def of_kinds(kinds: str) -> list[str]:
        return [name for name in names if frame[name].dtype.kind in kinds]

    match way:
        case "group":
            return {way: column("Group column", roles.group, names, "It is not used as a feature.")}
        case "fold":
            return {way: column("Fold column", roles.fold, names, "Each of its values is a fold.")}
        case "time":
            return {way: column("Time column", roles.time, of_kinds("Miuf"), "Dates or numbers.")}
        case "coordinates":
            east, north = roles.coordinates or (None, None)
            east = column("East–west column", east, of_kinds("iuf"), "Longitude, easting or x.")
            north = column("North–south column", north, of_kinds("iuf"), "Latitude, northing or y.")
            size = next(places).number_input(
                "Block size",
                min_value=0.0,
                value=roles.block_size,
                format="%g",
                placeholder="From the data",
                key=draft.key("block"),
                help="The side of a block, in the unit of the coordinates. Make it larger than the "
                "distance within which rows resemble each other.",
            )
            return {way: (east, north) if east and north else None, "block_size": size or None}
    return {}

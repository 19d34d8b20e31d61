"""What each column is for, and which rows must share a fold."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from occ_core.data.dataset import Dataset
from occ_core.data.frames import kinds_of
from occ_core.data.levels import factorize
from occ_core.ui.data.draft import Draft
from occ_core.ui.text import help_for

FOLDS = {
    "random": ("At random", "Rows are independent of each other."),
    "group": ("By group", "Rows of one site or patient stay together."),
    "coordinates": ("By map block", "Neighbouring rows stay together."),
    "fold": ("From a column", "The table already says each row’s fold."),
}
ROLES = {
    "label": "Label",
    "truth": "True class, for evaluation only",
    "group": "Group",
    "fold": "Fold",
    "coordinate": "Coordinate",
}
KINDS = {
    "number": "Feature",
    "date": "Feature, as a count of days",
    "category": "Feature, as categories",
}


def choose_columns(draft: Draft) -> None:
    frame, roles = draft.joined().frame, draft.source.roles
    names = [name for name in frame if name != roles.label]
    first, second, third = st.columns(3)

    def several(place: st.delta_generator.DeltaGenerator, role: str, label: str, help: str) -> None:
        given = [name for name in getattr(roles, role) if name != roles.label]
        key = draft.key(role, *names)
        chosen = place.multiselect(label, names, given, placeholder="None", key=key, help=help)
        draft.set_roles(**{role: tuple(chosen)})

    several(
        first,
        "ignore",
        "Leave out",
        "Columns that the model should not see. They stay in the scored rows. Leave out whatever "
        "is known only once a row has been labeled.",
    )
    several(
        second,
        "categorical",
        "Treat as categories",
        "Columns whose numbers are codes with no order, such as soil type 1, 2, 3.",
    )
    several(
        third,
        "keep",
        "Use anyway",
        "Identifiers and row numbers are left out, since in a file sorted by label they give the "
        "answer away. Name a column here if it is a real measurement.",
    )
    dissimilarities = st.toggle(
        "This is a table of dissimilarities",
        roles.dissimilarities,
        key=draft.key("dissimilarities"),
        help="Each column holds the distances from every row to one prototype, in place of a "
        "measurement. Name each column after its row, or give a square table.",
    )
    draft.set_roles(dissimilarities=dissimilarities)


def column_table(draft: Draft, dataset: Dataset) -> None:
    table = draft.remember("columns", dataset, lambda: _describe(draft.joined().frame, dataset))
    st.dataframe(table, hide_index=True, height=min(36 * len(table) + 38, 330))


def choose_folds(draft: Draft) -> bool:
    """Set the draft's fold roles, and say whether they are complete."""
    frame, roles = draft.joined().frame, draft.source.roles
    names = [name for name in frame if name != roles.label]
    ways = list(FOLDS)
    way = st.radio(
        "Make the folds",
        ways,
        next((place for place, role in enumerate(ways) if getattr(roles, role, None)), 0),
        format_func=lambda way: FOLDS[way][0],
        captions=[caption for _, caption in FOLDS.values()],
        horizontal=True,
        key=draft.key("folds"),
        help=help_for("folds") + " If similar rows sit on both sides, the estimates are too good.",
    )
    places = iter(st.columns(3))

    def column(label: str, given: str | None, options: Sequence[str], help: str) -> str | None:
        index = options.index(given) if given in options else None
        key = draft.key(way, label, *options)
        return next(places).selectbox(label, options, index, key=key, help=help)

    chosen: dict[str, object] = dict.fromkeys(["group", "fold", "coordinates", "block_size"])
    if way == "group":
        chosen[way] = column("Group column", roles.group, names, "It is not used as a feature.")
    elif way == "fold":
        chosen[way] = column("Fold column", roles.fold, names, "Each of its values is one fold.")
    elif way == "coordinates":
        numeric = [name for name in names if frame[name].dtype.kind in "iuf"]
        east, north = roles.coordinates or (None, None)
        east = column("East–west column", east, numeric, "Longitude, easting or x.")
        north = column("North–south column", north, numeric, "Latitude, northing or y.")
        size = next(places).number_input(
            "Block size",
            min_value=0.0,
            value=roles.block_size,
            format="%g",
            placeholder="Automatic",
            key=draft.key("block"),
            help="The side of a block, in the unit of the coordinates. Make it larger than the "
            "distance within which rows resemble each other.",
        )
        chosen |= {way: (east, north) if east and north else None, "block_size": size or None}
    draft.set_roles(**chosen)
    return way == "random" or chosen[way] is not None


def _describe(frame: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    kinds = zip(dataset.features, kinds_of(dataset.X), strict=True)
    uses = {name: f"Left out: {reason}" for name, reason in dataset.left_out.items()}
    uses |= dict.fromkeys(dataset.roles.ignore, "Left out by you")
    uses |= {name: ROLES[role] for name, role in dataset.roles.reserved().items()}
    uses |= {name: KINDS[kind] for name, kind in kinds}
    sample = frame[:: 1 + len(frame) // 500]
    rows = [
        (
            name,
            use,
            ", ".join(factorize(sample[name].dropna()[:30])[1][:4]),
            frame[name].isna().sum(),
        )
        for name, use in uses.items()
    ]
    return pd.DataFrame(rows, columns=["Column", "Role", "Some values", "Blank rows"])

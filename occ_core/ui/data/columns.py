"""What each column is for."""

import pandas as pd
import streamlit as st

from occ_core.data.dataset import Dataset
from occ_core.data.frames import kinds_of
from occ_core.data.levels import factorize
from occ_core.ui.data.draft import Draft
from occ_core.ui.data.questions import Questions

ROLES = {
    "label": "Label",
    "truth": "True class, for evaluation only",
    "group": "Group",
    "fold": "Fold",
    "coordinate": "Coordinate",
    "time": "Time",
}
KINDS = {
    "number": "Feature",
    "date": "Feature, as a count of days",
    "category": "Feature, as categories",
}


def choose_columns(draft: Draft, questions: Questions) -> None:
    frame, roles = draft.joined().frame, draft.source.roles
    names = [name for name in frame if name != roles.label]
    first, second, third, fourth = st.columns(4)

    def several(place: st.delta_generator.DeltaGenerator, role: str, label: str, help: str) -> None:
        given = [name for name in getattr(roles, role) if name != roles.label]
        key = draft.key(role, *names)
        place = questions.place() if role in questions.asked else place

        def take() -> None:
            draft.set_roles(**{role: tuple(st.session_state[key])})

        # Also as a callback, since a click in the top bar can end the run before it gets here.
        place.multiselect(
            label, names, given, key=key, help=help, on_change=take, placeholder="None"
        )
        take()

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
        "Identifiers, row numbers and coordinates are left out, since they can give the answer "
        "away. Name a column here if it is a real measurement.",
    )
    truth = (questions.place() if "truth" in questions.asked else fourth).selectbox(
        "True classes",
        unused := [name for name in names if name not in draft.source.roles.keep],
        unused.index(roles.truth) if roles.truth in unused else None,
        placeholder="None",
        key=draft.key("truth", *unused),
        help="A column that holds every row’s real class. No model sees it; the Apply page "
        "tests against it.",
    )
    draft.set_roles(truth=truth)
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

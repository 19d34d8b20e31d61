"""Asking which rows are the positives."""

import streamlit as st

from occ_core.data.labels import Classes, label_candidates
from occ_core.data.wording import counted, listed
from occ_core.ui.data.draft import Draft
from occ_core.ui.text import help_for, plain

NO_LABEL = ""  # no column has this name
MAX_CHOICES = 1000
ASK = ":material/help:"


def choose_labels(draft: Draft) -> bool:
    """Set the draft's label roles, and say whether they are complete."""
    table, joined, roles = draft.table(), draft.joined(), draft.source.roles
    candidates, obvious = draft.remember(
        "candidates", joined, lambda: label_candidates(joined.frame, len(table.frame))
    )
    has_two_files = draft.source.unlabeled is not None
    is_saved = draft.source == draft.saved
    if (
        has_two_files
        and not roles.label
        and (not candidates or (is_saved and not roles.positives_only))
    ):
        return True
    options = list(dict.fromkeys([*candidates, NO_LABEL, *table.frame]))
    start = NO_LABEL if roles.positives_only or not candidates else obvious
    start = roles.label or start
    rows = "every row of the first file" if has_two_files else "every row"
    first, second, third = st.columns(3)
    label = first.selectbox(
        "Label column",
        options,
        options.index(start) if start in options else None,
        format_func=lambda name: name or f"None: {rows} is a positive",
        placeholder="Choose a column, or none",
        key=draft.key("label", *options),
        help="The column that marks the positives. It is never used to score a row.",
    )
    if not label:
        draft.set_roles(label=None, positive=(), negative=None, positives_only=label == NO_LABEL)
        if label is None:
            question = f"Which column marks the positives? It could be {listed(candidates)}. "
            st.info(plain(f"{question}Choose “None” if {rows} is a positive."), icon=ASK)
        return label == NO_LABEL

    classes = draft.remember("classes", (table, label), lambda: Classes.of(table.frame[label]))
    values = list(classes.counts)[:MAX_CHOICES]
    is_set = roles.label == label

    def with_count(value: str) -> str:
        return f"{value} ({counted(classes.counts[value], 'row')})"

    given = classes.among(roles.positive) if is_set else classes.obvious_positive()
    positive = second.multiselect(
        "Positive value",
        list(dict.fromkeys([*values, *given])),
        given,
        format_func=with_count,
        placeholder="Choose one or more",
        key=draft.key("positive", table, label),
        help=help_for("positive") + " Every other row, blank or not, counts as unlabeled.",
    )
    kept = is_set and roles.negative is not None and roles.positive == tuple(positive)
    given = classes.among(roles.negative or ()) if kept else classes.obvious_negative(positive)
    negative = third.multiselect(
        "Known negatives (optional)",
        [value for value in dict.fromkeys([*values, *given]) if value not in positive],
        given,
        format_func=with_count,
        placeholder="None",
        key=draft.key("negative", table, label, *positive),
        help=help_for("negative"),
    )
    draft.set_roles(
        label=label, positive=tuple(positive), negative=tuple(negative), positives_only=False
    )
    if not positive:
        st.info(
            "Which value marks the rows that you are looking for? "
            + plain(f"The column holds {classes.describe() or 'nothing'}."),
            icon=ASK,
        )
    return bool(positive)

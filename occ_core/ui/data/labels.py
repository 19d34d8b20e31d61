"""Asking which rows are the positives."""

import streamlit as st

from occ_core.data.labels import Classes, label_candidates
from occ_core.data.wording import counted
from occ_core.ui.data.draft import Draft
from occ_core.ui.text import help_for, plain

NO_LABEL = ""  # no column has this name
MAX_CHOICES = 1000


def choose_labels(draft: Draft) -> bool:
    """Set the draft's label roles, and say whether they are complete."""
    if draft.source.unlabeled is not None:
        return True
    table, roles = draft.table(), draft.source.roles
    candidates, obvious = draft.remember("candidates", table, lambda: label_candidates(table.frame))
    options = list(dict.fromkeys([*candidates, NO_LABEL, *table.frame]))
    first, second, third = st.columns(3)
    label = first.selectbox(
        "Label column",
        options,
        options.index(NO_LABEL if roles.positives_only else roles.label or options[0]),
        format_func=lambda name: name or "None: every row is a positive",
        key=draft.key("label", *options),
        help="The column that marks the positives. It is never used to score a row.",
    )
    if label == NO_LABEL:
        draft.set_roles(label=None, positive=(), negative=None, positives_only=True)
        return True
    if label == options[0] != obvious and draft.saved is None:
        first.caption("This is a guess. Check that it is the right column.")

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
            icon=":material/help:",
        )
    return bool(positive)

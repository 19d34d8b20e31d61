"""Testing the choice against rows whose class is known."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from occ_core import figures
from occ_core.applying.scoring import score_table
from occ_core.applying.truth import doubtful_values, guess_truth, read_truth, truth_classes
from occ_core.arrays import Floats
from occ_core.data.labels import MAX_CLASSES
from occ_core.reporting.tables import evaluation_tables
from occ_core.selection.choice import Choice, percent
from occ_core.selection.evaluation import (
    DESIGNS,
    F1,
    PRECISION,
    RECALL,
    Evaluation,
    SamplingDesign,
    evaluate,
)
from occ_core.ui.answer import go_button
from occ_core.ui.charts import chart
from occ_core.ui.current import CurrentResult
from occ_core.ui.text import help_for, plain, showing_refusals
from occ_core.ui.uploads import remembered, upload


@showing_refusals()
def evaluation_panel(current: CurrentResult) -> Evaluation | None:
    st.markdown("Compare the figures with rows whose true class you know.")
    rows = _labeled_rows(current)
    evaluation = rows and _evaluate(current, *rows)
    if evaluation:
        _show(evaluation, current.choice)
    return evaluation


def _labeled_rows(current: CurrentResult) -> tuple[pd.DataFrame, Floats, object] | None:
    """An uploaded file, or the analysis's own unlabeled rows if they came with their classes.

    With the rows come their scores, and what tells this file from others: None for no file.
    """
    dataset = current.result.dataset
    file, identity = upload("Labeled test file", "test")
    if file:
        with st.spinner("Fitting the model and scoring the rows"):
            scored = remembered(
                "test",
                (identity, current.search.key, current.choice.model, current.choice.threshold),
                lambda: score_table(current.model(), file.data, file.options, file.name),
            )
        for note in scored.notes:
            st.warning(plain(note))
        return scored.rows, scored.verdicts["score"].to_numpy(), identity
    truth = dataset.roles.truth
    label, key = plain(f"Use my data's own column “{truth}”"), f"own-{current.search.analysis}"
    if truth and dataset.unlabeled and st.toggle(label, key=key, persist_state="session"):
        unlabeled = np.flatnonzero(dataset.y == 0)
        return current.rows().iloc[unlabeled], current.scored["score"].to_numpy()[unlabeled], None
    return None


def _evaluate(
    current: CurrentResult, rows: pd.DataFrame, scores: Floats, file: object
) -> Evaluation | None:
    likely, likely_positive = guess_truth(rows, current.result.dataset.roles)
    names = list(rows.columns)
    place = names.index(likely) if likely else None

    def kept(name: str, *options: str) -> dict[str, Any]:
        """An answer outlasts a visit to another page, but not the file that it is about."""
        key = f"{name}-{current.search.analysis}-{hash((file, options))}"
        return {"key": key, "persist_state": "session"}

    with st.container(horizontal=True):
        column = st.selectbox("Column of true classes", names, place, **kept("truth"))
        if column is None:
            return None
        values = list(truth_classes(rows[column]).counts)
        usual = likely_positive if column == likely else ()
        options = list(dict.fromkeys([*usual, *values[:MAX_CLASSES]]))
        positive = st.multiselect(
            "Positive values", options, usual, **kept("positive", column, *options)
        )
    if not positive:
        return None
    negative = []
    for value in doubtful_values(rows[column], positive):
        meaning = st.radio(
            plain(f"What are the rows marked “{value}”?"),
            ["Negatives", "Of unknown class: leave them out"],
            index=None,
            horizontal=True,
            **kept("meaning", column, value),
        )
        if meaning is None:
            return None
        if meaning == "Negatives":
            negative.append(value)
    is_positive, known = read_truth(rows[column], positive, negative)
    if not known.all():
        st.caption(f"Rows without a class are left out: {np.count_nonzero(~known):,}.")
    chosen = "random" if file is None and known.all() else _how_chosen(kept("chosen"))
    if chosen is None:
        return None
    return evaluate(scores[known], is_positive[known], current.choice.threshold, chosen)


def _how_chosen(kept: dict[str, Any]) -> str | None:
    """Nothing is preset, since a wrong guess would confirm figures that are far off."""
    return st.radio(
        "How were these rows chosen?",
        DESIGNS,
        index=None,
        format_func=lambda name: DESIGNS[name].title,
        help="Rows tell a figure only if they were chosen in a way that is fair to it.",
        **kept,
    )


def _show(evaluation: Evaluation, choice: Choice) -> None:
    design = evaluation.design(choice)
    if doubt := evaluation.doubt(choice):
        st.warning(plain(doubt), icon=":material/warning:")
    if design.tells:
        _metrics(evaluation, design)
        st.caption(design.caveat)
    else:
        st.info(design.caveat)
    if choice.background.hides_positives and F1 not in design.tells:
        go_button("Check rows", "check", key="check-instead")
    estimates, counts = evaluation_tables(evaluation, choice)
    beside, confusion = st.columns(2, gap="medium")
    with beside:
        kind = "Measured" if choice.measured else "Estimated"
        st.markdown(f"**{kind} beside true**", help=help_for("interval"))
        st.table(estimates, border="horizontal")
    with confusion:
        st.markdown("**Confusion matrix**")
        st.table(counts, border="horizontal")
    roc, precision = st.columns(2, gap="medium")
    if RECALL in design.tells:
        with roc:
            chart(figures.roc_figure(evaluation), "ROC curve", key="roc")
    if F1 in design.tells:
        with precision:
            curve = figures.precision_recall_figure(evaluation)
            chart(curve, "Precision-recall curve", key="precision")


def _metrics(evaluation: Evaluation, design: SamplingDesign) -> None:
    precision = "Of the accepted rows, the share that is positive."
    recall = "Of the positive rows, the share that is accepted."
    # Each with the figure that the rows must be able to tell for it to mean anything.
    metrics = [
        (PRECISION, "Precision", percent(evaluation.precision), precision),
        (RECALL, "Recall", percent(evaluation.recall), recall),
        (F1, "F1", f"{evaluation.f1:.3f}", help_for("f1")),
        (F1, "Kappa", f"{evaluation.kappa:.3f}", help_for("kappa")),
        (RECALL, "AUC", f"{evaluation.auc:.3f}", help_for("auc")),
        (RECALL, "TSS", f"{evaluation.tss:.3f}", "Sensitivity + specificity − 1."),
    ]
    with st.container(horizontal=True, border=True):
        for needed, title, value, hint in metrics:
            if needed in design.tells:
                st.metric(title, value, help=hint, width="stretch")

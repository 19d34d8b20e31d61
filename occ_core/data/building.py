"""From one or two tables and the columns' roles to a dataset."""

from dataclasses import replace

import numpy as np
import pandas as pd

from occ_core.arrays import Ints
from occ_core.data.assembly import assemble
from occ_core.data.dataset import Dataset, fold_numbers
from occ_core.data.joining import join_tables
from occ_core.data.labels import Classes, is_label_name, label_candidates, truth_column
from occ_core.data.roles import Roles
from occ_core.data.table import Table
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError


def build_dataset(table: Table, roles: Roles, unlabeled: Table | None = None) -> Dataset:
    """Roles that are not set are inferred; where that is not safe, an error lists the options."""
    first, one_sided = table, list[str]()
    if unlabeled is not None:
        table, one_sided = join_tables(first, unlabeled)
    frame = table.frame
    roles = roles.found_in(frame.columns.tolist())
    if unlabeled is not None and not (roles.label or roles.positive or roles.positives_only):
        roles = replace(roles, label=_label_among_positives(frame, len(first.frame), roles))
    if unlabeled is None or roles.label or roles.positive:
        roles, y, notes = _read_labels(frame[: len(first.frame)], roles)
    else:
        y = np.ones(len(first.frame), np.int8)
        notes = [f"Positive: the {counted(len(y), 'row')} of {quoted(first.name)}."]
    y = np.pad(y, (0, len(frame) - len(y)))
    notes += table.notes

    parts = assemble(frame, y, roles, table.doubts, one_sided)
    parts["notes"] = notes + parts["notes"]
    folds = fold_numbers(frame[roles.fold]) if roles.folds_follow == "fold" else None
    return Dataset(**parts, folds=folds, options=table.options)


def _read_labels(frame: pd.DataFrame, roles: Roles) -> tuple[Roles, Ints, list[str]]:
    label = None if roles.positives_only else roles.label or _find_label(frame, roles)
    if label is None:
        note = f"There is no label column, so all {len(frame):,} rows are positives."
        return replace(roles, positives_only=True), np.ones(len(frame), np.int8), [note]
    classes = Classes.of(frame[label])
    positive, negative = classes.resolve(roles.positive, roles.negative)
    roles = replace(roles, label=label, positive=positive, negative=negative)
    y = classes.labels(positive, negative)
    notes = [
        f"{kind}: {listed(values)} in {quoted(label)}, {counted(int(rows.sum()), 'row')}."
        for kind, values, rows in [
            ("Positive", positive, y > 0),
            ("Known negative", negative, y < 0),
        ]
        if values
    ]
    others = frame.drop(columns=list(roles.columns()))
    truth = roles.truth or truth_column(others, classes, positive)
    if truth not in (None, label):
        roles = replace(roles, truth=truth)
        notes.append(f"Left out as the true class of each row, for evaluation: {quoted(truth)}.")
    return roles, y, notes


def _label_among_positives(frame: pd.DataFrame, count: int, roles: Roles) -> str | None:
    """A column by which some of the first `count` rows are no positives, as a survey's absences."""
    for name in filter(is_label_name, frame.columns.difference(list(roles.columns()))):
        classes = Classes.of(frame[name][:count])
        positive = classes.obvious_positive()
        if (
            positive
            and len(classes.counts) > 1
            and not Classes.of(frame[name][count:]).among(positive)
        ):
            return name
    return None


def _find_label(frame: pd.DataFrame, roles: Roles) -> str | None:
    candidates, obvious = label_candidates(frame.drop(columns=list(roles.columns())))
    if roles.positive and obvious is None:
        holders = [name for name in candidates if Classes.of(frame[name]).among(roles.positive)]
        candidates = holders or frame.columns.tolist()
        obvious = holders[0] if len(holders) == 1 else None
    if candidates and obvious is None:
        raise OccError(
            f"Say which column is the label: it could be {listed(candidates)}. "
            "Or say that every row is a positive.",
            "label",
            "positives_only",
        )
    return obvious

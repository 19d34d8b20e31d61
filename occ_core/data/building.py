"""From one or two tables and the columns' roles to a dataset."""

from dataclasses import replace

import numpy as np
import pandas as pd

from occ_core.arrays import Ints
from occ_core.data.blocks import spatial_blocks
from occ_core.data.dataset import Dataset, fold_numbers, group_numbers
from occ_core.data.features import choose_features, prototype_rows
from occ_core.data.labels import Classes, label_candidates
from occ_core.data.names import find_columns
from occ_core.data.roles import Roles
from occ_core.data.table import Table
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError


def build_dataset(table: Table, roles: Roles, unlabeled: Table | None = None) -> Dataset:
    """Roles that are not set are inferred; where that is not safe, an error lists the options."""
    frame = table.frame
    if unlabeled is not None:
        frame = pd.concat([frame, unlabeled.frame], join="inner", ignore_index=True)
        y = (np.arange(len(frame)) < len(table.frame)).astype(np.int8)
        notes: list[str] = []
    else:
        roles, y, notes = _read_labels(frame, roles)
    features, left_out, more = choose_features(frame, y, roles)
    groups = group_numbers(frame[roles.group]) if roles.group else None
    if roles.coordinates:
        groups, note = spatial_blocks(frame[list(roles.coordinates)], y > 0, roles.block_size)
        more.append(note)
    return Dataset(
        features,
        y,
        groups,
        fold_numbers(frame[roles.fold]) if roles.fold else None,
        prototype_rows(features, frame) if roles.dissimilarities else None,
        notes + table.notes + more,
        left_out,
        roles,
        table.options,
    )


def _read_labels(frame: pd.DataFrame, roles: Roles) -> tuple[Roles, Ints, list[str]]:
    label = roles.label
    if label is None and not roles.positives_only:
        candidates, label = label_candidates(frame)
        if candidates and label is None:
            raise OccError(f"Say which column is the label. It could be {listed(candidates)}.")
    if label is None:
        return replace(roles, positives_only=True), np.ones(len(frame), np.int8), []
    (label,) = find_columns([label], frame.columns.tolist())
    classes = Classes.of(frame[label])
    positive, negative = classes.resolve(roles.positive, roles.negative)
    y = classes.labels(positive, negative)
    note = f"Positive: {listed(positive)} in {quoted(label)}, {counted(int((y > 0).sum()), 'row')}."
    return replace(roles, label=label, positive=positive, negative=negative), y, [note]

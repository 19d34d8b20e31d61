"""Finding the label column, and the column of true classes that it was copied from.

A column is taken without asking only when its name or its values leave no real doubt.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Ints
from occ_core.data.frames import numbers_of
from occ_core.data.gaps import with_gaps
from occ_core.data.identifiers import KEPT, judge_columns
from occ_core.data.labels import (
    MAX_CLASSES,
    POSITIVE,
    Classes,
    class_columns,
    is_label_name,
    label_candidates,
)
from occ_core.data.levels import loose
from occ_core.data.roles import Roles
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError

# Means this many standard errors apart differ by more than chance, even among 1,000 columns.
UNLIKE = 4.5


def read_labels(
    frame: pd.DataFrame, roles: Roles, count: int, name: str
) -> tuple[Roles, Ints, list[str]]:
    """The roles filled in, each row's label, and notes.

    The first `count` rows are those of the file called `name`; any others are unlabeled.
    """
    label = None if roles.positives_only else roles.label or _find_label(frame, roles, count)
    if label is None:
        y: Ints = (np.arange(len(frame)) < count).astype(np.int8)
        if count < len(frame):
            return roles, y, [f"Positive: the {counted(count, 'row')} of {quoted(name)}."]
        note = f"There is no label column, so all {count:,} rows are positives."
        return replace(roles, positives_only=True), y, [note]
    classes = Classes.of(frame[label][:count])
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
    y = np.pad(y, (0, len(frame) - count))
    others = frame.drop(columns=list(roles.columns()))
    truth = roles.truth or _truth_column(others[:count], y[:count] > 0, label, positive)
    if truth not in (None, label):
        roles = replace(roles, truth=truth)
        notes.append(f"Left out as the true class of each row, for evaluation: {quoted(truth)}.")
    return roles, y, notes


def _find_label(frame: pd.DataFrame, roles: Roles, count: int) -> str | None:
    frame = frame.drop(columns=list(roles.columns()))
    candidates, obvious = label_candidates(frame, count)
    if roles.positive and obvious is None:
        found = class_columns(frame[:count])
        holders = [name for name in found if found[name].among(roles.positive)]
        obvious = holders[0] if len(holders) == 1 else None
        candidates = sorted(holders or frame, key=lambda name: name not in candidates)
    if not candidates or obvious:
        return obvious
    values = Classes.of(frame[candidates[0]][:count]).describe()
    rows = "every row of the first file" if count < len(frame) else "every row"
    raise OccError(
        f"Say which column is the label: it could be {listed(candidates)}"
        + ("" if candidates[1:] else f", which holds {values}")
        + f". Or say that {rows} is a positive.",
        "label",
        "positives_only",
    )


def _truth_column(
    others: pd.DataFrame, labeled: Bools, label: str, positive: tuple[str, ...]
) -> str | None:
    """The column from which the labels were copied: it names the positive class in more rows.

    So may a predictor, as `biome` is forest wherever `cover` is. A copy is beyond doubt if it is
    merely called "label", and nothing else tells its rows from the other rows of the class.
    """
    if all(loose(value) in POSITIVE or loose(value).isdigit() for value in positive):
        return None  # 1 and yes are found in any column
    members = {
        name: rows
        for name, column in others.select_dtypes("str").items()
        if column[labeled].nunique() <= MAX_CLASSES
        and (rows := Classes.of(column).rows(positive))[labeled].all()
        and not rows.all()
    }
    clear = [
        name
        for name, rows in members.items()
        if is_label_name(name) or (is_label_name(label) and _alike(others[rows], labeled[rows]))
    ]
    if members and len(clear) != 1:
        raise OccError(
            f"Every positive is also {listed(positive)} in {listed(members)}. Say whether that "
            "holds the true classes, which are for evaluation only, or is a predictor to use.",
            "truth",
            "keep",
        )
    return clear[0] if clear else None


def _alike(frame: pd.DataFrame, labeled: Bools) -> bool:
    """Whether no measurement differs between the labeled rows and the others."""
    if labeled.all():
        return True
    numbers = frame.select_dtypes("number")
    verdicts = judge_columns(numbers, labeled.astype(np.int8), False)
    numbers = numbers.drop(columns=[name for name in verdicts if verdicts[name] not in KEPT])
    ranks = pd.DataFrame(with_gaps(numbers_of(numbers))).rank()
    error = ranks.std() * np.sqrt(1 / labeled.sum() + 1 / (~labeled).sum())
    return not ((ranks[labeled].mean() - ranks[~labeled].mean()).abs() > UNLIKE * error).any()

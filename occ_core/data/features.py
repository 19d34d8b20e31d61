"""Choosing the feature columns, and telling the user what happens to them."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.data.encoding import COMMON_LEVELS, POSITIVES_LEVELS
from occ_core.data.frames import kinds_of, numbers_of
from occ_core.data.gaps import all_ordinary, find_gaps, measured_bounds, spikes
from occ_core.data.identifiers import (
    CODE,
    IDENTIFIER,
    KEPT,
    MIRROR,
    judge_columns,
    named_as_identifier,
)
from occ_core.data.levels import as_category, as_text, factorize, match
from occ_core.data.roles import Roles
from occ_core.data.wording import Doubt, counted, listed, quoted
from occ_core.errors import OccError


def choose_features(
    frame: pd.DataFrame, y: Ints, roles: Roles, doubts: Mapping[str, Doubt]
) -> tuple[pd.DataFrame, dict[str, str], list[str]]:
    """The features, the columns left out by default with the reason for each, and notes."""
    frame = frame.drop(columns=[*roles.reserved(), *roles.ignore], errors="ignore")
    wanted = {*roles.keep, *roles.categorical}
    judged = frame.drop(columns=[*wanted, *doubts], errors="ignore")
    verdicts = judge_columns(judged, y, roles.dissimilarities)
    for name in frame.columns.intersection(list(doubts)).difference(list(roles.categorical)):
        if name in wanted or not named_as_identifier(name):
            text = f"{doubts[name]} Or ignore the column, or mark it as a category."
            raise OccError(text, *doubts[name].settings, "ignore", "categorical")
        verdicts[name] = IDENTIFIER
    left_out = {name: why for name, why in verdicts.items() if why not in KEPT}
    if len(left_out) == frame.shape[1]:
        # A giveaway is suspect only beside other columns.
        verdicts = left_out = {name: why for name, why in left_out.items() if why != MIRROR}
    named = defaultdict(list)
    for name, verdict in verdicts.items():
        named[verdict].append(name)
    notes = [
        why.format(listed(names)) if why in KEPT else f"Left out as {why}: {listed(names)}."
        for why, names in named.items()
    ]
    if len(left_out) == frame.shape[1]:
        raise OccError(" ".join(["No column is left to learn from.", *notes]), "keep")
    features = _typed(frame.drop(columns=list(left_out)), {*roles.categorical, *named[CODE]})
    if roles.dissimilarities:
        _check_dissimilarities(features)
    return features, left_out, notes + _preparation_notes(features, roles)


def prototype_rows(features: pd.DataFrame, frame: pd.DataFrame) -> Ints:
    """For each column of dissimilarities, the row that it stands for, or -1.

    That is the row that bears the column's name, or else a row at dissimilarity 0. In a square
    table it is the row in the column's own place, unless the zeros show another order.
    """
    zero = features.to_numpy() == 0
    rows = np.where(zero.any(axis=0), zero.argmax(axis=0), -1)
    if len(zero) == len(rows) and sorted(rows) != list(range(len(rows))):
        rows = np.arange(len(rows))
    for _, column in frame.drop(columns=features.columns).items():
        if column.is_unique and len(factorize(column)[1]) == len(column):
            named = match(features.columns.tolist(), [as_text(value) for value in column])
            rows = np.where(named >= 0, named, rows)
    return rows


def _typed(frame: pd.DataFrame, categorical: set[str]) -> pd.DataFrame:
    """Floats in one block, which makes taking rows quick, beside dates and categories."""
    others = {}
    for name, kind in zip(frame.columns, kinds_of(frame), strict=True):
        if kind == "category" or name in categorical:
            others[name] = as_category(frame[name])
        elif kind == "date":
            others[name] = frame[name].to_numpy("datetime64[us]")
    numbers = frame.drop(columns=list(others))
    typed = pd.DataFrame(numbers_of(numbers), columns=numbers.columns, copy=False)
    return pd.concat([typed, pd.DataFrame(others)], axis=1)[frame.columns] if others else typed


def _check_dissimilarities(features: pd.DataFrame) -> None:
    wrong = [
        name
        for (name, column), kind in zip(features.items(), kinds_of(features), strict=True)
        if kind != "number" or not (np.isfinite(column) & (column >= 0)).all()
    ]
    if wrong:
        raise OccError(
            f"Dissimilarities must be numbers of 0 or more, without gaps. Not so: {listed(wrong)}."
        )


def _ask_about_spikes(name: str, values: Floats) -> None:
    """A code that piles up among the measurements could be no data, or a value that is common."""
    # Prices and capped readings end in 999, and few loggers use it within their range.
    if codes := [code for code in spikes(values) if code != 999]:
        rows = counted(int((values == codes[0]).sum()), "row")
        raise OccError(
            f"Column {quoted(name)} has {as_text(codes[0])} in {rows}, far more often than the "
            "values around it. If that means no data, add it to the spellings of a gap. "
            "If it is a measurement, say that the column is to be used as it is.",
            "missing",
            "keep",
        )


def _preparation_notes(features: pd.DataFrame, roles: Roles) -> list[str]:
    kinds = np.array(kinds_of(features))
    notes = []
    measured = features.loc[:, kinds != "category"]
    values = numbers_of(measured)
    if not all_ordinary(values):
        gaps = find_gaps(values, measured_bounds(values))
        for place, name in enumerate(measured.columns):
            if name not in roles.keep:
                _ask_about_spikes(name, values[~gaps[:, place], place])
        coded = gaps & ~np.isnan(values)
        if coded.any():
            codes = ", ".join(f"{code:g}" for code in np.unique(values[coded])[:5])
            where = listed(measured.columns[coded.any(axis=0)])
            notes.append(f"Read {codes} as no data in {where}.")
        if gaps.any():
            where = listed(measured.columns[gaps.any(axis=0)])
            notes.append(
                f"Found {counted(int(gaps.sum()), 'gap')} in {where}. "
                "Gaps are filled with the column's median and flagged; no row is dropped."
            )
    if len(dates := features.columns[kinds == "date"]):
        notes.append(f"Dates are used as a count of days: {listed(dates)}.")
    categories = features.columns[kinds == "category"]
    if many := [name for name in categories if len(features[name].cat.categories) > COMMON_LEVELS]:
        notes.append(
            f"In {listed(many)}, the {COMMON_LEVELS} commonest levels and up to {POSITIVES_LEVELS} "
            "levels of the positives are told apart. Any others count as one."
        )
    return notes

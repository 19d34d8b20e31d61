"""From a labeled table to the parts of a dataset: its features, and what its folds follow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from occ_core.arrays import Ints, State
from occ_core.data.dependence.arrangement import arrange
from occ_core.data.features import choose_features, prototype_rows
from occ_core.data.roles import Roles
from occ_core.data.wording import Doubt, listed, quoted

ONE_FILE = "missing from one of the two files"
COORDINATE = "a coordinate"


def assemble(
    frame: pd.DataFrame,
    y: Ints,
    roles: Roles,
    doubts: Mapping[str, Doubt],
    one_sided: Sequence[str] = (),
) -> State:
    """Fields of a `Dataset`. Columns that are `one_sided` can group rows, but are no features."""
    usable = frame.drop(columns=list(one_sided))
    features, left_out, notes = choose_features(usable, y, roles.without_place_and_time(), doubts)
    found = arrange(frame, features, y, roles)
    roles = found.roles

    where_and_when = {*found.places, roles.time}
    if where_and_when.issuperset(features):  # there is nothing else to learn from
        roles = replace(roles, keep=tuple(dict.fromkeys([*roles.keep, *features])))
    places = [name for name in found.places if name not in (*roles.keep, *roles.ignore)]
    if {*places, *roles.reserved()} & {*features, *left_out}:
        usable = usable.drop(columns=places, errors="ignore")
        features, left_out, notes = choose_features(usable, y, roles, doubts)
    if places:
        notes.append(
            f"Left out as coordinates: {listed(places)}. "
            "With them, a model learns where the positives lie instead of what they are like."
        )
    if roles.time and roles.time not in features:
        notes.append(f"Left out as the time of each row: {quoted(roles.time)}.")
    if lacking := [n for n in one_sided if n not in (*roles.reserved(), *roles.ignore, *places)]:
        notes.insert(0, f"Left out as {ONE_FILE}: {listed(lacking)}.")
    return {
        "X": features,
        "y": y,
        "groups": found.groups,
        "prototype_rows": prototype_rows(features, frame) if roles.dissimilarities else None,
        "notes": notes,
        "left_out": dict.fromkeys(lacking, ONE_FILE) | left_out | dict.fromkeys(places, COORDINATE),
        "roles": roles,
        "coordinates": found.coordinates,
        "times": found.times,
        "fold_note": found.note,
    }

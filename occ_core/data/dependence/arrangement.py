"""What the folds follow: what the user said, or else what the table shows."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.data.dependence.blocks import map_blocks
from occ_core.data.dependence.coordinates import coordinate_pairs, points_in
from occ_core.data.dependence.series import clock_columns, reach_in_time, time_blocks, times_in
from occ_core.data.dependence.sites import group_codes, group_column
from occ_core.data.roles import Roles
from occ_core.data.wording import counted, listed, quoted

# A site counts as one place on the map if this share of its rows lie in one block.
NESTED = 0.8


@dataclass(frozen=True)
class Arrangement:
    roles: Roles  # with what was found filled in
    note: str = ""  # what the folds follow, in plain text
    groups: Ints | None = None
    coordinates: Floats | None = None
    times: Floats | None = None
    places: list[str] = field(default_factory=list)  # every column that holds a coordinate


def arrange(frame: pd.DataFrame, features: pd.DataFrame, y: Ints, roles: Roles) -> Arrangement:
    """`frame` has every column of the table, and `features` those that a model might use."""
    if roles.dissimilarities and roles.folds_follow is None:
        return Arrangement(roles)
    spare = frame.drop(columns=[*roles.reserved(), *roles.categorical, *(roles.coordinates or ())])
    pairs = [roles.coordinates] if roles.coordinates else []
    if not roles.dissimilarities:
        pairs += coordinate_pairs(spare, features, y, roles.keep)
    places = [name for pair in pairs for name in pair]
    points = points_in(frame[list(pairs[0])]) if pairs else None
    measured = features.drop(columns=places, errors="ignore")
    way = roles.folds_follow
    roles = replace(roles, coordinates=pairs[0] if pairs else None, folds_by=way)
    found = Arrangement(roles, coordinates=points, places=places)
    match way:
        case None:
            spare = spare.drop(columns=[*roles.keep, *places], errors="ignore")
            return _if_foldable(_detect(found, spare, measured, y), found, y)
        case "group":
            return _by_group(found, frame[roles.group], y)
        case "coordinates":
            return _by_map(found, frame, measured, y)
        case "time" | "order":
            return _by_time(found, frame, measured, y, roles.time if way == "time" else None)[0]
        case "fold":
            return replace(found, note=f"Folds are those of {quoted(roles.fold)}.")
        case _:
            return replace(found, note="Folds are random, as asked.")


def numbered_apart(codes: Ints) -> Ints:
    """Groups numbered from 0, where a row without one (-1) becomes a group of its own."""
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def describe_groups(codes: Ints, y: Ints, noun: str, lacking: str = "a group") -> str:
    """Such as "12 groups, 8 with positives. 3 rows with no group are each on their own." """
    text = counted(int(codes.max()) + 1, noun)
    if (y <= 0).any():
        text += f", {len(np.unique(codes[(y > 0) & (codes >= 0)])):,} of them with positives"
    if alone := int((codes < 0).sum()):
        text += f". Rows without {lacking} ({alone:,}) are each on their own"
    return f"{text}."


def _detect(
    found: Arrangement, frame: pd.DataFrame, measured: pd.DataFrame, y: Ints
) -> Arrangement:
    by_map = None if found.coordinates is None else _by_map(found, frame, measured, y)
    name, is_sure = group_column(frame, measured, y) or ("", False)
    if is_sure:
        by_group = _by_group(found, frame[name], y)
        # Sites that are points on the map resemble their neighbours too.
        if by_map and _nested(by_group.groups, by_map.groups):
            return _by_map(
                replace(found, roles=by_group.roles),
                frame,
                measured.drop(columns=name, errors="ignore"),
                y,
            )
        return by_group
    if by_map:
        return by_map
    clocks = clock_columns(frame)
    for clock in [*clocks, None]:
        by_time, is_series = _by_time(found, frame, measured, y, clock)
        if is_series:
            return by_time
    if name:
        note = (
            f"Folds are random, though rows with the same {quoted(name)} are alike. "
            "If it names sites or people, and not kinds of thing, make it the group column."
        )
        return replace(found, note=note)
    if clocks:
        note = f"Folds are random: rows show no dependence along {quoted(clocks[0])}."
        return replace(found, note=note)
    return found


def _if_foldable(detected: Arrangement, otherwise: Arrangement, y: Ints) -> Arrangement:
    if detected.groups is None or len(np.unique(detected.groups[y > 0])) > 1:
        return detected
    note = (
        "Folds are random, since all the positives come from one place or time. "
        "The figures hold there, and will be too good for anywhere else."
    )
    return replace(otherwise, note=note)


def _by_group(found: Arrangement, column: pd.Series, y: Ints) -> Arrangement:
    codes = group_codes(column)
    groups = describe_groups(codes, y, "group")
    return replace(
        found,
        roles=replace(found.roles, group=str(column.name), folds_by="group"),
        note=f"Folds keep together the rows of each {quoted(column.name)}: {groups}",
        groups=numbered_apart(codes),
    )


def _by_map(
    found: Arrangement, frame: pd.DataFrame, measured: pd.DataFrame, y: Ints
) -> Arrangement:
    assert found.coordinates is not None
    points = found.coordinates
    if found.roles.group:  # each site goes whole to the block of its centre
        sites = numbered_apart(group_codes(frame[found.roles.group]))
        points = pd.DataFrame(points).groupby(sites).transform("mean").to_numpy()
    codes, side = map_blocks(points, measured, y, found.roles.block_size)
    blocks = describe_groups(codes, y, "block", "coordinates")
    names = listed(found.roles.coordinates or ())
    return replace(
        found,
        roles=replace(found.roles, folds_by="coordinates"),
        note=f"Folds keep together map blocks of side {side:.4g} in {names}: {blocks}",
        groups=numbered_apart(codes),
    )


def _by_time(
    found: Arrangement, frame: pd.DataFrame, measured: pd.DataFrame, y: Ints, clock: str | None
) -> tuple[Arrangement, bool]:
    """Blocks along a column or the row order, and whether neighbours in it are alike."""
    times = times_in(frame[clock]) if clock else np.arange(len(y), dtype=float)
    reach = reach_in_time(measured.drop(columns=[clock], errors="ignore"), y, times)
    if not reach and found.roles.folds_by is None:
        return found, False
    codes = time_blocks(times, y > 0, reach)
    why = "Neighbouring rows are far more alike than chance, so folds" if reach else "Folds"
    what = f"blocks of time in {quoted(clock)}" if clock else "blocks of consecutive rows"
    note = f"{why} keep together {what}: {describe_groups(codes, y, 'block', 'a time')}"
    roles = replace(found.roles, time=clock, folds_by="time" if clock else "order")
    return replace(found, roles=roles, note=note, groups=numbered_apart(codes), times=times), True


def _nested(sites: Ints | None, blocks: Ints | None) -> bool:
    counts = pd.DataFrame({"site": sites, "block": blocks}).value_counts()
    by_site = counts.groupby("site").agg(["max", "sum"]).query("`sum` > 1")
    return bool(by_site["max"].sum() >= NESTED * by_site["sum"].sum())

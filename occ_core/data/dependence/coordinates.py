"""Telling a map's coordinates from other columns."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from occ_core.arrays import Floats, Ints
from occ_core.data.dependence.likeness import (
    beyond_chance,
    likeness,
    rows_by_label,
    some_of,
    standard_ranks,
)
from occ_core.data.frames import kinds_of, numbers_of
from occ_core.data.gaps import with_gaps
from occ_core.data.names import words_of
from occ_core.data.wording import listed
from occ_core.errors import OccError

# Two names are a pair if they differ only in such words, as `decimalLongitude`, `decimalLatitude`.
DEGREES = "longitude|long|lon|lng", "latitude|lat"
METRES = "easting|utm ?e", "northing|utm ?n"
# These also name measurements, so their values must look like a map too.
UNSURE = ("x", "y"), ("east", "north")
AFFIXES = "decimal|coordinates?|coords?|point|centroid|utm|gps|map|geo|wgs84|dd"
MAP_WORDS = re.compile("coord|point|centroid|utm|gps|map|geo")

PROJECTED = 10_000  # a map's metres or feet run this high
LARGEST_STANDARDISED = 10  # features that were scaled stay below this
EVEN_KURTOSIS = 2.4  # halfway between an even spread (1.8) and a bell curve (3)
CLUMPED = 0.45  # k clumps bring neighbours √k times closer, so this takes five
ROWS_COMPARED = 1_000


def points_in(columns: pd.DataFrame) -> Floats:
    """Rows × 2, with NaN in both where either is blank."""
    if kinds_of(columns) != ["number", "number"]:
        raise OccError(
            f"Coordinates must be two columns of numbers, which {listed(columns)} are not.",
            "coordinates",
        )
    points = with_gaps(numbers_of(columns))
    return np.where(np.isnan(points).any(axis=1, keepdims=True), np.nan, points)


def coordinate_pairs(
    frame: pd.DataFrame, features: pd.DataFrame, y: Ints, kept: Sequence[str]
) -> list[tuple[str, str]]:
    """The pairs of columns that place rows on a map, each as east and north."""
    numeric = [n for n, kind in zip(frame, kinds_of(frame), strict=True) if kind == "number"]
    pairs = []
    for words in (METRES, DEGREES, *UNSURE):
        easts, norths, heights = (_named(numeric, word) for word in (*words, "z"))
        for rest in [rest for rest in easts if rest in norths]:
            pair = easts[rest], norths[rest]
            points = points_in(frame[list(pair)])
            placed = points[~np.isnan(points[:, 0])]
            if not len(placed) or not np.ptp(placed, axis=0).all():
                continue
            if words == DEGREES:
                is_map = bool((np.median(np.abs(placed), axis=0) <= (360, 90)).all())
            elif words == METRES or MAP_WORDS.search(rest) or _is_projected(placed):
                is_map = True
            else:
                # Three axes are more often a size or an acceleration, and `eye_x` a measurement.
                others = features.drop(columns=list(pair), errors="ignore")
                is_plain = rest or rest in heights or set(pair) & set(kept)
                is_map = not is_plain and _behave_as_map(points, others, y)
            if is_map:
                pairs.append(pair)
    return pairs


def _named(names: list[str], word: str) -> dict[str, str]:
    """The names that hold the word, by what is left of them without it."""
    pattern = re.compile(rf"\b({AFFIXES})?(?:{word})({AFFIXES})?\b")
    found = {name: pattern.subn(r"\1\2", " ".join(words_of(name))) for name in names}
    return {rest: name for name, (rest, count) in found.items() if count}


def _is_projected(points: Floats) -> bool:
    """Large numbers, in the same unit on both axes."""
    spread = points.std(axis=0)
    return bool(
        np.median(np.abs(points), axis=0).max() > PROJECTED > 100 * max(spread / spread[::-1])
    )


def _behave_as_map(points: Floats, others: pd.DataFrame, y: Ints) -> bool:
    placed = ~np.isnan(points[:, 0])
    if others.shape[1] == 0 or np.abs(np.corrcoef(points[placed].T)).min() > 0.9:
        return False
    classes = [np.flatnonzero(placed)[rows] for rows in rows_by_label(y[placed])]
    samples = [some_of(rows, ROWS_COMPARED) for rows in classes]
    return bool(classes) and (
        (_covers_an_area(points[max(classes, key=len)]) and not _tell_alone(points, others, y))
        or any(_lie_in_clumps(points[rows]) for rows in samples)
        or any(_neighbours_alike(points, others, rows) for rows in samples)
    )


def _tell_alone(points: Floats, others: pd.DataFrame, y: Ints) -> bool:
    """Whether x and y set the positives apart while no other column does."""
    sides = [some_of(np.flatnonzero(side), ROWS_COMPARED) for side in (y > 0, y <= 0)]
    if not all(map(len, sides)):
        return False

    def differs(columns: pd.DataFrame) -> bool:
        ranks = standard_ranks(columns, np.concatenate(sides))
        error = np.sqrt(sum(1 / len(side) for side in sides))
        # Squares show a class that lies in the middle of a column.
        first, second = np.split(np.c_[ranks, ranks**2], [len(sides[0])])
        return bool((np.abs(first.mean(axis=0) - second.mean(axis=0)) > 4 * error).any())

    return differs(pd.DataFrame(points)) and not differs(others)


def _lie_in_clumps(points: Floats) -> bool:
    """Whether neighbours are far closer than they would be if the two columns were unrelated."""
    unrelated = np.c_[points[:, 0], np.random.default_rng(0).permutation(points[:, 1])]
    real, chance = (np.mean(KDTree(p).query(p, [2])[0]) for p in (points, unrelated))
    return bool(real < CLUMPED * chance)


def _covers_an_area(points: Floats) -> bool:
    """Spread evenly in both directions, where measurements would crowd around a usual value."""
    centred = points - points.mean(axis=0)
    is_even = (centred**4).mean(axis=0) < EVEN_KURTOSIS * centred.var(axis=0) ** 2
    # Two classes side by side have a low kurtosis too, but leave the middle empty.
    fifths = [np.histogram(axis, 5)[0] for axis in points.T]
    is_filled = np.min(fifths) > len(points) / 10
    return bool(is_even.all() and is_filled and np.abs(points).max() > LARGEST_STANDARDISED)


def _neighbours_alike(points: Floats, others: pd.DataFrame, rows: Ints) -> bool:
    """More so than rows further off or close in one column only, and than a smooth trend says."""
    values, points = standard_ranks(others, rows), points[rows]
    east, north = ((points - points.mean(axis=0)) / (points.std(axis=0) + 1e-12)).T
    trend = np.polynomial.polynomial.polyvander2d(east, north, [2, 2])
    values = values - trend @ np.linalg.lstsq(trend, values, rcond=None)[0]
    near, far = _neighbour(points, 1), _neighbour(points, len(rows) // 5)
    # Copies of a row are neighbours in any columns.
    own = np.flatnonzero((values != values[near]).any(axis=1))
    if not len(own):
        return False
    beside = (_neighbour(axis[:, None], 1) for axis in (east, north))
    usual = [likeness(values, own, other[own]) for other in (far, *beside)]
    excess = likeness(values, own, near[own]) - np.max(usual, axis=0, initial=0)
    return beyond_chance(excess, len(own) // 2 + 1)


def _neighbour(points: Floats, rank: int) -> Ints:
    return np.ravel(KDTree(points).query(points, [rank + 1])[1])

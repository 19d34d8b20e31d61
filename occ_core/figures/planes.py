"""Flat views of a table: where its rows fall on a plane, and which rows a plane's points are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from scipy.spatial import KDTree
from sklearn.utils.extmath import randomized_svd

from occ_core.arrays import Floats, Ints
from occ_core.data.frames import with_blank_gaps
from occ_core.errors import OccError
from occ_core.figures.thinning import sample

DRAWN = {0: 1500, 1: 600, -1: 400}  # rows by label
JITTER = 0.3
MARGIN = 0.08
SURFACE_SIDE = 90
SURFACE_CELLS = 4_000_000  # points × columns; a wide table gets a coarser surface
NEIGHBOURS = 9  # odd, so that their median score is on the side of most of them
COMMONEST = 20  # values of a category that count towards the components


@dataclass(frozen=True)
class Axis:
    title: str
    categories: Sequence[str] | None = None  # what the positions 0, 1, ... stand for


@dataclass(frozen=True)
class Plane:
    """A sample of a table's rows on two axes."""

    axes: tuple[Axis, Axis]
    rows: Ints
    points: Floats  # rows × 2; not a number where a row has a gap
    labels: Ints
    caption: str  # what the picture is, and what it leaves out
    slice_note: str  # what a score surface on this plane holds fixed
    # Points on the plane to rows of the table. None if there is no such slice through the table;
    # a surface then follows the scores of the drawn rows, which are in `table`.
    lift: Callable[[Floats], pd.DataFrame] | None
    table: pd.DataFrame

    @property
    def ranges(self) -> Floats:
        """Where each axis starts and ends."""
        low, high = np.nanmin(self.points, axis=0), np.nanmax(self.points, axis=0)
        margin = np.where(high > low, MARGIN * (high - low), 1.0)
        return np.column_stack([low - margin, high + margin])


@dataclass(frozen=True)
class Surface:
    """A model's scores over a plane; `scores[i, j]` is at `y[i]`, `x[j]`."""

    x: Floats
    y: Floats
    scores: Floats

    def crosses(self, threshold: float) -> bool:
        return bool(self.scores.min() < threshold <= self.scores.max())


def plane_of(X: ArrayLike, y: ArrayLike | None = None, columns: Sequence[str] = ()) -> Plane:
    """The plane of two `columns`. By default the table's own, or else its principal components."""
    table = pd.DataFrame(X)
    labels = np.ones(len(table), np.int8) if y is None else np.asarray(y)
    rows = np.concatenate([sample(np.flatnonzero(labels == k), n) for k, n in DRAWN.items()])
    drawn, labels = table.iloc[rows].reset_index(drop=True), labels[rows]
    drawn = with_blank_gaps(drawn)
    numeric = [name for name, kind in drawn.dtypes.items() if _is_numeric(kind)]
    is_overview = not columns and drawn.shape[1] > 2
    # A slice would hold each category at the positives' commonest value, where nearly everything
    # is accepted. With positives alone that misleads nobody, and the slice shows their outline.
    has_categories = len(numeric) < drawn.shape[1] or (drawn.nunique() == 2).any()
    if is_overview and has_categories and (labels <= 0).any():
        plane = _mixed_plane(drawn, numeric, rows, labels)
    elif is_overview and len(numeric) >= 2:
        plane = _component_plane(drawn, numeric, rows, labels)
    else:
        plane = _column_plane(drawn, list(dict.fromkeys(columns or drawn))[:2], rows, labels)
    if len(rows) == len(table):
        return plane
    caption = f"{plane.caption} {len(rows):,} of {len(table):,} rows are drawn."
    return replace(plane, caption=caption.strip())


def surface_of(plane: Plane, score: Callable[[pd.DataFrame], Floats]) -> Surface:
    """Score a grid over the plane, e.g. with a model's `score_samples`."""
    side = min(SURFACE_SIDE, int((SURFACE_CELLS / plane.table.shape[1]) ** 0.5))
    x, y = (np.linspace(low, high, side) for low, high in plane.ranges)
    points = np.column_stack([grid.ravel() for grid in np.meshgrid(x, y)])
    if plane.lift:
        scores = np.asarray(score(plane.lift(points)))
    else:
        nearest = KDTree(plane.points).query(points, min(NEIGHBOURS, len(plane.points)))[1]
        scores = np.median(np.asarray(score(plane.table))[nearest], axis=1)
    return Surface(x, y, scores.reshape(side, side))


def _column_plane(drawn: pd.DataFrame, columns: list[str], rows: Ints, labels: Ints) -> Plane:
    points = np.random.default_rng(0).uniform(-JITTER, JITTER, (len(drawn), 2))
    axes, levels = [Axis("", ()), Axis("", ())], {}
    for side, name in enumerate(columns):
        if name not in drawn or drawn[name].isna().all():
            raise OccError(f"There is no column {name!r} with values to draw.")
        if _is_numeric(drawn[name].dtype):
            points[:, side], axes[side] = drawn[name].to_numpy(float), Axis(str(name))
        else:
            codes, levels[name] = pd.factorize(drawn[name], sort=True)
            points[:, side] += np.where(codes < 0, np.nan, codes)
            axes[side] = Axis(str(name), [str(level) for level in levels[name]])
    typical = _typical(drawn, labels)

    def lift(at: Floats) -> pd.DataFrame:
        lifted = _repeated(typical, len(at))
        for name, values in zip(columns, at.T, strict=False):
            if name in levels:
                values = levels[name][values.round().clip(0, len(levels[name]) - 1).astype(int)]
            lifted[name] = values
        return lifted

    caption = note = ""
    if drawn.shape[1] > len(columns):
        caption = f"{len(columns)} of {drawn.shape[1]:,} columns."
        note = _SLICE.format("with every other column at the positives' typical value")
    if levels or len(columns) == 1:
        caption += " Points are spread out at random so that they do not hide each other."
    return Plane((axes[0], axes[1]), rows, points, labels, caption.strip(), note, lift, drawn)


def _component_plane(drawn: pd.DataFrame, numeric: list[str], rows: Ints, labels: Ints) -> Plane:
    standard, mean, spread = _standardised(drawn[numeric])
    components, axes = _components(standard)
    # The slice goes through the positives; through the mean of all rows it could miss them.
    centre = standard[labels > 0].mean(axis=0) if (labels > 0).any() else standard.mean(axis=0)
    offset = centre - centre @ components.T @ components
    rest, order = _typical(drawn.drop(columns=numeric), labels), drawn.columns

    def lift(at: Floats) -> pd.DataFrame:
        numbers = pd.DataFrame((at @ components + offset) * spread + mean, columns=numeric)
        return numbers.join(_repeated(rest, len(at)))[order]

    caption = _COMPONENTS.format(f"{len(numeric):,} standardised numeric columns")
    note = _SLICE.format("through the mean of the positives")
    return Plane(axes, rows, standard @ components.T, labels, caption, note, lift, drawn)


def _mixed_plane(drawn: pd.DataFrame, numeric: list[str], rows: Ints, labels: Ints) -> Plane:
    """Each value of a category is a column, scaled as in a factor analysis of mixed data."""
    parts = [_standardised(drawn[numeric])[0]]
    for _, column in drawn.drop(columns=numeric).items():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        marks = codes[:, None] == np.argsort(-np.bincount(codes))[:COMMONEST]
        parts.append((marks - marks.mean(axis=0)) / np.sqrt(marks.mean(axis=0)))
    standard = np.hstack(parts)
    components, axes = _components(standard)
    caption = _COMPONENTS.format(f"{drawn.shape[1]:,} columns, categories included")
    note = (
        "The colour is the typical score of the rows nearby, so most of the rows inside the line "
        "are accepted, though not all."
    )
    return Plane(axes, rows, standard @ components.T, labels, caption, note, None, drawn)


def _standardised(numbers: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
    """The values with gaps at 0, and each column's mean and spread."""
    values = numbers.astype(float)
    mean, spread = values.mean().fillna(0).to_numpy(), values.std().to_numpy()
    spread = np.where(spread > 0, spread, 1.0)
    return np.nan_to_num((values.to_numpy() - mean) / spread), mean, spread


def _components(centred: Floats) -> tuple[Floats, tuple[Axis, Axis]]:
    _, lengths, components = randomized_svd(centred, 2, random_state=0)
    shares = lengths**2 / max(np.square(centred).sum(), 1e-12)
    first, second = (Axis(f"Component {k + 1} ({shares[k]:.0%} of the variance)") for k in (0, 1))
    return components, (first, second)


_COMPONENTS = (
    "The first two principal components of {}. "
    "Groups that overlap here may still be apart in other directions."
)
_SLICE = (
    "The scores are those of a slice {}. Rows are projected onto it, so a row may be accepted "
    "though drawn outside the line, or the reverse."
)


def _repeated(row: pd.DataFrame, count: int) -> pd.DataFrame:
    return row.iloc[np.zeros(count, int)].reset_index(drop=True)


def _is_numeric(kind: object) -> bool:
    return is_numeric_dtype(kind) and not is_bool_dtype(kind)


def _typical(drawn: pd.DataFrame, labels: Ints) -> pd.DataFrame:
    """One row: the positives' median of each number, and their commonest of each category."""
    positives = drawn[labels > 0] if (labels > 0).any() else drawn
    numeric = np.array([_is_numeric(kind) for kind in drawn.dtypes], bool)
    medians = positives.loc[:, numeric].astype(float).median().to_frame().T
    commonest = {name: column.mode()[:1] for name, column in positives.loc[:, ~numeric].items()}
    return medians.join(pd.DataFrame(commonest))[drawn.columns]

"""Flat views of a table: where its rows fall on a plane, and which rows a plane's points are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from sklearn.utils.extmath import randomized_svd

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.figures.thinning import sample

DRAWN = {0: 1500, 1: 600, -1: 400}  # rows by label
JITTER = 0.3
MARGIN = 0.08
SURFACE_SIDE = 90
SURFACE_CELLS = 4_000_000  # points × columns; a wide table gets a coarser surface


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
    lift: Callable[[Floats], pd.DataFrame]  # points on the plane to rows of the table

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
    drawn = drawn.replace([np.inf, -np.inf], np.nan)
    thinned = f" {len(rows):,} of {len(table):,} rows are drawn." * (len(rows) < len(table))
    numeric = [name for name, kind in drawn.dtypes.items() if _is_numeric(kind)]
    if not columns and drawn.shape[1] > 2 and len(numeric) >= 2:
        return _component_plane(drawn, numeric, rows, labels, thinned)
    return _column_plane(drawn, list(dict.fromkeys(columns or drawn))[:2], rows, labels, thinned)


def surface_of(plane: Plane, score: Callable[[pd.DataFrame], Floats]) -> Surface:
    """Score a grid over the plane, e.g. with a model's `score_samples`."""
    width = plane.lift(np.zeros((1, 2))).shape[1]
    side = min(SURFACE_SIDE, int((SURFACE_CELLS / width) ** 0.5))
    x, y = (np.linspace(low, high, side) for low, high in plane.ranges)
    points = np.column_stack([grid.ravel() for grid in np.meshgrid(x, y)])
    return Surface(x, y, np.asarray(score(plane.lift(points))).reshape(side, side))


def _column_plane(
    drawn: pd.DataFrame, columns: list[str], rows: Ints, labels: Ints, thinned: str
) -> Plane:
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

    others = drawn.shape[1] - len(columns)
    caption = f"{len(columns)} of {drawn.shape[1]:,} columns." * (others > 0)
    if levels or len(columns) == 1:
        caption += " Points are spread out at random so that they do not hide each other."
    note = _SLICE.format("with every other column at the positives' typical value") * (others > 0)
    return Plane((axes[0], axes[1]), rows, points, labels, (caption + thinned).strip(), note, lift)


def _component_plane(
    drawn: pd.DataFrame, numeric: list[str], rows: Ints, labels: Ints, thinned: str
) -> Plane:
    values = drawn[numeric].astype(float)
    mean, spread = values.mean().fillna(0).to_numpy(), values.std().to_numpy()
    spread = np.where(spread > 0, spread, 1.0)
    standard = np.nan_to_num((values.to_numpy() - mean) / spread)
    _, lengths, components = randomized_svd(standard, 2, random_state=0)
    shares = lengths**2 / max(np.square(standard).sum(), 1e-12)
    # The slice goes through the positives; through the mean of all rows it could miss them.
    centre = standard[labels > 0].mean(axis=0) if (labels > 0).any() else standard.mean(axis=0)
    offset = centre - centre @ components.T @ components
    rest, order = _typical(drawn.drop(columns=numeric), labels), drawn.columns

    def lift(at: Floats) -> pd.DataFrame:
        numbers = pd.DataFrame((at @ components + offset) * spread + mean, columns=numeric)
        return numbers.join(_repeated(rest, len(at)))[order]

    first, second = (Axis(f"Component {k + 1} ({shares[k]:.0%} of the variance)") for k in (0, 1))
    caption = (
        f"The first two principal components of {len(numeric):,} standardised numeric columns. "
        f"Groups that overlap here may still be apart in other directions.{thinned}"
    )
    note = _SLICE.format("through the mean of the positives")
    return Plane((first, second), rows, standard @ components.T, labels, caption, note, lift)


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
